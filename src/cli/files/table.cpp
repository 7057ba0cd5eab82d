#include "files/table.hpp"

#include "failure.hpp"
#include "files/gzip.hpp"
#include "files/npy.hpp"

namespace evenly::cli {

std::string Heading::title(size_t column) const {
    return names.empty() || names[column].empty() ? concat(column) : names[column];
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

Cells Table::read(const ColumnChoice &selection) {
    Cells cells = read_some(selection, EVENLY_MAX_ROWS);
    if (cells.numbers.rows == 0) throw Failure(concat(heading.file, " is empty: it has no rows"));
    return cells;
}

std::unique_ptr<Table> open_table(Input input, const TextFormat &format, bool live) {
    if (input.comes_next(npy_magic) || has_extension(input.name(), ".npy"))
        return open_npy_table(std::move(input));
    return open_text_table(std::move(input), format, live);
}

} // namespace evenly::cli
