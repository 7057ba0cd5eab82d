// A borrowed run of values that knows its length.
#pragma once

#include <cstdint>
#include <type_traits>

namespace evenly {

template <class T> struct Span {
    T *data = nullptr;
    int64_t size = 0;

    constexpr Span() = default;
    constexpr Span(T *first, int64_t count) : data(first), size(count) {}
    template <class U, class = std::enable_if_t<std::is_same_v<const U, T>>>
    constexpr Span(Span<U> other) : data(other.data), size(other.size) {}

    constexpr T &operator[](int64_t i) const { return data[i]; }
    constexpr T *begin() const { return data; }
    constexpr T *end() const { return data + size; }
    constexpr bool empty() const { return size == 0; }
    constexpr Span first(int64_t count) const { return {data, count}; }
    constexpr Span slice(int64_t start, int64_t count) const { return {data + start, count}; }
    // Row i of a table that is `width` wide.
    constexpr Span row(int64_t i, int64_t width) const { return {data + i * width, width}; }
};

using Bytes = Span<const uint8_t>;
using Labels = Span<const int32_t>; // empty where there are none

constexpr int64_t divide_up(int64_t value, int64_t step) { return (value + step - 1) / step; }
constexpr int64_t round_up(int64_t value, int64_t step) { return divide_up(value, step) * step; }

// A product of counts that sticks at INT64_MAX, which no arena or file accepts.
constexpr int64_t times(int64_t a, int64_t b) {
    int64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

} // namespace evenly
