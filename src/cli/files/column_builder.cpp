#include "files/column_builder.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace evenly::cli {
namespace {

constexpr size_t most_gap_spellings = 16;
constexpr size_t most_decimals = 20;

// As the library reads numbers, and otherwise as it was written.
std::string with_point(std::string_view cell, double value, NumberStyle style) {
    std::string text(cell);
    std::replace(text.begin(), text.end(), style.decimal, '.');
    const bool is_ascii = static_cast<uint8_t>(text[0]) < 0x80;
    return is_ascii && parse_number(text) == value ? text : exact(value);
}

} // namespace

double ColumnBuilder::add(std::string_view cell, size_t row) {
    double plain = 0;
    if (parse_plain(cell, style_.decimal, plain) && !std::isnan(plain)) {
        add_number(cell, plain, row);
        return plain;
    }
    if (const auto code = words_.find(cell); code && is_no_number_[*code]) {
        set_code(*code, row);
    } else if (const auto value = parse_number(cell, style_); value && !std::isnan(*value)) {
        add_number(cell, *value, row);
        return *value;
    } else {
        add_word(cell, value.has_value(), row);
    }
    ++no_numbers_;
    return std::nan("");
}

void ColumnBuilder::add_number(std::string_view cell, double value, size_t row) {
    if (as_text_ || may_be_code(cell))
        return set_code(code_of(with_point(cell, value, style_)), row);
    if (usual_.fits(cell, value)) return;
    if (decimals_.size() <= row) decimals_.resize(2 * row + 1);
    decimals_[row] = std::min(padded_decimals(cell, style_.decimal), most_decimals) + 1;
}

void ColumnBuilder::add_word(std::string_view cell, bool is_nan, size_t row) {
    const size_t known = words_.spellings.size();
    set_code(code_of(cell), row);
    is_no_number_[words_.codes.back()] = true;
    if (words_.spellings.size() == known || marks_missing(cell)) return;
    if (is_nan || !(resembles_number(cell) || has_accounting_sign(cell)))
        ++other_words_;
    else if (misstyled_++ == 0)
        first_misstyled_.emplace(cell, row);
}

int32_t ColumnBuilder::code_of(std::string_view word) {
    const int32_t code = words_.code_of(word, 0);
    is_no_number_.resize(words_.spellings.size());
    return code;
}

void ColumnBuilder::set_code(int32_t code, size_t row) {
    words_.codes.resize(row, -1);
    words_.codes.push_back(code);
}

std::optional<std::pair<std::string, int64_t>> ColumnBuilder::misstyled(int64_t rows) const {
    const int64_t numbers = rows - no_numbers_;
    return numbers + misstyled_ > other_words_ ? first_misstyled_ : std::nullopt;
}

bool ColumnBuilder::words_are_gaps() const {
    const Names &words = words_.spellings;
    if (words.size() > most_gap_spellings) return false;
    Column column("words", words);
    column.kind = EVENLY_KIND_CATEGORY;
    return Table({column}).column(0).gaps == static_cast<int64_t>(words.size());
}

std::string ColumnBuilder::spelling(double value, size_t row) const {
    const bool is_usual = row >= decimals_.size() || decimals_[row] == 0;
    const size_t decimals =
        is_usual ? std::min(usual_.decimals, most_decimals) : decimals_[row] - 1;
    if (decimals == 0) return exact(value);
    std::array<char, 340> text;
    const auto [end, problem] = std::to_chars(text.data(), text.data() + text.size(), value,
                                              std::chars_format::fixed, static_cast<int>(decimals));
    const std::string fixed(text.data(), end);
    return parse_number(fixed) == value ? fixed : exact(value);
}

Column ColumnBuilder::finish(const Column &numbers) && {
    const std::optional<Matrix> values = as_floats(numbers);
    if (!values || words_.spellings.empty() || words_are_gaps()) return numbers;
    words_.codes.resize(values->rows, -1);
    for (size_t row = 0; row < words_.codes.size(); ++row)
        if (words_.codes[row] < 0)
            words_.codes[row] = words_.code_of(spelling(values->at(row, 0), row), 0);
    return std::move(words_).into_column();
}

} // namespace evenly::cli
