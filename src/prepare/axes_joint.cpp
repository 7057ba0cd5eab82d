// Scales the axes together: by the largest row norm, or by undoing their correlations.
#include <algorithm>
#include <cmath>

#include "base/dense.hpp"
#include "evenly/model.h"
#include "prepare/axes_work.hpp"
#include "prepare/column_stats.hpp"

namespace evenly {
namespace {

using Items = AxesStage::Items;

Items begin_norms(AxesWork &w) {
    const Span<double> factors = w.factor.first(w.dimensions);
    const double shared = *std::min_element(factors.begin(), factors.end());
    std::fill(factors.begin(), factors.end(), shared);
    return {w.rows.size, 1};
}

void measure_norm(AxesWork &w, int64_t item) {
    const Span<double> row = w.scaled_row(w.rows[item]);
    w.largest_norm = std::max(w.largest_norm, dot(row, row));
}

const AxesStage *divide_by_norm(AxesWork &w) {
    if (w.largest_norm > 0)
        std::fill_n(w.factor.data, w.dimensions,
                    factor_for(std::sqrt(w.largest_norm) / w.factor[0]));
    return nullptr;
}

Items begin_correlations(AxesWork &w) {
    w.gram.start(w.dimensions);
    return {w.rows.size, 1};
}

void add_row(AxesWork &w, int64_t item) {
    for (int64_t axis = 0; axis < w.dimensions; ++axis)
        w.point[axis] = w.noisy(w.rows[item], axis, w.settings.random);
    w.axes.to_flow(0, w.point);
    w.gram.add(w.point, 1);
}

// Correlations from few rows a dimension are mostly noise, and are shrunk.
const AxesStage *whiten(AxesWork &w) {
    const double ratio = static_cast<double>(w.dimensions) / static_cast<double>(w.rows.size);
    w.gram.whiten(ratio > 0.05 ? std::max(0.0, 1 - ratio) : 1 - 1e-10, w.whitening);
    w.axes.whitening = w.whitening.first(Axes::whitening_size(w.dimensions));
    return nullptr;
}

constexpr AxesStage norm_stage{begin_norms, measure_norm, divide_by_norm};
constexpr AxesStage whitening_stage{begin_correlations, add_row, whiten};

} // namespace

const AxesStage *joint_stage(const AxesWork &w) {
    if (w.settings.scaling == EVENLY_SCALE_MAX_NORM) return &norm_stage;
    const bool whitens =
        w.settings.scaling == EVENLY_SCALE_ROBUST && w.dimensions <= Axes::most_shaped;
    return whitens ? &whitening_stage : nullptr;
}

} // namespace evenly
