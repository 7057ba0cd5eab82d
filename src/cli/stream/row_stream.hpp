// DATA and its labels, a few rows at a time, as they arrive.
#pragma once

#include "models/model.hpp"

namespace evenly::cli {

class RowStream {
  public:
    // `features` are those of the model or of a saved state, if there is one.
    RowStream(Job &job, const std::optional<Model> &model,
              const std::optional<ColumnSet> &features);

    const TableReader &reader() const { return *source_.reader; }
    const Dataset &batch() const { return source_.data; }

    // Reads the first batch, which settles the kinds where nothing else has. If it `may_wait` for
    // all `limit` rows, a pipe gets the kinds that a file would.
    void start(int64_t limit, bool may_wait);
    // Waits for one row, and reads up to `limit`. False at the end.
    bool next(int64_t limit);

  private:
    Classes find_stream_classes(const TextColumn &listed);
    void keep_unproven_columns(const Cells &cells);
    void take_labels(const Cells &cells);

    Job &job_;
    DataSource source_;
    std::vector<int32_t> listed_labels_; // from --labels
    int64_t rows_read_ = 0;
};

} // namespace evenly::cli
