// A cell as its source holds it, and what it means in a column of each kind.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/schema.hpp"
#include "table/times.hpp"

namespace evenly {

struct TableCell {
    // An `integer` is too long for a double. A `ragged` one lies in a list of another length.
    enum class Type { gap, number, integer, time, text, ragged, damaged };

    Type type = Type::gap;
    double number = 0;
    int64_t integer = 0;
    Text text;

    static TableCell of(double value, Type type = Type::number) {
        return {std::isnan(value) ? Type::gap : type, value, 0, {}};
    }
    static TableCell of(int64_t value) {
        constexpr int64_t longest = 999999999999999;
        const bool exact = value >= -longest && value <= longest;
        return {exact ? Type::number : Type::integer, static_cast<double>(value), value, {}};
    }
    static TableCell of(Text text) { return {Type::text, 0, 0, text}; }
    static TableCell of(Type type) { return {type, 0, 0, {}}; }

    // It lies in the source, or in `spelled`. `single` says that a number was a float32.
    Text spelling(bool single, NumberText &spelled) const;
};

// What a cell is, before its column's kind is known.
struct CellMeaning {
    // A `mark`, such as "none" or "?", is a gap among numbers and times, and a level among words.
    enum class Type { gap, mark, number, time, word };

    Type type = Type::gap;
    double number = 0;
    TimeReadings time{};
    bool spaced = false; // a word with a space in it

    // In a column of numbers or times.
    double value(DateOrder order) const {
        if (type == Type::number) return number;
        if (type != Type::time) return NAN;
        return order == DateOrder::month_first ? time.month_first : time.day_first;
    }
};

class CellReader {
  public:
    CellReader() = default;
    // `numbers` has room for one value for each marker.
    CellReader(Span<const char> markers, Span<double> numbers);

    CellMeaning meaning(const TableCell &cell) const;
    bool is_marker(double number) const { return !numbers_.empty() && matches_marker(number); }
    bool has_marker(Span<const double> values) const {
        return !numbers_.empty() && std::any_of(values.begin(), values.end(), [&](double value) {
            return matches_marker(value);
        });
    }

    // NaN for a gap, and for a cell that does not suit the kind.
    double value(const TableCell &cell, int32_t kind, DateOrder order) const {
        const bool as_it_is = cell.type == TableCell::Type::number && markers_.empty();
        return as_it_is ? cell.number : convert(cell, kind, order);
    }

  private:
    double convert(const TableCell &cell, int32_t kind, DateOrder order) const;
    double key(const TableCell &cell) const;
    bool matches_marker(double number) const;
    bool is_gap(Text text) const;

    Span<const char> markers_;
    Span<const double> numbers_; // those of the markers that are numbers
};

// A value that no other text is likely to share, and no number that a table holds.
double text_key(Text text);

} // namespace evenly
