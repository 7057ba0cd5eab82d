// Each part of a collector lists its lasting fields once, in `fields(archive, self)`. A Saver runs
// that list to write them and a Loader to read them, so the two cannot disagree.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/bytes.hpp"

namespace evenly {

struct Saver {
    Writer out;

    template <class... Fields> void operator()(const Fields &...fields) { (put(fields), ...); }

  private:
    template <class T> void put(T value) { out.value(value); }
    template <class T> void put(Span<T> values) { out.array(values); }
};

// What it reads is not to be trusted until the part's `valid()` says so.
struct Loader {
    Reader in{Bytes()};

    template <class... Fields> void operator()(Fields &&...fields) { (get(fields), ...); }

  private:
    template <class T> void get(T &value) { value = in.value<T>(); }
    template <class T> void get(Span<T> &values) { in.copy_to(values); }
};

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

} // namespace evenly
