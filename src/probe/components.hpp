// The principal components of the training rows, from which a probe's features are made.
#pragma once

#include "model/fit_api.hpp"
#include "prepare/preparation.hpp"

namespace evenly {

class Components {
  public:
    // `options` with PCA to at most so many dimensions.
    static FitOptions options(FitOptions options, int64_t dimensions, int64_t columns);
    // Checks those options.
    [[nodiscard]] static Status size(const MatrixView &rows, const FitOptions &options,
                                     const ReducerFitter &fitter, int64_t &bytes, Error *error);
    // With arguments that size() took. It lives in `memory`.
    static Components *start(const MatrixView &rows, Labels labels, Span<const int64_t> class_rows,
                             const FitOptions &options, const ReducerFitter &fitter, Memory memory);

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
                                const ReducerFitter &fitter, Error *error);

    FitOptions options_{};
    const Kernels *kernels_ = nullptr;
    Preparation preparation_;
    ReductionBlock block_;
};

} // namespace evenly
