// The principal components of the training rows, which are the probe's features.
#pragma once

#include "model/fit_api.hpp"
#include "prepare/preparation.hpp"

namespace evenly {

class Components {
  public:
    // Checks the options, which name PCA and its dimensions.
    [[nodiscard]] static Status size(const MatrixView &rows, const FitOptions &options,
                                     int64_t &bytes, Error *error);
    // With arguments that size() took. It lives in `memory`.
    static Components *start(const MatrixView &rows, Labels labels, Span<const int64_t> class_rows,
                             const FitOptions &options, Memory memory);

    [[nodiscard]] Status step(const Parallel &parallel, Error *error) {
        return preparation_.step(parallel, error);
    }
    bool done() const { return preparation_.stage() >= Preparation::Stage::levels; }
    double fraction() const { return preparation_.fraction(); }

    // What the widest column's spread is among the components.
    double unit() const { return preparation_.reduction.reduction().unit; }
    // Components past the data's rank are 0.
    void project(Span<const double> row, Span<double> components) const;

  private:
    [[nodiscard]] Status layout(Arena &arena, const MatrixView &rows, const FitOptions &options,
                                Error *error);

    FitOptions options_{};
    const Kernels *kernels_ = nullptr;
    Preparation preparation_;
    ReductionBlock block_;
};

} // namespace evenly
