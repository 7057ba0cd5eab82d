// What the columns of a set of rows hold. A model and a collector's state store it.
#pragma once

#include "base/arena.hpp"

namespace evenly {

// Which comes first in a date such as 03/04/2020.
enum class DateOrder : uint8_t { unknown, day_first, month_first };

struct Schema {
    // A column's traits are its EVENLY_KIND_*, these bits, and its DateOrder above them.
    enum Trait : uint8_t { kind_bits = 3, gaps_bit = 4, single_bit = 8, order_unit = 16 };

    Span<const uint8_t> traits; // empty for a plain matrix
    Span<const int32_t> levels; // of each category; empty where they are not known
    Span<const char> markers;   // more spellings of a gap, each ending in NUL
    Span<const char> names;     // of the columns, likewise; or empty
    bool of_stream = false;     // any column may get gaps and new levels

    int32_t kind(int64_t column) const {
        return traits.empty() ? int32_t{EVENLY_KIND_NUMBER} : traits[column] & kind_bits;
    }
    bool is_number(int64_t column) const { return kind(column) == EVENLY_KIND_NUMBER; }
    bool has_gaps(int64_t column) const { return of_stream || has(column, gaps_bit); }
    bool has(int64_t column, Trait bit) const {
        return !traits.empty() && (traits[column] & bit) != 0;
    }
    DateOrder date_order(int64_t column) const {
        return static_cast<DateOrder>(traits.empty() ? 0 : traits[column] / order_unit);
    }

    // The most levels that a category can have in so many rows.
    int64_t most_levels(int64_t column, int64_t rows) const {
        return levels.empty() || levels[column] > rows ? rows : levels[column];
    }
    int64_t numbers(int64_t columns) const;
    bool takes_gaps() const;
    bool is_only_numbers() const; // without gaps
    // Whether it says no more than that of a plain matrix.
    bool is_plain() const { return markers.empty() && is_only_numbers(); }
    bool valid(int64_t columns) const;

    bool same_kinds(const Schema &other) const;

    Schema for_stream() const { return {traits, {}, markers, names, !traits.empty()}; }
    // What a model or a collector keeps of it, beside the names.
    Schema copy(Arena &arena) const;
};

const char *kind_name(int32_t kind); // "numbers", "categories" or "times"

} // namespace evenly
