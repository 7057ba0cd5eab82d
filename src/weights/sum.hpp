// Kahan's sum, whose error does not grow with the number of terms.
#pragma once

namespace evenly {

class Sum {
  public:
    void add(double term) {
        const double corrected = term - lost_;
        const double next = total_ + corrected;
        lost_ = (next - total_) - corrected;
        total_ = next;
    }
    double value() const { return total_; }

  private:
    double total_ = 0;
    double lost_ = 0;
};

} // namespace evenly
