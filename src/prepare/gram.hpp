// A sum of outer products in double, and its Cholesky factor. It finds dependent columns, and the
// whitening map. Entry 0 of every vector is the constant term, which takes the place of centring.
#pragma once

#include "base/arena.hpp"

namespace evenly {

class Gram {
  public:
    static Gram layout(Arena &arena, int64_t columns);

    void start(int64_t columns);
    // Adds (1, values) times its transpose, times `weight`.
    void add(Span<const double> values, double weight);
    // Raises one column's variance, as a ridge penalty does, after the last add().
    void add_variance(int64_t column, double variance) {
        row(column + 1)[column + 1] += variance * lower_[0];
    }

    // Factors one column, after all earlier ones. If they explain all but `tolerance` of its
    // variance, it is left out of the factor and this returns false.
    bool factor(int64_t column, double tolerance);

    // Writes Axes::whitening, with correlations multiplied by `keep`, which is below 1 unless every
    // variance was raised.
    void whiten(double keep, Span<double> whitening);

  private:
    Span<double> row(int64_t i) const { return lower_.slice(i * (i + 1) / 2, i + 1); }
    double eliminate(int64_t i);

    int64_t columns_ = 0;
    Span<double> lower_; // the lower triangle, row by row
};

} // namespace evenly
