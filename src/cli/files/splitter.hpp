// Finding the cells in lines of delimited text.
//
// Spaces and tabs around a cell are padding. A cell that starts with a quote runs to a quote that
// only padding parts from a delimiter or the line's end; within it, two quotes stand for one. With
// a space as the delimiter, empty cells count only in quotes.
#pragma once

#include "text.hpp"

#include <optional>

namespace evenly::cli {

constexpr size_t max_record_cells = size_t{1} << 17;
// No text holds this byte, so with it as the delimiter each line is one cell.
constexpr char no_delimiter = '\0';

// A row's cells, as places in one text.
struct RowCells {
    struct Place {
        uint32_t start, size;
    };

    std::string text;
    std::vector<Place> places;
};

class Splitter {
  public:
    enum class Outcome { blank, complete, inside_quotes, stray_quote };

    explicit Splitter(char delimiter) : delimiter_(delimiter) {}

    // Adds the cells of a line, which comes with its line end if it has one. It holds at most one
    // more than `max_record_cells`. After `inside_quotes` the next line must go to the same `row`.
    Outcome add_line(std::string_view line, RowCells &row);

  private:
    char delimiter_;
    std::optional<size_t> open_cell_; // where its content starts
};

// A cell's content without the spaces around it, even those within its quotes.
inline std::string_view trim_cell(std::string_view cell) {
    const auto is_visible = [](char byte) { return static_cast<int8_t>(byte) > ' '; };
    return cell.empty() || (is_visible(cell.front()) && is_visible(cell.back())) ? cell
                                                                                 : trim(cell);
}

struct SimpleCell {
    std::string_view verbatim; // as a Splitter gives it
    size_t stop;               // the place of the delimiter after it, or else the text's size
};

// The first cell of what is left of a line without its line end. None if it does not count, is not
// closed, or holds a quote, a carriage return or a NUL.
std::optional<SimpleCell> cut_simple_cell(std::string_view text, char delimiter);

// The cells of a row without its line end, with their quotes and spaces.
Names split_as_written(std::string_view text, char delimiter);

} // namespace evenly::cli
