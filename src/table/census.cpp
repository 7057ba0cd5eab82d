#include "table/census.hpp"

#include "naming/text.hpp"

namespace evenly {
namespace {

// What is left when nearly equal doubles are subtracted is tiny, and has only a few bits. A
// measurement that is as tiny has many.
bool may_be_rounding_noise(double value) {
    if (std::fabs(value) > 1e-12) return false;
    int exponent = 0;
    const double leading_bits = std::ldexp(std::frexp(value, &exponent), 14);
    return std::fabs(leading_bits - std::round(leading_bits)) < 1e-9;
}

// Of a finite number. Without SSE4, floor takes several times as long.
bool is_whole(double value) {
    return std::fabs(value) >= 0x1p52 || value == static_cast<double>(static_cast<int64_t>(value));
}

} // namespace

void Census::End::add(double number) {
    if (number < value)
        *this = {number, 1, value};
    else if (number == value)
        ++count;
    else if (number < next)
        next = number;
}

inline void Census::add_number(double value, int64_t row) {
    numbers.add(row);
    if (std::isinf(value)) return infinite.add(row);
    low.add(value);
    high.add(-value);
    whole = whole && is_whole(value);
    rising = rising && value > last;
    rounding_noise = rounding_noise && may_be_rounding_noise(value);
    last = value;
}

void Census::count_distinct(Text word) {
    if (distinct_words > few_words) return;
    const double key = text_key(word);
    if (std::find(word_keys, word_keys + few_words, key) != word_keys + few_words) return;
    if (distinct_words < few_words) word_keys[distinct_words] = key;
    ++distinct_words;
}

void Census::add(const TableCell &cell, const CellReader &reader, int64_t row) {
    if (cell.type == TableCell::Type::ragged) return ragged.add(row);
    const CellMeaning found = reader.meaning(cell);
    if (found.type == CellMeaning::Type::word) count_distinct(trimmed(cell.text));
    add_again(found, row);
}

void Census::add_again(const CellMeaning &found, int64_t row) {
    switch (found.type) {
    case CellMeaning::Type::gap:
        return gaps.add(row);
    case CellMeaning::Type::mark:
        return marks.add(row);
    case CellMeaning::Type::number:
        return add_number(found.number, row);
    case CellMeaning::Type::word:
        spaced_words += found.spaced ? 1 : 0;
        return words.add(row);
    case CellMeaning::Type::time:
        times.add(row);
        if (std::isnan(found.time.day_first))
            not_day_first.add(row);
        else if (std::isnan(found.time.month_first))
            not_month_first.add(row);
        else if (std::isinf(found.time.day_first))
            infinite.add(row);
        else if (found.time.day_first != found.time.month_first)
            ambiguous.add(row);
    }
}

void Census::add(Span<const double> values, const CellReader &reader, int64_t first_row) {
    // Most blocks lie well within the ends, and can then change little.
    const double above = low.next, below = -high.next;
    const auto is_inner = [&](double value) { return value > above && value < below; };
    if (!rising && !rounding_noise && std::all_of(values.begin(), values.end(), is_inner) &&
        !reader.has_marker(values)) {
        numbers.count += values.size;
        whole = whole && std::all_of(values.begin(), values.end(),
                                     [](double value) { return is_whole(value); });
        return;
    }
    for (int64_t i = 0; i < values.size; ++i) {
        if (std::isnan(values[i]) || reader.is_marker(values[i]))
            gaps.add(first_row + i);
        else
            add_number(values[i], first_row + i);
    }
}

} // namespace evenly
