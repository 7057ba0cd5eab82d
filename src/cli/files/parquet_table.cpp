// A Parquet file as a table. Its columns reach the library as Arrow gives them.
#include "blame.hpp"
#include "files/table.hpp"

namespace evenly::cli {
namespace {

class ParquetTable final : public TableReader {
  public:
    explicit ParquetTable(Input input) : file_(open_parquet(input)) {
        heading.file = input.name();
        heading.format = Format::parquet;
        heading.names = file_->names();
        heading.width = heading.names.size();
        heading.text_samples.resize(heading.width);
        if (heading.width == 0) throw Failure(concat(heading.file, " is empty: it has no columns"));
    }

    Cells read_some(const ColumnChoice &selection, int64_t limit) override {
        first_ += count_;
        count_ = std::min(limit, file_->rows() - first_);
        Cells cells = unlined_cells(first_, count_);
        if (count_ == 0) return cells;
        for (const ChosenColumn &column : selection.columns)
            cells.columns.push_back(file_->read(column.place, first_, count_));
        if (const auto place = selection.text)
            about(heading.file, [&] {
                spell_cells(file_->read(*place, first_, count_), count_, first_, cells.text);
            });
        return cells;
    }

    Line header_line() const override { return Line::of_values(heading.names); }
    Line row_line(int64_t row) const override { return Line::of_values(row_values(row).cells); }
    RowValues row_values(int64_t row) const override {
        return {file_->spell_row(first_ + row), {file_, first_ + row}};
    }

  private:
    std::shared_ptr<ParquetFile> file_;
    int64_t first_ = 0; // the rows of the last read
    int64_t count_ = 0;
};

} // namespace

std::unique_ptr<TableReader> open_parquet_table(Input input) {
    return std::make_unique<ParquetTable>(std::move(input));
}

} // namespace evenly::cli
