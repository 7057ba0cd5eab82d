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

double ColumnBuilder::add_other(std::string_view cell) {
    if (const auto code = words_.find(cell); code && is_no_number_[*code]) {
        add_word(*code);
        return std::nan("");
    }
    const std::optional<double> value = parse_number(cell, style_);
    if (!value || std::isnan(*value)) {
        const size_t known = words_.spellings.size();
        add_word(code_of(cell));
        is_no_number_[words_.codes.back()] = true;
        if (words_.spellings.size() == known || marks_missing(cell)) return std::nan("");
        if (value || !resembles_number(cell)) {
            ++other_words_;
        } else {
            if (misstyled_.empty()) first_misstyled_ = rows_ - 1;
            misstyled_.emplace_back(cell);
        }
        return std::nan("");
    }
    add_number(cell, *value);
    return *value;
}

void ColumnBuilder::add_code(std::string_view cell, double value) {
    add_word(code_of(with_point(cell, value, style_)));
}

void ColumnBuilder::note_decimals(std::string_view cell) {
    const auto mark = std::find_if_not(cell.rbegin(), cell.rend(),
                                       [](char byte) { return byte >= '0' && byte <= '9'; });
    if (mark == cell.rend() || *mark != style_.decimal) return;
    if (decimals_.size() <= rows_) decimals_.resize(2 * rows_ + 1);
    decimals_[rows_] = std::min<size_t>(mark - cell.rbegin(), most_decimals);
}

int32_t ColumnBuilder::code_of(std::string_view word) {
    const int32_t code = words_.code_of(word, 0);
    is_no_number_.resize(words_.spellings.size());
    return code;
}

void ColumnBuilder::add_word(int32_t code) {
    words_.codes.resize(rows_++, -1);
    words_.codes.push_back(code);
}

std::optional<std::pair<std::string, int64_t>> ColumnBuilder::misstyled() const {
    if (misstyled_.empty() || numbers_ + static_cast<int64_t>(misstyled_.size()) <= other_words_)
        return {};
    return std::pair(misstyled_[0], first_misstyled_);
}

bool ColumnBuilder::words_are_gaps() const {
    const Names &words = words_.spellings;
    if (words.size() > most_gap_spellings) return false;
    Column column("words", words);
    column.kind = EVENLY_KIND_CATEGORY;
    return Table({column}).column(0).gaps == static_cast<int64_t>(words.size());
}

std::string ColumnBuilder::spelling(double value, size_t row) const {
    if (row >= decimals_.size() || decimals_[row] == 0) return exact(value);
    std::array<char, 340> text;
    const auto [end, problem] = std::to_chars(text.data(), text.data() + text.size(), value,
                                              std::chars_format::fixed, decimals_[row]);
    const std::string fixed(text.data(), end);
    return parse_number(fixed) == value ? fixed : exact(value);
}

Column ColumnBuilder::finish(const Column &numbers) && {
    const std::optional<Matrix> values = as_floats(numbers);
    if (!values || !has_words() || words_are_gaps()) return numbers;
    words_.codes.resize(rows_, -1);
    for (size_t row = 0; row < rows_; ++row)
        if (words_.codes[row] < 0)
            words_.codes[row] = words_.code_of(spelling(values->at(row, 0), row), 0);
    return std::move(words_).into_column();
}

} // namespace evenly::cli
