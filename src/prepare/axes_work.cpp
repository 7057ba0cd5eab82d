#include "prepare/axes_work.hpp"

#include <algorithm>

#include "evenly/fit.h"
#include "prepare/column_stats.hpp"

namespace evenly {
namespace {

constexpr int64_t least_flow_rows = 60;
constexpr int64_t wide_probe_rows = 4096; // for more than Axes::most_shaped columns

} // namespace

// Kept where sums and differences cannot overflow, and sortable even if the host has since written
// NaN.
double AxesWork::value(int64_t row, int64_t axis) const {
    const double x = source(on_columns ? sample->rows[row] : row, column[axis]);
    if (x < 1e300) return std::max(x, -1e300);
    return std::isnan(x) && source.schema.has_gaps(column[axis]) ? x : 1e300;
}

double AxesWork::noisy(int64_t row, int64_t axis, const Random &noise) const {
    if (step[axis] == 0) return value(row, axis);
    return value(row, axis) + step[axis] * (noise.uniform(row * dimensions + axis) - 0.5);
}

void AxesWork::gather(int64_t axis, Span<const int32_t> among, int64_t count, bool dequantised) {
    found = values.first(0);
    for (int64_t i = 0; i < count; ++i) {
        const int32_t row = among[spread_index(i, count, among.size)];
        const double x = dequantised ? noisy(row, axis, settings.random) : value(row, axis);
        if (!std::isnan(x)) found[found.size++] = x;
    }
    constexpr int64_t rounds_for_gaps = 12;
    if (found.size < count) rough_rounds = rounds_for_gaps;
    if (found.size == count || found.size >= 2) return;
    found.size = 2; // its values lie in other rows
    found[0] = std::max(sample->low[column[axis]], -1e300);
    found[1] = std::min(sample->high[column[axis]], 1e300);
}

Span<double> AxesWork::scaled_row(int64_t row) const {
    for (int64_t axis = 0; axis < dimensions; ++axis)
        point[axis] = std::clamp((value(row, axis) - center[axis]) * factor[axis], -1e100, 1e100);
    return point.first(dimensions);
}

int64_t AxesWork::probe_count(int64_t count) const {
    return dimensions <= Axes::most_shaped ? count : std::min(count, wide_probe_rows);
}

const AxesStage *settle_axes(AxesWork &w) {
    const int64_t usable = w.sample->count(EVENLY_ROW_TRAINING);
    const int64_t count = w.dimensions;
    w.few_rows = usable < least_flow_rows || usable <= count;
    if (!w.few_rows) w.sample->hold_out(w.settings.held_out_fraction);
    for (int64_t axis = 0; w.on_columns && axis < count; ++axis)
        w.column_steps[w.column[axis]] = w.step[axis];
    w.axes = {w.center.first(count), w.factor.first(count), w.knee.first(count), {}, {}};
    return count > 0 ? &shape_stage : nullptr;
}

} // namespace evenly
