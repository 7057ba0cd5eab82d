// A borrowed table of our own numbers, stored row after row with no gaps.
#pragma once

#include "base/span.hpp"

namespace evenly {

template <class T> struct Dense {
    Span<T> values;
    int64_t rows = 0;
    int64_t columns = 0;

    constexpr Dense() = default;
    // Over the start of `storage`.
    constexpr Dense(Span<T> storage, int64_t row_count, int64_t column_count)
        : values(storage.first(times(row_count, column_count))), rows(row_count),
          columns(column_count) {}
    template <class U, class = std::enable_if_t<std::is_same_v<const U, T>>>
    constexpr Dense(Dense<U> other) : Dense(other.values, other.rows, other.columns) {}

    constexpr Span<T> operator[](int64_t row) const { return values.row(row, columns); }
    constexpr Dense slice(int64_t first, int64_t count) const {
        return {values.slice(first * columns, count * columns), count, columns};
    }
};

// Which factors of a product are transposed.
enum class Product { a_b, a_bt, at_b };

// Eight running sums, so that the loop vectorises and still gives the same bits everywhere.
template <class T, class Term> T sum_of(int64_t count, const Term &term) {
    constexpr int64_t lanes = 8;
    T sums[lanes] = {};
    int64_t j = 0;
    for (; j + lanes <= count; j += lanes)
        for (int64_t lane = 0; lane < lanes; ++lane) sums[lane] += term(j + lane);
    T rest = 0;
    for (; j < count; ++j) rest += term(j);
    return ((sums[0] + sums[4]) + (sums[2] + sums[6])) +
           ((sums[1] + sums[5]) + (sums[3] + sums[7])) + rest;
}

template <class A, class B> auto dot(Span<A> a, Span<B> b) {
    return sum_of<decltype(a[0] * b[0])>(a.size, [&](int64_t j) { return a[j] * b[j]; });
}

template <class A, class B> auto squared_distance(Span<A> a, Span<B> b) {
    return sum_of<decltype(a[0] - b[0])>(a.size,
                                         [&](int64_t j) { return (a[j] - b[j]) * (a[j] - b[j]); });
}

// y += factor x
template <class X, class T> void add_scaled(T factor, Span<X> x, Span<T> y) {
    for (int64_t j = 0; j < y.size; ++j) y[j] += factor * x[j];
}

} // namespace evenly
