// The sum of x x' over the rows. Blocks of rows are multiplied in float32, which is twice as fast,
// and added up in double.
#pragma once

#include "prepare/pca_iteration.hpp"

namespace evenly {

class Covariance {
  public:
    // An eigenvalue above this share of the rows' mean squared norm is clear of float32's rounding.
    static constexpr double least_resolved_share = 1e-6;

    Covariance() = default;
    Covariance(Arena &arena, const ReducerShape &shape);

    // Adds one block: the rows that follow those in `sums`, which gets them too.
    void add_rows(const ReducerInput &input, ColumnSums &sums);
    // Once all rows are in.
    Dense<const double> products() const { return total_; }

  private:
    Span<double> row_;
    Dense<float> block_;
    Dense<float> block_products_;
    Dense<double> total_;
};

} // namespace evenly
