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

constexpr int64_t rough_rows = 4096;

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

// Gaps are filled by the last round's correlations, so with gaps a few rough rounds come first.
int64_t correlated_rows(const AxesWork &w) {
    return w.rough_rounds > 0 ? std::min(w.rows.size, rough_rows) : w.rows.size;
}

Items begin_correlations(AxesWork &w) {
    w.gram.start(w.dimensions);
    return {correlated_rows(w), 1};
}

void add_row(AxesWork &w, int64_t item) {
    const int32_t row = w.rows[spread_index(item, correlated_rows(w), w.rows.size)];
    for (int64_t axis = 0; axis < w.dimensions; ++axis)
        w.point[axis] = w.noisy(row, axis, w.settings.random);
    const Random noise = w.settings.random.stream(w.rough_rounds).stream(row);
    w.axes.shape(0, w.point, &noise);
    w.gram.add(w.point, 1);
}

const AxesStage *whiten(AxesWork &w);
constexpr AxesStage whitening_stage{begin_correlations, add_row, whiten};

// Correlations from few rows a dimension are mostly noise, and are shrunk.
const AxesStage *whiten(AxesWork &w) {
    const double ratio = static_cast<double>(w.dimensions) / static_cast<double>(w.rows.size);
    w.gram.whiten(ratio > 0.05 ? std::max(0.0, 1 - ratio) : 1 - 1e-10, w.whitening);
    w.axes.whitening = w.whitening.first(Axes::whitening_size(w.dimensions));
    return w.rough_rounds-- > 0 ? &whitening_stage : nullptr;
}

constexpr AxesStage norm_stage{begin_norms, measure_norm, divide_by_norm};

} // namespace

const AxesStage *joint_stage(const AxesWork &w) {
    if (w.settings.scaling == EVENLY_SCALE_MAX_NORM) return &norm_stage;
    const bool whitens =
        w.settings.scaling == EVENLY_SCALE_ROBUST && w.dimensions <= Axes::most_shaped;
    return whitens ? &whitening_stage : nullptr;
}

} // namespace evenly
