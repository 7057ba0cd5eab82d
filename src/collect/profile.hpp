// Where a log-density stands among those of a model's calibration rows.
#pragma once

#include <cmath>

#include "base/span.hpp"
#include "collect/drift.hpp"

namespace evenly {

struct Profile {
    static constexpr int64_t steps = 64;

    Span<const double> quantiles; // at 0, 1/64, ..., 1
    int64_t rows = 0;             // that they were taken from

    // An estimate of the log-density that this share of the rows is below, in (0, 1].
    double at(double share) const;

    // At most step / 64 of the calibration rows are below, even where many share one value.
    bool below(double log_density, int64_t step) const {
        return log_density < quantiles[step] - rounding(step);
    }
    bool novel(double log_density) const { return below(log_density, 0); }
    // A row of a new class, which has minus infinity, says nothing of how well the model fits.
    Novelty novelty(double log_density) const {
        if (rows < least_tried_rows || std::isinf(log_density)) return Novelty::untried;
        return novel(log_density) ? Novelty::novel : Novelty::known;
    }

  private:
    // Among fewer rows, too few were held out of training for the lowest to mean much.
    static constexpr int64_t least_tried_rows = 256;

    // Another instruction set may give the same row a log-density this far off.
    double rounding(int64_t step) const { return 1e-3 + 1e-5 * std::fabs(quantiles[step]); }
};

} // namespace evenly
