// A Parquet file as a table. Its columns reach the library as Arrow gives them.
#include "blame.hpp"
#include "files/table.hpp"
#include "files/waiting.hpp"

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

    int64_t load(int64_t limit) override {
        throw_if_stopped();
        start_ += loaded_;
        return loaded_ = std::min(limit, file_->rows() - start_);
    }

    Cells cells_of(const ColumnChoice &selection, int64_t first, int64_t count) override {
        first += start_;
        Cells cells = unlined_cells(first, count);
        if (count == 0) return cells;
        for (const ChosenColumn &column : selection.columns)
            cells.columns.push_back(file_->read(column.place, first, count));
        if (const auto place = selection.text)
            about(heading.file, [&] {
                spell_cells(file_->read(*place, first, count), count, first, cells.text);
            });
        return cells;
    }

    Line header_line() const override { return Line::of_values(heading.names); }
    Line row_line(int64_t row) const override { return Line::of_values(row_values(row).cells); }
    RowValues row_values(int64_t row) const override {
        return {file_->spell_row(start_ + row), {file_, start_ + row}};
    }

  private:
    std::shared_ptr<ParquetFile> file_;
    int64_t start_ = 0; // the loaded rows
    int64_t loaded_ = 0;
};

} // namespace

std::unique_ptr<TableReader> open_parquet_table(Input input) {
    return std::make_unique<ParquetTable>(std::move(input));
}

} // namespace evenly::cli
