// L-BFGS for a smooth convex function. The caller evaluates the function at point(), writes
// gradient() and reports the value, so an evaluation may be spread over many steps.
#pragma once

#include "base/arena.hpp"
#include "base/dense.hpp"

namespace evenly {

class Minimizer {
  public:
    Minimizer() = default;
    Minimizer(Arena &arena, int64_t size);

    // Starts from whatever point() holds.
    void start();
    Span<double> point() const { return point_; }
    Span<double> gradient() const { return gradient_; }
    // True once point() is the answer.
    bool report(double value);

  private:
    static constexpr int64_t memory = 12; // past steps that shape the next

    void remember_step();
    void choose_direction();

    Span<double> point_, gradient_;
    Span<double> best_, best_gradient_, direction_;
    Dense<double> steps_, changes_;  // of the point and of the gradient, in a ring
    double curvatures_[memory] = {}; // step . change
    int64_t remembered_ = 0;
    int64_t evaluations_ = 0;
    double best_value_ = 0;
    double length_ = 0; // of the step being tried, along `direction_`
};

} // namespace evenly
