#include "stream/held_rows.hpp"

#include "failure.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace evenly::cli {

Line HeldRow::line() const { return {split_as_written(text, delimiter), delimiter, end}; }

RowValues HeldRow::all_values() const {
    return values.cells.empty() ? RowValues{line().cells, values.original} : values;
}

RowForm RowForm::of(const TableReader &reader) {
    return {reader.heading.names, reader.heading.width, reader.header_line()};
}

bool RowForm::has_columns_of(const RowForm &other) const {
    if (width != other.width || names.empty() || other.names.empty()) return width == other.width;
    const Columns places = pair_names(names, other.names);
    return std::find(places.begin(), places.end(), unmatched) == places.end();
}

Columns RowForm::admit(const RowForm &other, const std::string &file, Names &warnings) {
    if (width == 0) *this = other;
    if (names.empty() || other.names.empty()) {
        if (other.width != width)
            throw Failure(concat(file, " has ", counted(other.width, "column"),
                                 " but the rows held so far have ", width,
                                 ", and there are no names to match them by"));
        Columns places(width);
        std::iota(places.begin(), places.end(), 0);
        return places;
    }
    Columns places = pair_names(names, other.names);
    Names odd;
    for (size_t column = 0; column < width; ++column)
        if (places[column] == unmatched) odd.push_back(names[column]);
    const Columns back = pair_names(other.names, names);
    for (size_t column = 0; column < other.width; ++column) {
        if (back[column] != unmatched) continue;
        places.push_back(column);
        names.push_back(other.names[column]);
        odd.push_back(other.names[column]);
    }
    if (names.size() > width) {
        width = names.size();
        header.cells = Line::of_values(names).cells;
        header = regular_header();
    }
    if (!odd.empty())
        warnings.push_back(concat(file, " and the rows before it do not both have ",
                                  quote_some(odd),
                                  "; a kept row has an empty cell for a column that it lacks"));
    return places;
}

void RowForm::fill(HeldRow &row, Line line, RowValues values, const Columns &places) const {
    line.cells = rearranged(std::move(line.cells), places);
    line.change_delimiter(header.delimiter);
    values.cells = rearranged(std::move(values.cells), places);
    if (values.cells == line.cells) values.cells = Names();
    row.values = std::move(values);
    row.delimiter = line.delimiter;
    row.end = std::exchange(line.end, "");
    row.text = line.verbatim();
}

Line RowForm::regular(Line line) const {
    line.cells.resize(width);
    line.change_delimiter(no_delimiter); // so that each cell is checked, also the new ones
    line.change_delimiter(header.delimiter == no_delimiter ? ',' : header.delimiter);
    return line;
}

// numpy marks its header with a cell of its own, and R leaves the first name out.
Line RowForm::regular_header() const {
    Line line = header;
    if (line.cells.size() != width) line.cells = Line::of_values(names).cells;
    return regular(std::move(line));
}

} // namespace evenly::cli
