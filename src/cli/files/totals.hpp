// Noticing a spreadsheet's row of totals, which would pass for the rarest row of all.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace evenly::cli {

// Follows one column, value by value.
class RunningTotal {
  public:
    // Of a whole column. It stops at a value as large as the last, which is then no total.
    static RunningTotal of(const double *values, size_t count, size_t stride) {
        RunningTotal total;
        for (size_t i = 0; i < count; ++i) {
            total.add(values[i * stride]);
            if (total.largest_above_ >= std::abs(term(values[(count - 1) * stride]))) return {};
        }
        return total;
    }

    void add(double value) {
        sum_above_ += last_;
        largest_above_ = std::max(largest_above_, std::abs(last_));
        terms_above_ += last_ != 0 ? 1 : 0;
        last_ = term(value);
    }

    // The tolerance allows for a total that was rounded on its own.
    bool ends_in_total() const {
        return terms_above_ >= 5 && std::abs(last_) > largest_above_ &&
               std::abs(last_ - sum_above_) <= 1e-3 * std::abs(last_);
    }

  private:
    static double term(double value) { return std::isfinite(value) ? value : 0; }

    double last_ = 0;
    double sum_above_ = 0;
    double largest_above_ = 0;
    size_t terms_above_ = 0; // that are not 0
};

} // namespace evenly::cli
