// DATA and its labels, a few rows at a time, as they arrive.
#pragma once

#include "models/model.hpp"

namespace evenly::cli {

class RowStream {
  public:
    RowStream(Job &job, const std::optional<Model> &model);

    const Table &table() const { return *source_.table; }
    size_t columns() const { return source_.selection.numbers.size(); }
    int32_t classes() const { return batch_.classes.count; }

    // Waits for one row, and reads up to `limit`. False at the end.
    bool next(int64_t limit);
    const Dataset &batch() const { return batch_; }
    int64_t first_row() const { return first_row_; } // of the batch, in the file

  private:
    Classes find_stream_classes(const TextColumn &listed);

    Job &job_;
    DataSource source_;
    Dataset batch_;
    std::vector<int32_t> listed_labels_; // from --labels
    int64_t first_row_ = 0;
};

} // namespace evenly::cli
