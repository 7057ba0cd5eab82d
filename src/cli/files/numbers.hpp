// Numbers as they are written in a table's cells.
#pragma once

#include <optional>
#include <string_view>

namespace evenly::cli {

struct NumberStyle {
    char decimal = '.';
    // Whether 1,234.5 (or 1.234,5) and 1 234 count. Only when the user has named the decimal mark,
    // since 1,234 alone can be read both ways.
    bool grouped = false;
};

// True and false are 1 and 0. NaN and infinity come back as they are.
std::optional<double> parse_number(std::string_view cell, NumberStyle style = {});
// Whether the cell is a number in any style.
bool resembles_number(std::string_view cell);
// Digits alone, with or without a minus sign.
bool is_plain_integer(std::string_view cell);
// Digits that a double does not give back, such as 007 or an id of 19.
inline bool may_be_code(std::string_view cell) {
    constexpr size_t exact_digits = 15;
    if (cell.size() > exact_digits && cell.find('.') == std::string_view::npos &&
        is_plain_integer(cell))
        return true;
    // Without a branch on the first byte alone, which is as often a 0 as not.
    return cell.size() > 1 && static_cast<unsigned>(cell[0] * 256 + cell[1] - '0' * 257) < 10;
}
// How many digits end the cell after this mark.
inline size_t count_decimals(std::string_view cell, char mark) {
    size_t before = cell.size();
    while (before > 0 && cell[before - 1] >= '0' && cell[before - 1] <= '9') --before;
    return before > 0 && cell[before - 1] == mark ? cell.size() - before : 0;
}
// The same for a number that ends in a zero, and otherwise 0.
inline size_t padded_decimals(std::string_view number, char mark) {
    return number.back() == '0' ? count_decimals(number, mark) : 0;
}
// A negative number as accountants write it: (12.5) or 12.5-. One digit alone may be a grade.
bool has_accounting_sign(std::string_view cell);
// Empty, or one of the usual spellings of "no value".
bool marks_missing(std::string_view cell);

} // namespace evenly::cli
