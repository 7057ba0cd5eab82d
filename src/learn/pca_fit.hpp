// PCA on BLAS. Where it is cheaper, the rows are read once into a covariance and the iteration runs
// on that; otherwise every pass reads the rows.
#pragma once

#include "learn/covariance.hpp"
#include "prepare/pca_iteration.hpp"

namespace evenly {

class PcaFit {
  public:
    PcaFit(Arena &arena, const ReducerShape &shape);

    [[nodiscard]] Status step(const ReducerInput &input, ReducerResult &result, Error *error);

  private:
    [[nodiscard]] Status step_on_covariance(const ReducerInput &input, Error *error);

    PcaIteration iteration_;
    Covariance covariance_;
    bool on_covariance_;
    double fraction_ = 0;
};

} // namespace evenly
