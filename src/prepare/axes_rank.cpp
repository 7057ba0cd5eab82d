// Finds the columns that earlier ones determine, and leaves them out.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "base/dense.hpp"
#include "evenly/model.h"
#include "prepare/axes_work.hpp"
#include "prepare/column_stats.hpp"

namespace evenly {
namespace {

using Items = AxesStage::Items;

int64_t product_cost(const AxesWork &w) { return 1 + w.dimensions * w.dimensions / 10000; }

Items begin_products(AxesWork &w) {
    w.gram.start(w.dimensions);
    return {w.probe_count(w.rows.size), product_cost(w)};
}

// Any row weights keep a linear relation; these stop one far row from faking one.
void add_products(AxesWork &w, int64_t item) {
    const Span<double> row =
        w.scaled_row(w.rows[spread_index(item, w.probe_count(w.rows.size), w.rows.size)]);
    const double square = dot(row, row);
    if (std::isnan(square)) return;
    w.gram.add(row, 1 / (1 + square / static_cast<double>(4 * row.size)));
    ++w.complete_rows;
}

Items begin_factoring(AxesWork &w) { return {w.dimensions, product_cost(w)}; }

// A column is dependent if the earlier ones give it to a ten-thousandth of its deviation, or to the
// rounding of its type.
void factor_column(AxesWork &w, int64_t axis) {
    const double epsilon = w.source.is_single(w.column[axis]) ? FLT_EPSILON : DBL_EPSILON;
    const double rounding = 2 * epsilon * std::fabs(w.center[axis]) * w.factor[axis];
    if (!w.gram.factor(axis, std::clamp(rounding * rounding, 1e-8, 1e-2)))
        w.column_use[w.column[axis]] = EVENLY_COLUMN_DEPENDENT;
}

const AxesStage *drop_dependent(AxesWork &w) {
    int64_t kept = 0;
    for (int64_t axis = 0; axis < w.dimensions; ++axis) {
        if (w.column_use[w.column[axis]] != EVENLY_COLUMN_USED) continue;
        for (const Span<double> array : {w.center, w.factor, w.step}) array[kept] = array[axis];
        w.column[kept++] = w.column[axis];
    }
    w.dimensions = kept;
    return settle_axes(w);
}

constexpr AxesStage factor_stage{begin_factoring, factor_column, drop_dependent};

const AxesStage *finish_products(AxesWork &w) {
    return w.complete_rows >= w.dimensions + 10 ? &factor_stage : settle_axes(w);
}

} // namespace

const AxesStage rank_stage{begin_products, add_products, finish_products};

} // namespace evenly
