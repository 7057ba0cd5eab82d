// What the collector, tuning and the C ABI may do with a fit. Each function is its namesake in
// evenly/fit.h.
#pragma once

#include "evenly/fit.h"
#include "model/api.hpp"
#include "prepare/reducer_fitter.hpp"

namespace evenly {

struct Fit;
using FitOptions = evenly_fit_options;
using Progress = evenly_progress;

// Checks `options`, and fills in the defaults that depend on the data's shape.
[[nodiscard]] Status resolve_options(const MatrixView &rows, FitOptions &options, Error *error);

// Bytes that serve any fit of at most so many rows of these kinds, with these options.
struct FitSizes {
    int64_t fit = 0;     // for start_fit
    int64_t file = 0;    // the resulting model's file, at most
    int64_t model = 0;   // for load_model of that file with the same kernels, not in place, at most
    int64_t scratch = 0; // scratch_size of that model for one thread, at most
};
// Checks the options. Here `options.classes` is the real number: 0 means no labels.
[[nodiscard]] Status fit_sizes(const MatrixView &rows, const FitOptions &options,
                               const ReducerFitter &fitter, FitSizes &sizes, Error *error);

// The same arguments and the same number of steps always give the same state.
[[nodiscard]] Status start_fit(const MatrixView &rows, Labels labels, const FitOptions &options,
                               const WeightOptions &weight_options, const ReducerFitter &fitter,
                               Memory memory, Fit *&fit, Error *error);
[[nodiscard]] Status step_fit(Fit &fit, const Parallel &parallel, Progress &progress, Error *error);

bool is_finished(const Fit &fit);
// For a finished fit.
const Model &fitted_model(const Fit &fit);
Span<const double> fitted_log_density(const Fit &fit); // of every row
evenly_fit_summary describe(const Fit &fit);

} // namespace evenly
