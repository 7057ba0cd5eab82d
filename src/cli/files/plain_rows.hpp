// Converting the lines that need no judgement, which any thread can do without the lines above.
//
// A plain row is one line with a cell for each column, not all of them empty. What to make of any
// other line, and every message, is left to the RecordReader.
#pragma once

#include "files/column_builder.hpp"
#include "files/table.hpp"

namespace evenly::cli {

// Some lines of a table.
struct Piece {
    struct Line {
        std::string_view text; // with its line end
        bool is_plain = false;
        size_t first_value = 0;                // it has one for each chosen column
        size_t first_spelled = 0, spelled = 0; // which of the piece's are its own
        std::string_view label = {};
    };
    // A cell of which its value does not tell all. The value is NaN if it was not converted.
    struct Spelled {
        size_t column; // among the chosen
        std::string_view cell;
    };

    void spell(size_t column, std::string_view cell);

    std::string text;
    std::vector<Line> lines;
    std::vector<double> values;
    std::vector<Spelled> spelled;
};

class PlainRows {
  public:
    // There is a builder for each chosen column.
    PlainRows(char delimiter, size_t width, const ColumnChoice &selection,
              const std::vector<ColumnBuilder> &builders);

    // Fills in the rest from its `text`.
    void convert(Piece &piece) const;

  private:
    struct Use {
        size_t column = unmatched; // among the chosen
        bool is_label = false;
        std::optional<UsualForm> form = {}; // if its cells are tried as numbers
    };
    // In a line. Past its last cell, `at` is beyond the line's end.
    struct Place {
        const Use *use;
        const char *at;
    };

    Place convert_numbers(Place from, const char *end, double *values, Piece &piece) const;
    bool convert_line(std::string_view text, Piece::Line &line, Piece &piece) const;

    char delimiter_;
    size_t chosen_, width_;
    std::vector<Use> uses_; // for each column, and one more that stops a run of numbers
};

} // namespace evenly::cli
