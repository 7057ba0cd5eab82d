// A .npy array as a table. Native float32 and float64 values are passed on where they lie.
#include "failure.hpp"
#include "files/npy.hpp"
#include "files/table.hpp"
#include "files/waiting.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace evenly::cli {
namespace {

// The distance between the columns, if it is the same throughout.
std::optional<int64_t> even_spacing(const Columns &columns) {
    const auto gap = [&columns](size_t i) {
        return static_cast<int64_t>(columns[i]) - static_cast<int64_t>(columns[i - 1]);
    };
    for (size_t i = 2; i < columns.size(); ++i)
        if (gap(i) != gap(1)) return {};
    return columns.size() == 1 ? 1 : gap(1);
}

// Or the number of columns. Matrix::at, which asks for the type each time, is several times slower.
template <class Float> int64_t first_nan(const Matrix &values, int64_t row) {
    const char *cell = static_cast<const char *>(values.data) + row * values.row_stride;
    for (int64_t column = 0; column < values.columns; ++column) {
        Float value = 0;
        std::memcpy(&value, cell + column * values.column_stride, sizeof value);
        if (std::isnan(value)) return column;
    }
    return values.columns;
}

void refuse_nan(const Matrix &values, const Columns &places, const RowOrigins &origins) {
    const auto find = values.type == EVENLY_FLOAT32 ? first_nan<float> : first_nan<double>;
    for (int64_t row = 0; row < values.rows; ++row)
        if (const int64_t column = find(values, row); column < values.columns)
            throw BadRow(concat(origins.where(row), ", column ", places[column], " is NaN; ",
                                "drop or impute it, or give --missing-values nan"),
                         row);
}

class NpyTable final : public TableReader {
  public:
    explicit NpyTable(Input input) : array_(parse_npy(input.name(), input.whole())) {
        heading.file = input.name();
        heading.format = Format::array;
        heading.width = array_.columns;
        heading.text_samples.resize(heading.width);
        for (size_t column = 0; array_.holds_text() && column < heading.width; ++column)
            heading.text_samples[column] = array_.text(0, column);
    }

    int64_t load(int64_t limit) override {
        throw_if_stopped();
        start_ += loaded_;
        return loaded_ = std::min(limit, array_.rows - start_);
    }

    Cells cells_of(const ColumnChoice &selection, int64_t first, int64_t count) override {
        first_ = start_ + first;
        count_ = count;
        Cells cells = unlined_cells(first_, count_);
        Columns places;
        for (const ChosenColumn &column : selection.columns)
            if (!needs_text(column)) places.push_back(column.place);
        const Matrix values = numbers(places);
        if (selection.refuses_nan && array_.kind == 'f') refuse_nan(values, places, cells.origins);
        const std::vector<Column> columns = columns_of(values);
        auto next = columns.begin();
        for (const ChosenColumn &column : selection.columns)
            cells.columns.push_back(needs_text(column) ? text(column.place) : *next++);
        for (int64_t row = first_; selection.text && row < first_ + count_; ++row)
            cells.text.add(array_.label(row, *selection.text), row);
        return cells;
    }

    Line header_line() const override { return Line::none(); }

    Line row_line(int64_t row) const override { return Line::of_values(row_values(row).cells); }

    RowValues row_values(int64_t row) const override {
        RowValues values;
        for (int64_t column = 0; column < array_.columns; ++column)
            values.cells.push_back(array_.text(start_ + row, column));
        return values;
    }

  private:
    // A double does not hold every integer of 8 bytes.
    bool needs_text(const ChosenColumn &column) const {
        return array_.holds_text() ||
               (column.is_spelled && array_.kind != 'f' && array_.item_bytes == 8);
    }

    Column text(size_t column) const {
        TextColumn cells;
        for (int64_t row = first_; row < first_ + count_; ++row) {
            const std::string cell = array_.text(row, column);
            if (cell.find('\0') != std::string::npos)
                throw BadRow(concat(heading.file, ": row ", row, ", column ", column,
                                    " holds a NUL; remove it"),
                             row - first_);
            cells.add(cell, row);
        }
        return std::move(cells).into_column();
    }

    Matrix numbers(const Columns &columns) const {
        if (columns.empty()) return {};
        const auto spacing = even_spacing(columns);
        if (array_.kind != 'f' || array_.item_bytes == 2 || array_.swapped || !spacing) {
            const bool fits_float = array_.item_bytes <= (array_.kind == 'f' ? 4 : 2);
            return fits_float ? copy<float>(columns) : copy<double>(columns);
        }
        const evenly_matrix all = {array_.data.bytes.data() + columns[0] * array_.column_stride,
                                   array_.item_bytes == 4 ? EVENLY_FLOAT32 : EVENLY_FLOAT64,
                                   array_.rows,
                                   static_cast<int64_t>(columns.size()),
                                   array_.row_stride,
                                   array_.column_stride * *spacing};
        return Matrix{all, array_.data.owner}.slice(count_ > 0 ? first_ : 0, count_);
    }

    template <class T> Matrix copy(const Columns &columns) const {
        std::vector<T> values;
        values.reserve(count_ * columns.size());
        for (int64_t row = first_; row < first_ + count_; ++row)
            for (const size_t column : columns)
                values.push_back(static_cast<T>(array_.number(row, column)));
        return Matrix::own(std::move(values), count_, columns.size());
    }

    NpyArray array_;
    int64_t start_ = 0; // the loaded rows
    int64_t loaded_ = 0;
    int64_t first_ = 0; // those being made into cells
    int64_t count_ = 0;
};

} // namespace

std::unique_ptr<TableReader> open_npy_table(Input input) {
    return std::make_unique<NpyTable>(std::move(input));
}

} // namespace evenly::cli
