#include "files/numbers.hpp"

#include "files/plain_number.hpp"
#include "text.hpp"

#include <algorithm>
#include <array>

namespace evenly::cli {
namespace {

size_t leading_digits(std::string_view text) {
    size_t count = 0;
    while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
    return count;
}

// Moves the whole part from `text` to `plain`, without the marks between its groups of three.
void take_grouped_digits(std::string_view &text, char decimal, std::string &plain) {
    const size_t lead = leading_digits(text);
    if (lead == 0 || lead > 3 || text[0] == '0') return;
    plain += text.substr(0, lead);
    text.remove_prefix(lead);
    const char *other_mark = decimal == '.' ? "," : ".";
    for (const std::string_view mark : {other_mark, " ", "'", "\xC2\xA0", "\xE2\x80\xAF"}) {
        while (starts_with(text, mark) && leading_digits(text.substr(mark.size())) == 3) {
            plain += text.substr(mark.size(), 3);
            text.remove_prefix(mark.size() + 3);
        }
    }
}

} // namespace

std::optional<double> parse_number(std::string_view cell, NumberStyle style) {
    double value = 0;
    if (parse_plain(cell, style.decimal, value)) return value;

    std::string plain;
    for (const std::string_view sign : {"+", "-", "\xE2\x88\x92"}) {
        if (!starts_with(cell, sign)) continue;
        cell.remove_prefix(sign.size());
        if (starts_with(cell, "-")) return {};
        if (sign != "+") plain = "-";
        break;
    }
    if (style.grouped) take_grouped_digits(cell, style.decimal, plain);
    plain += cell;
    if (parse_plain(plain, style.decimal, value)) return value;

    const std::string word = lowercase(plain);
    if (word == "true" || word == "false") return word == "true" ? 1 : 0;
    return {};
}

bool resembles_number(std::string_view cell) {
    return parse_number(cell, {'.', true}) || parse_number(cell, {',', true});
}

bool is_plain_integer(std::string_view cell) {
    if (starts_with(cell, "-")) cell.remove_prefix(1);
    return !cell.empty() && leading_digits(cell) == cell.size();
}

bool has_accounting_sign(std::string_view cell) {
    const bool in_brackets = starts_with(cell, "(") && ends_with(cell, ")");
    if (!in_brackets && !ends_with(cell, "-")) return false;
    cell.remove_prefix(in_brackets ? 1 : 0);
    cell.remove_suffix(1);
    return cell.size() > 1 && leading_digits(cell) > 0 && resembles_number(cell);
}

bool marks_missing(std::string_view cell) {
    constexpr std::array<std::string_view, 9> spellings = {"",     "na",   "n/a",  "#n/a", "nan",
                                                           "null", "none", "<na>", "?"};
    return cell.size() <= 4 &&
           std::find(spellings.begin(), spellings.end(), lowercase(cell)) != spellings.end();
}

} // namespace evenly::cli
