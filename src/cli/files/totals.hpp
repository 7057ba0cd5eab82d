// Noticing a spreadsheet's row of totals, which would pass for the rarest row of all.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace evenly::cli {

// Follows one column, value by value.
class RunningTotal {
  public:
    void add(double value) {
        sum_above_ += last_;
        largest_above_ = std::max(largest_above_, std::abs(last_));
        terms_above_ += last_ != 0 ? 1 : 0;
        last_ = value;
    }

    // The tolerance allows for a total that was rounded on its own.
    bool ends_in_total() const {
        return terms_above_ >= 5 && std::abs(last_) > largest_above_ &&
               std::abs(last_ - sum_above_) <= 1e-3 * std::abs(last_);
    }

  private:
    double last_ = 0;
    double sum_above_ = 0;
    double largest_above_ = 0;
    size_t terms_above_ = 0; // that are not 0
};

} // namespace evenly::cli
