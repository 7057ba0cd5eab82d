// How far a class or a group of few rows is weighed up.
#pragma once

#include <algorithm>

namespace evenly {

constexpr double rows_to_balance = 20; // fewer get a total in proportion to their number
// Weights have collapsed below this share of the effective sample size that was to be expected.
constexpr double collapsed_share = 0.1;

// A class's total weight, against 1 for one that is balanced in full. Where every class is small,
// only those well under the average count as too small.
inline double class_balance(double rows, double average_rows) {
    return std::min(1.0, rows / std::min(rows_to_balance, average_rows / 2));
}

} // namespace evenly
