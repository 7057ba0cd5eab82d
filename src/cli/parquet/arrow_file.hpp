// A Parquet file in Arrow's terms, for the two files that see Arrow's headers.
#pragma once

#include "parquet/parquet.hpp"

#include <arrow/chunked_array.h>
#include <arrow/type.h>

namespace parquet::arrow {
class FileReader;
}

namespace evenly::cli {

class ArrowFile final : public ParquetFile {
  public:
    ArrowFile(std::string name, SharedBytes bytes);
    ~ArrowFile() override;

    Names names() const override { return schema_->field_names(); }
    int64_t rows() const override { return starts_.back(); }
    Column read(size_t column, int64_t first_row, int64_t count) override;
    Names spell_row(int64_t row) override;

    const std::shared_ptr<arrow::Schema> &schema() const { return schema_; }
    // From this row to the end of its row group.
    std::shared_ptr<arrow::ChunkedArray> rest_of_group(size_t column, int64_t row);

  private:
    struct Group {
        int number = -1;
        std::shared_ptr<arrow::ChunkedArray> values;
    };

    template <class Work> auto guarded(Work work) const;

    std::string name_;
    SharedBytes bytes_;
    std::unique_ptr<parquet::arrow::FileReader> reader_;
    std::shared_ptr<arrow::Schema> schema_;
    std::vector<int64_t> starts_ = {0}; // of each row group, and the end of the last
    std::vector<Group> held_;           // for each column
};

} // namespace evenly::cli
