// Where a log-density stands among those of a model's calibration rows.
#pragma once

#include <cmath>

#include "base/span.hpp"

namespace evenly {

struct Profile {
    static constexpr int64_t steps = 64;

    Span<const double> quantiles; // at 0, 1/64, ..., 1
    int64_t rows = 0;             // that they were taken from

    // An estimate of the log-density that this share of the rows is below, in (0, 1].
    double at(double share) const;

    // At most step / 64 of the calibration rows are below, and at most the rest above, even where
    // many of them share one value.
    bool below(double log_density, int64_t step) const {
        return log_density < quantiles[step] - rounding(step);
    }
    bool above(double log_density, int64_t step) const {
        return log_density > quantiles[step] + rounding(step);
    }
    bool novel(double log_density) const { return below(log_density, 0); }

  private:
    // Another instruction set may give the same row a log-density this far off.
    double rounding(int64_t step) const { return 1e-3 + 1e-5 * std::fabs(quantiles[step]); }
};

} // namespace evenly
