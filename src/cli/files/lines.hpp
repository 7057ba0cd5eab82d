// Lines of CSV to write: the user's own, and those made from values.
#pragma once

#include "text.hpp"

namespace evenly::cli {

// Its bytes are `start`, the cells with the delimiter between them, and `end`.
struct Line {
    Names cells; // as written, with their quotes and spaces
    char delimiter = ',';
    std::string end = "\n";
    std::string start = {}; // a byte-order mark

    static Line of_values(const Names &values);
    static Line none() { return {{}, ',', ""}; }

    // Cells lose their padding, and gain quotes where they now need them.
    void change_delimiter(char other);

    std::string verbatim() const;
    // Without `start`, and with an apostrophe before all that a spreadsheet would run as a formula.
    std::string guarded() const;
};

// One guarded line of these values.
inline std::string csv_line(const Names &values) { return Line::of_values(values).guarded(); }

} // namespace evenly::cli
