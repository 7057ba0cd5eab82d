// DATA and its labels, a few good rows at a time, as they arrive.
#pragma once

#include "stream/stream_labels.hpp"

namespace evenly::cli {

// A bad row is named and passed over under --skip-bad-rows. Otherwise it is thrown, as a BadRow,
// once the rows before it have been given.
class RowStream {
  public:
    // The features and the classes of a model or a saved state, where it has them.
    RowStream(Job &job, const std::optional<ColumnSet> &features, const Classes *classes);

    const TableReader &reader() const { return *source_.reader; }
    const Dataset &batch() const { return source_.data; }
    int64_t bad_rows() const { return bad_rows_; }

    // Where nothing has features yet, this finds the kinds from the first rows. `start` gets those
    // rows, and returns what all should be read as. They are still to come from `next`.
    void guess(const std::function<ColumnSet(const Dataset &)> &start);

    // Waits for one row, and gives `use` a batch of up to `limit`. If `use` throws an Error that
    // names a row, that is a bad one, and the others come again. False at the end.
    bool next(int64_t limit, const std::function<void(const Dataset &)> &use);

    // Of the batch.
    Line line(int64_t row) const { return reader().row_line(first_ + row); }
    RowValues values(int64_t row) const { return reader().row_values(first_ + row); }
    int64_t last_row_checksum() const;

  private:
    bool load(int64_t limit);
    int64_t next_bad(int64_t from) const;
    void pass_over_first_bad();
    bool take_good_rows();
    void describe();

    Job &job_;
    DataSource source_;
    StreamLabels labels_;
    bool described_ = false;
    int64_t loaded_ = 0; // by the reader
    int64_t first_ = 0;  // among those, the batch's first row
    int64_t end_ = 0;
    std::map<int64_t, std::string> bad_; // among those, with what is wrong
    int64_t good_rows_ = 0;
    int64_t bad_rows_ = 0;
};

} // namespace evenly::cli
