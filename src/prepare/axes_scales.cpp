// Each axis's noise width, centre and spread, and then the rows that lie far outside them.
#include <algorithm>
#include <cmath>

#include "base/sort.hpp"
#include "prepare/axes_work.hpp"
#include "prepare/column_stats.hpp"

namespace evenly {
namespace {

using Items = AxesStage::Items;

void fit_scale(AxesWork &w, int64_t axis) {
    w.gather(axis, w.rows, w.probe_count(w.rows.size), false);
    const Span<double> &values = w.found;
    sort(values);
    const int32_t column = w.column[axis];
    if (values[0] < values[values.size - 1])
        w.step[axis] = dequantisation_step(values, w.scratch);
    else // it varies only in rows that are not among these
        w.step[axis] =
            w.on_columns ? std::min(w.sample->high[column] - w.sample->low[column], 1e300) : 1;
    if (w.step[axis] > 0) {
        w.gather(axis, w.rows, w.probe_count(w.rows.size), true);
        sort(values);
    }
    const RobustScale scale = robust_scale(values);
    w.center[axis] = scale.center;
    w.factor[axis] = factor_for(scale.spread);
    w.fence[axis] = scale.fence;
}

Items begin_outliers(AxesWork &w) {
    std::fill(w.is_outlier.begin(), w.is_outlier.end(), 0);
    return {w.rows.size, 1};
}

void check_row(AxesWork &w, int64_t item) {
    const int32_t row = w.rows[item];
    for (int64_t axis = 0; axis < w.dimensions; ++axis)
        if (std::fabs(w.value(row, axis) - w.center[axis]) > w.fence[axis]) w.is_outlier[row] = 1;
}

const AxesStage *mark_outliers(AxesWork &w) {
    w.sample->mark_outliers(w.is_outlier);
    // With few rows to spare, columns seem dependent by chance.
    const bool checks_rank =
        w.on_columns && w.dimensions <= AxesWork::most_ranked && w.rows.size >= w.dimensions + 10;
    return checks_rank ? &rank_stage : settle_axes(w);
}

constexpr AxesStage outlier_stage{begin_outliers, check_row, mark_outliers};

Items begin_scales(AxesWork &w) { return {w.dimensions, w.sort_cost()}; }

} // namespace

const AxesStage scale_stage{begin_scales, fit_scale, [](AxesWork &) { return &outlier_stage; }};

} // namespace evenly
