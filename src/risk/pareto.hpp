// The Pareto k diagnostic of Vehtari et al.: the shape of the weights' upper tail.
#pragma once

#include "base/arena.hpp"
#include "base/span.hpp"

namespace evenly {

class ParetoTail {
  public:
    static ParetoTail layout(Arena &arena, int64_t rows);

    // Of `rows` values. NaN for too short a tail, or a tied one.
    double shape_of_weights(Span<const double> weights);
    double shape_of_log_weights(Span<const double> log_weights);

  private:
    void keep_largest(Span<const double> values);
    double fit_logarithms();

    Span<double> largest_; // falling: the tail, then the value just below it
};

// Above this shape, estimates from so many weighted rows are unreliable.
double pareto_k_limit(int64_t rows);

} // namespace evenly
