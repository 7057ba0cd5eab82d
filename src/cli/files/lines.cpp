#include "files/lines.hpp"

#include "files/numbers.hpp"

#include <algorithm>

namespace evenly::cli {
namespace {

constexpr std::string_view usual_delimiters = ",;\t";
constexpr std::string_view line_breaks = "\r\n";
constexpr std::string_view padding = " \t\r\n\"";

bool is_among(char byte, std::string_view bytes) {
    return bytes.find(byte) != std::string_view::npos;
}

std::string in_quotes(std::string_view value) {
    std::string text = "\"";
    for (const char byte : value) text.append(byte == '"' ? 2 : 1, byte);
    return text + '"';
}

// Where a formula starts, if a spreadsheet that took `text` for a cell would find one. Signs alone
// are text to it, and -5% or -$5 is a number.
std::optional<size_t> find_formula(std::string_view text) {
    const size_t start = text.find_first_not_of(padding);
    if (start == std::string_view::npos || !is_among(text[start], "=+-@")) return {};
    std::string body(text.substr(start, text.find_last_not_of(padding) + 1 - start));
    if (body.find_first_not_of("=+-@/. ") == std::string::npos) return {};
    if (body.back() == '%') body.pop_back();
    if (body[1] == '$') body.erase(1, 1);
    if (resembles_number(body)) return {};
    return start;
}

// A spreadsheet that splits on another delimiter than the line's finds other cells. It heeds quotes
// only where one of those starts, so they shield nothing but the line's first cell.
std::string guard(std::string_view cell, char delimiter, bool is_first) {
    std::vector<size_t> formulas;
    if (const auto start = find_formula(cell)) formulas.push_back(*start);
    const bool is_shielded = is_first && starts_with(cell, "\"") && ends_with(cell, "\"");
    for (const char other : usual_delimiters) {
        if (is_shielded || other == delimiter) continue;
        const std::string ends = std::string(line_breaks) + other;
        for (size_t at = cell.find_first_of(ends); at != std::string_view::npos;) {
            const size_t from = at + 1;
            at = cell.find_first_of(ends, from);
            if (const auto start = find_formula(cell.substr(from, at - from)))
                formulas.push_back(from + *start);
        }
    }
    std::sort(formulas.begin(), formulas.end());
    formulas.erase(std::unique(formulas.begin(), formulas.end()), formulas.end());
    std::string text;
    size_t done = 0;
    for (const size_t start : formulas) {
        text.append(cell.substr(done, start - done)).push_back('\'');
        done = start;
    }
    return text.append(cell.substr(done));
}

} // namespace

Line Line::of_values(const Names &values) {
    Line line;
    for (const std::string &value : values) {
        const bool is_plain =
            value.find_first_of("\"\r\n\t;,") == std::string::npos && trim(value) == value;
        line.cells.push_back(is_plain ? value : in_quotes(value));
    }
    return line;
}

void Line::change_delimiter(char other) {
    if (other == delimiter) return;
    delimiter = other;
    for (std::string &cell : cells) {
        cell = std::string(trim(cell));
        const bool would_split = is_among(other, cell) || (other == ' ' && cell.empty());
        if (would_split && !starts_with(cell, "\"")) cell = in_quotes(cell);
    }
}

std::string Line::verbatim() const {
    std::string text = start;
    for (size_t i = 0; i < cells.size(); ++i) text.append(i > 0 ? 1 : 0, delimiter) += cells[i];
    return text + end;
}

std::string Line::guarded() const {
    Line safe = {{}, delimiter, end};
    for (const std::string &cell : cells)
        safe.cells.push_back(guard(cell, delimiter, safe.cells.empty()));
    return safe.verbatim();
}

} // namespace evenly::cli
