// What the entry points that weigh or select rows have in common.
#pragma once

#include "boundary.hpp"
#include "weights/calibration.hpp"

namespace evenly {

// Lays `given`, which may be null, over the defaults, and checks the result.
[[nodiscard]] Status read_weight_options(const evenly_weight_options *given, WeightOptions &out,
                                         Error *error);

// Takes the inputs of the caller's summary, which may be null, and checks its room for classes.
[[nodiscard]] Status read_summary(const evenly_weight_summary *summary, int64_t classes,
                                  WeightSummary &full, Error *error);
// Calibration::weigh, with the summary in the caller's struct, which may be null.
[[nodiscard]] Status weigh_with_summary(const Calibration &calibration,
                                        Span<const double> log_density, Labels labels,
                                        Span<double> weights, evenly_weight_summary *summary,
                                        Error *error);

// Fails naming the first row that is NaN or infinite. `what` is one such value, as "target".
[[nodiscard]] Status check_finite(Span<const double> values, const char *what, Error *error);
// Fails naming the first row that is not from 0 to `count` - 1. `what` is one such value.
[[nodiscard]] Status check_numbering(Labels numbers, int64_t count, const char *what, Error *error);

// Calibrates on log-densities and labels that come straight from the caller.
struct DirectCalibrator {
    Calibrator calibrator;
    Span<uint8_t> saved;

    [[nodiscard]] static Status check_sizes(int64_t count, int32_t classes, Error *error);
    static DirectCalibrator layout(Arena &arena, int64_t count, int32_t classes);
    [[nodiscard]] Status run(Span<const double> log_density, Labels labels, int32_t classes,
                             const WeightOptions &options, Error *error);
};

} // namespace evenly
