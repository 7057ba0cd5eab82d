#include "files/cells.hpp"

#include "blame.hpp"

namespace evenly::cli {

std::optional<int32_t> TextColumn::find(std::string_view cell) const {
    const auto entry = known_.find(std::string(cell));
    return entry != known_.end() ? std::optional(entry->second) : std::nullopt;
}

int32_t TextColumn::code_of(std::string_view cell, int64_t place) {
    const auto [entry, is_new] = known_.try_emplace(std::string(cell), spellings.size());
    if (is_new) {
        if (spellings.size() == INT32_MAX) throw std::bad_alloc();
        spellings.emplace_back(cell);
        first_places.push_back(place);
    }
    return entry->second;
}

void TextColumn::add(std::string_view cell, int64_t place) {
    codes.push_back(code_of(cell, place));
}

void TextColumn::append(const TextColumn &below) {
    origins_.push_back({spellings.size(), below.file, below.unit});
    std::vector<int32_t> new_codes(below.spellings.size());
    for (size_t i = 0; i < new_codes.size(); ++i)
        new_codes[i] = code_of(below.spellings[i], below.first_places[i]);
    for (const int32_t code : below.codes) codes.push_back(new_codes[code]);
}

std::string TextColumn::where(size_t spelling) const {
    Origin found = {0, file, unit};
    for (const Origin &origin : origins_)
        if (origin.first_spelling <= spelling) found = origin;
    return concat(found.file, ", ", found.unit, " ", first_places[spelling]);
}

Column TextColumn::into_column() && {
    known_ = {};
    return Column::coded("", std::move(spellings), std::move(codes));
}

void RowOrigins::add(int64_t row, const std::string &file, int64_t row_in_file, int64_t line) {
    if (files_.empty() || files_.back() != file)
        files_.push_back(file);
    else if (line - runs_.back().line == row - runs_.back().row)
        return;
    runs_.push_back({row, files_.size() - 1, row_in_file, line});
}

void RowOrigins::append(const RowOrigins &below, int64_t first_row) {
    for (const Run &run : below.runs_)
        add(first_row + run.row, below.files_[run.file], run.row_in_file, run.line);
}

RowOrigins::Run RowOrigins::at(int64_t row) const {
    const Run &run = *std::find_if(runs_.rbegin(), runs_.rend() - 1,
                                   [row](const Run &other) { return other.row <= row; });
    const int64_t further = row - run.row;
    return {row, run.file, run.row_in_file + further, run.line > 0 ? run.line + further : 0};
}

std::string RowOrigins::where(int64_t row) const {
    const Run found = at(row);
    if (found.line == 0) return concat(files_[found.file], ": row ", found.row_in_file);
    return concat(files_[found.file], ", line ", found.line, " (row ", found.row_in_file, ")");
}

std::string RowOrigins::place(const Error &error, int64_t row) const {
    if (starts_with(error.what(), "row ")) return with_place(error, where(row));
    const Run found = at(row);
    return concat(files_[found.file], ": ", with_place(error, concat("row ", found.row_in_file)));
}

std::vector<Column> columns_of(const Matrix &rows) {
    const auto owner = std::make_shared<const Matrix>(rows);
    std::vector<Column> columns;
    for (int64_t column = 0; column < rows.columns; ++column) {
        evenly_source source{};
        source.type = rows.type == EVENLY_FLOAT32 ? EVENLY_SOURCE_FLOAT32 : EVENLY_SOURCE_FLOAT64;
        if (rows.rows > 0)
            source.values = static_cast<const char *>(rows.data) + column * rows.column_stride;
        source.count = rows.rows;
        source.stride = rows.row_stride;
        columns.emplace_back(source, owner);
    }
    return columns;
}

Column constant_column(int64_t rows) {
    static constexpr double value = 0.5;
    evenly_source source = evenly_source_f64(nullptr, &value, rows);
    source.stride = 0;
    return source;
}

std::optional<Matrix> as_floats(const Column &column) {
    const evenly_source source = column.source();
    const bool is_single = source.type == EVENLY_SOURCE_FLOAT32;
    if (!is_single && source.type != EVENLY_SOURCE_FLOAT64) return {};
    return evenly_matrix{source.values, is_single ? EVENLY_FLOAT32 : EVENLY_FLOAT64,
                         source.count,  1,
                         source.stride, 0};
}

// Unused, the column is not judged. A table needs some feature, which the constant gives it.
void spell_cells(const Column &column, int64_t rows, int64_t first_row, TextColumn &text) {
    std::vector<Column> both = {column, constant_column(rows)};
    both[0].kind = EVENLY_KIND_UNUSED;
    both[0].name = column.name.value_or("");
    both[1].name = "constant";
    const Table table(both);
    if (table.all_columns() > 2)
        throw Error(EVENLY_BAD_DATA, concat("column ", quote(column.name.value_or("")),
                                            " holds lists, where one value a row is needed"));
    for (int64_t row = 0; row < rows; ++row)
        text.add(table.cell(row, 0).value_or(""), first_row + row);
}

} // namespace evenly::cli
