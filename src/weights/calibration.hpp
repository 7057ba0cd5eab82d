// The fixed map from a row's log-density and label to its weight, and how it is found.
#pragma once

#include "base/arena.hpp"
#include "base/span.hpp"
#include "base/status.hpp"
#include "evenly/weights.h"

namespace evenly {

using WeightOptions = evenly_weight_options;
using WeightSummary = evenly_weight_summary;

WeightOptions weight_preset(int32_t preset);
[[nodiscard]] Status check_weight_options(const WeightOptions &options, Error *error);

// As it lies in a model file. Its "log-density" is log p(x), with labels log p(x|y), and under the
// ratio rule log p(x|y) - log p(x).
struct Calibration {
    int64_t classes = 0; // 0 without labels
    int32_t label_rule = 0;
    double tau = 0;
    double ess_fraction = 0; // on the calibration rows
    double max_weight = 0;

    // The exact size of the saved form.
    static int64_t byte_count(int64_t classes);
    // Checks every size, and points into `bytes`. It reads no array, so `bytes` may have any
    // alignment. Fails with EVENLY_BAD_FILE.
    [[nodiscard]] static Status parse(Bytes bytes, int64_t classes, Calibration &calibration,
                                      Error *error);
    // Checks the arrays' values. From here on the bytes must be 8-aligned.
    [[nodiscard]] Status check_values(Error *error) const;

    // Finite for any finite log-density. `label` is 0 without labels.
    double weight(double log_density, int32_t label) const;

    // Weighs rows and describes them. `weights` may be empty, or the same array as `log_density`.
    // `summary` arrives with its `class_capacity` and `class_shares` set.
    void weigh(Span<const double> log_density, Labels labels, Span<double> weights,
               WeightSummary &summary) const;
};

// Finds a calibration in steps of about one pass over the rows each. It can be started again.
class Calibrator {
  public:
    // For at most this many rows and classes.
    static Calibrator layout(Arena &arena, int64_t rows, int64_t classes);

    // One or more finite log-densities, and labels below `classes`; both are borrowed until the
    // last step. A class may have no rows. `out` is 8-aligned, of Calibration::byte_count(classes).
    void start(Span<const double> log_density, Labels labels, int64_t classes,
               const WeightOptions &options, Span<uint8_t> out);
    // True once `out` is written.
    bool step();
};

} // namespace evenly
