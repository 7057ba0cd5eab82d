// Sorting that needs no C++ runtime.
#pragma once

#include <algorithm>

#include "base/span.hpp"

namespace evenly {

// For plain numbers in the default order, libc++ would call a copy of std::sort in its library.
template <class T> void sort(Span<T> values) {
    std::sort(values.begin(), values.end(), [](const T &a, const T &b) { return a < b; });
}

} // namespace evenly
