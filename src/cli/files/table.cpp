#include "files/table.hpp"

#include "failure.hpp"
#include "files/gzip.hpp"
#include "files/npy.hpp"

#include <algorithm>
#include <map>

namespace evenly::cli {

Columns pair_names(const Names &wanted, const Names &offered) {
    Columns places(wanted.size(), unmatched);
    std::vector<bool> taken(offered.size());
    for (const bool exactly : {true, false}) {
        const auto key = [exactly](const std::string &name) {
            return exactly ? name : lowercase(name);
        };
        std::multimap<std::string, size_t> left;
        for (size_t i = 0; i < offered.size(); ++i)
            if (!taken[i]) left.emplace(key(offered[i]), i);
        for (size_t i = 0; i < wanted.size(); ++i) {
            const auto found = left.lower_bound(key(wanted[i]));
            if (places[i] != unmatched || found == left.end() || found->first != key(wanted[i]))
                continue;
            places[i] = found->second;
            taken[found->second] = true;
            left.erase(found);
        }
    }
    return places;
}

Names rearranged(Names cells, const Columns &places) {
    if (places.empty() ||
        (std::is_sorted(places.begin(), places.end()) && places.back() == places.size() - 1))
        return cells;
    Names moved;
    for (const size_t place : places)
        moved.push_back(place < cells.size() ? std::move(cells[place]) : "");
    return moved;
}

std::string Heading::title(size_t column) const {
    return names.empty() || names[column].empty() ? concat(column) : names[column];
}

Cells TableReader::read(const ColumnChoice &selection) {
    Cells cells = read_all(selection);
    if (cells.rows == 0) throw Failure(concat(heading.file, " is empty: it has no rows"));
    return cells;
}

Cells TableReader::read_all(const ColumnChoice &selection) {
    return cells_of(selection, 0, load(EVENLY_MAX_ROWS));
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
