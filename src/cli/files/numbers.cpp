#include "files/numbers.hpp"

#include "text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

namespace evenly::cli {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

std::optional<double> parse_plain(std::string_view text) {
    double value = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (end != text.data() + text.size() || problem == std::errc::invalid_argument) return {};
    // Out of range, from_chars does not say whether the number is nearly 0 or infinite.
    return problem == std::errc() ? value : std::strtod(std::string(text).c_str(), nullptr);
}

size_t leading_digits(std::string_view text) {
    return std::min(text.find_first_not_of(decimal_digits), text.size());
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
    if (style.decimal == '.')
        if (const auto value = parse_plain(cell)) return value;

    std::string plain;
    for (const std::string_view sign : {"+", "-", "\xE2\x88\x92"}) {
        if (!starts_with(cell, sign)) continue;
        cell.remove_prefix(sign.size());
        if (starts_with(cell, "-")) return {};
        if (sign != "+") plain = "-";
        break;
    }
    if (style.grouped) take_grouped_digits(cell, style.decimal, plain);
    if (style.decimal == ',' && cell.find('.') != std::string_view::npos) return {};
    plain += cell;
    std::replace(plain.begin(), plain.end(), style.decimal, '.');
    if (const auto value = parse_plain(plain)) return value;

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

bool may_be_code(std::string_view cell) {
    constexpr size_t exact_digits = 15;
    const bool is_padded =
        cell.size() > 1 && cell[0] == '0' && leading_digits(cell.substr(1, 1)) > 0;
    return is_padded || (cell.size() > exact_digits && is_plain_integer(cell));
}

bool marks_missing(std::string_view cell) {
    constexpr std::array<std::string_view, 9> spellings = {"",     "na",   "n/a",  "#n/a", "nan",
                                                           "null", "none", "<na>", "?"};
    return cell.size() <= 4 &&
           std::find(spellings.begin(), spellings.end(), lowercase(cell)) != spellings.end();
}

} // namespace evenly::cli
