// What the collector, tuning, the risk estimators and the C ABI may do with a model. Each function
// is its namesake in evenly/model.h, for arguments that passed the boundary's checks.
#pragma once

#include "base/matrix.hpp"
#include "base/parallel.hpp"
#include "evenly/model.h"
#include "kernels/kernels.hpp"
#include "weights/calibration.hpp"

namespace evenly {

struct Model;
using LoadOptions = evenly_load_options;
using Memory = Span<uint8_t>; // of any alignment

// For an `id` in range.
[[nodiscard]] Status choose_kernels(int32_t id, const Kernels *&kernels, Error *error);

[[nodiscard]] Status load_size(Bytes file, const LoadOptions &options, size_t &size, Error *error);
[[nodiscard]] Status load_model(Bytes file, const LoadOptions &options, Memory memory,
                                const Model *&model, Error *error);
// As loading its file with the same kernels would, but without reading it for its checksum.
[[nodiscard]] Status copy_model(const Model &source, Memory memory, const Model *&model,
                                Error *error);

Bytes model_file(const Model &model);
evenly_model_info describe(const Model &model);
const Calibration *calibration_of(const Model &model); // null until calibrated

// The calibration rows' log-densities at the quantiles 0, 1/64, ..., 1; empty until calibrated.
Span<const double> log_density_quantiles(const Model &model);
// log p(y) for each class; minus infinity for one that had no rows in fitting.
double log_class_share(const Model &model, int32_t label);

int64_t scratch_size(const Model &model, int64_t threads);

// Any of a row's results, in one pass. An empty span is not computed.
struct RowResults {
    Span<double> log_density;    // as evenly_model_score gives it
    Span<double> weight_density; // what Calibration::weight takes; differs under the ratio rule
    Span<double> marginal;       // log p(x), over all classes
    Span<double> coordinates;    // [rows][dimensions]
};
[[nodiscard]] Status evaluate(const Model &model, const MatrixView &rows, Labels labels,
                              const Parallel &parallel, Memory scratch, const RowResults &results,
                              Error *error);
// The same for rows that are coordinates already.
[[nodiscard]] Status evaluate_coordinates(const Model &model, const MatrixView &coordinates,
                                          Labels labels, const Parallel &parallel, Memory scratch,
                                          const RowResults &results, Error *error);

// These three take one point at a time, so they are slower than evaluate().
[[nodiscard]] Status forward(const Model &model, const MatrixView &coordinates, Labels labels,
                             Memory scratch, Span<double> latent, Span<double> log_density,
                             Span<double> gradient, Error *error);
[[nodiscard]] Status inverse(const Model &model, const MatrixView &latent, Labels labels,
                             Memory scratch, Span<double> coordinates, Error *error);
[[nodiscard]] Status sample(const Model &model, Labels labels, int64_t count, uint64_t seed,
                            Memory scratch, Span<double> coordinates, Error *error);

} // namespace evenly
