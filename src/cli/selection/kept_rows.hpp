// Writing the kept rows themselves, as the user wrote them.
#pragma once

#include "data/dataset.hpp"

namespace evenly::cli {

extern const Flag rows_flag, verbatim_flag;

// Writes the header and then rows of DATA. In text, formulas are guarded unless --verbatim is
// given.
class RowWriter {
  public:
    // A row in the form that the output needs.
    struct Row {
        std::string text;
        RowValues values;
    };

    RowWriter(const Arguments &arguments, const TableReader &reader, Output &output);

    Output &output() const { return output_; }
    Row take(int64_t row) const; // of the reader's last read
    void write(Row row);
    void finish();

  private:
    std::string text_of(const Line &line) const;

    const TableReader &reader_;
    Output &output_;
    bool verbatim_;
    bool as_parquet_; // which is written whole, at the end
    std::vector<Names> cells_;
    std::vector<ParquetRow> originals_;
};

// Writes the header and these rows, in this order, to --rows. It reads DATA a second time, since
// only its features were held, so call `keep_data` before the first.
void copy_rows(Job &job, const Dataset &data, const std::vector<int64_t> &rows);
void keep_data(Job &job);

} // namespace evenly::cli
