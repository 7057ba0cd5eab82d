// What the parts of a collector use to lay out their fields, and to check those of a saved state.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/schema.hpp"

namespace evenly {

template <class T> Span<T> take_zeros(Arena &arena, int64_t count) {
    const Span<T> values = arena.take<T>(count);
    if (arena.placing()) std::fill(values.begin(), values.end(), T{});
    return values;
}

// A saved count is at most this, which leaves room to go on counting and to multiply by four.
constexpr int64_t most_counted = int64_t{1} << 60;

// False for NaN.
template <class T> constexpr bool within(T value, T least, T most) {
    return value >= least && value <= most;
}
constexpr bool is_count(int64_t value, int64_t most = most_counted) {
    return within<int64_t>(value, 0, most);
}

template <class Values, class T> bool all_within(const Values &values, T least, T most) {
    return std::all_of(values.begin(), values.end(),
                       [=](T value) { return within(value, least, most); });
}
template <class Values> bool all_index(const Values &values, int64_t count) {
    return all_within(values, int64_t{0}, count - 1);
}
inline bool all_finite(Span<const double> values) {
    return std::all_of(values.begin(), values.end(), [](double x) { return std::isfinite(x); });
}
// Of rows, which may have gaps unless they are plain.
inline bool are_row_values(Span<const double> values, const Schema &schema) {
    return schema.traits.empty()
               ? all_finite(values)
               : std::none_of(values.begin(), values.end(), [](double x) { return std::isinf(x); });
}

} // namespace evenly
