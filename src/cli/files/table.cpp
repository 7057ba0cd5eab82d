#include "files/table.hpp"

#include "failure.hpp"
#include "files/gzip.hpp"
#include "files/npy.hpp"

namespace evenly::cli {

std::string Heading::title(size_t column) const {
    return names.empty() || names[column].empty() ? concat(column) : names[column];
}

Cells TableReader::read(const ColumnChoice &selection) {
    Cells cells = read_some(selection, EVENLY_MAX_ROWS);
    if (cells.rows == 0) throw Failure(concat(heading.file, " is empty: it has no rows"));
    return cells;
}

Cells TableReader::unlined_cells(int64_t first_row, int64_t count) const {
    Cells cells;
    cells.rows = count;
    cells.text.file = heading.file;
    cells.text.unit = "row";
    cells.origins.add(0, heading.file, first_row);
    return cells;
}

std::unique_ptr<TableReader> open_table(Input input, const TextFormat &format, bool live) {
    if (input.comes_next(npy_magic) || has_extension(input.name(), ".npy"))
        return open_npy_table(std::move(input));
    if (input.comes_next(parquet_start) || has_extension(input.name(), ".parquet"))
        return open_parquet_table(std::move(input));
    return open_text_table(std::move(input), format, live);
}

} // namespace evenly::cli
