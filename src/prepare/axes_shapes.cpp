// Each axis's tails and modes; and where there is only one axis, each class's mixture on it.
#include <algorithm>
#include <cmath>

#include "base/sort.hpp"
#include "evenly/model.h"
#include "prepare/axes_work.hpp"
#include "prepare/column_stats.hpp"
#include "prepare/vocabulary.hpp"

namespace evenly {
namespace {

using Items = AxesStage::Items;

constexpr int64_t quantile_count = 512;
constexpr int64_t token_probe_rows = 2048;
constexpr double least_mixture_gain = 0.1; // nats a row; the flow itself makes up for less

// Evenly spaced quantiles of an axis, dequantised and scaled.
Span<double> quantiles(AxesWork &w, int64_t axis, Span<const int32_t> rows) {
    w.gather(axis, rows, w.probe_count(rows.size), true);
    const Span<double> values = w.found;
    for (double &x : values) x = std::clamp((x - w.center[axis]) * w.factor[axis], -1e100, 1e100);
    sort(values);
    const Span<double> points = w.scratch.first(std::min(values.size, quantile_count));
    for (int64_t i = 0; i < points.size; ++i)
        points[i] = values[(2 * i + 1) * values.size / (2 * points.size)];
    return points;
}

bool fit_flag(AxesWork &w, int64_t axis) {
    const double step = w.step[axis] * w.factor[axis];
    if (w.dimensions > Axes::most_shaped || !(step > 1e-6 && step < 1e6)) return false;
    w.gather(axis, w.rows, w.rows.size, false);
    const Span<double> values = w.found;
    for (double &x : values) x = (x - w.center[axis]) * w.factor[axis];
    sort(values);
    if (!fit_levels(values, step, w.mixtures.row(axis, Mixture::doubles))) return false;
    w.knee[axis] = std::max(-values[0], values[values.size - 1]) + step;
    w.variance = variance_of(values) + step * step / 12;
    w.axes.mixtures = w.mixtures.first(w.dimensions * Mixture::doubles);
    return true;
}

// From the values that quantiles() left.
void standardize(AxesWork &w, int64_t axis) {
    const Span<const double> values = w.found;
    double mean = 0;
    for (const double u : values) mean += u / static_cast<double>(values.size);
    w.center[axis] += mean / w.factor[axis];
    if (const double variance = variance_of(values); variance > 0)
        w.factor[axis] = factor_for(std::sqrt(variance) / w.factor[axis]);
}

// What a Gaussian for each token gains over one for all, in nats a row, for the best facet.
double gain_by_tokens(const AxesWork &w, int64_t axis) {
    const Dense<const int32_t> tokens = w.settings.tokens;
    double best = 0;
    for (int64_t k = 0; k < tokens.columns; ++k) {
        std::fill(w.token_sums.begin(), w.token_sums.end(), 0.0);
        const int64_t count = std::min(w.rows.size, token_probe_rows);
        double rows = 0;
        for (int64_t i = 0; i < count; ++i) {
            const int32_t row = w.rows[spread_index(i, count, w.rows.size)];
            const double x =
                (w.noisy(row, axis, w.settings.random) - w.center[axis]) * w.factor[axis];
            if (std::isnan(x)) continue;
            const double u = compress_tails(std::clamp(x, -1e100, 1e100), w.knee[axis]).value;
            const Span<double> sums = w.token_sums.row(plain_token(tokens[row][k]), 3);
            sums[0] += 1;
            sums[1] += u;
            sums[2] += u * u;
            ++rows;
        }
        double gain = 0;
        for (int64_t token = 0; token < w.token_sums.size / 3; ++token) {
            const Span<double> sums = w.token_sums.row(token, 3);
            if (sums[0] < 5) continue;
            const double variance = (sums[2] - sums[1] * sums[1] / sums[0]) / (sums[0] - 2);
            gain -= sums[0] / rows * std::log(std::max(variance / w.variance, 1e-12)) / 2;
        }
        best = std::max(best, gain);
    }
    return best;
}

Items begin_shapes(AxesWork &w) {
    std::fill(w.mixtures.begin(), w.mixtures.end(), 0.0);
    return {w.dimensions, w.sort_cost()};
}

void fit_shape(AxesWork &w, int64_t axis) {
    const bool robust = w.settings.scaling == EVENLY_SCALE_ROBUST;
    if (robust && fit_flag(w, axis)) return;
    Span<double> points = quantiles(w, axis, w.rows);
    w.knee[axis] = !robust ? no_knee : w.few_rows ? 4 : choose_knee(points);
    if (!robust) {
        standardize(w, axis);
        if (!w.stands_alone()) return;
        points = quantiles(w, axis, w.rows);
    }
    // A reducer's modes lie across its axes, and undoing them one axis at a time hinders the flow.
    if (w.dimensions > Axes::most_shaped || (!w.on_columns && w.dimensions > 1)) return;
    for (double &u : points) u = compress_tails(u, w.knee[axis]).value;
    w.variance = variance_of(points);
    if (!(w.variance > 1e-12 && w.variance < 1e12)) return;
    w.mixture.start(points, w.found.size, w.variance, w.mixtures.row(axis, Mixture::doubles));
}

void judge_mixture(AxesWork &w, int64_t axis) {
    const Span<double> parts = w.mixtures.row(axis, Mixture::doubles);
    const double gain = w.mixture.gain();
    // Modes that a category explains are the flow's to move, and would be cut apart by a mixture.
    if (w.stands_alone() ||
        (gain >= least_mixture_gain && (w.few_rows || gain > gain_by_tokens(w, axis))))
        w.axes.mixtures = w.mixtures.first(w.dimensions * Mixture::doubles);
    else
        std::fill(parts.begin(), parts.end(), 0.0);
}

Items begin_classes(AxesWork &w) {
    const Labels labels = w.sample->labels;
    std::sort(w.rows.begin(), w.rows.end(), [&](int32_t a, int32_t b) {
        return std::pair(labels[a], a) < std::pair(labels[b], b);
    });
    return {w.classes, w.sort_cost()};
}

void fit_class(AxesWork &w, int64_t label) {
    const auto from = [&](int64_t wanted) {
        return std::partition_point(w.rows.begin(), w.rows.end(),
                                    [&](int32_t row) { return w.sample->labels[row] < wanted; });
    };
    const Span<const int32_t> rows(from(label), from(label + 1) - from(label));
    if (rows.empty() || w.axes.mixtures.empty()) return;
    const Span<double> points = quantiles(w, 0, rows);
    for (double &u : points) u = compress_tails(u, w.knee[0]).value;
    w.mixture.start(points, w.found.size, w.variance, w.mixtures.row(label, Mixture::doubles));
}

const AxesStage *finish_classes(AxesWork &w) {
    w.axes.mixtures = w.mixtures.first(w.classes * Mixture::doubles);
    return nullptr;
}

constexpr AxesStage class_stage{begin_classes, fit_class, finish_classes};

const AxesStage *finish_shapes(AxesWork &w) {
    if (!w.stands_alone()) return joint_stage(w);
    return w.classes > 1 && !w.few_rows ? &class_stage : nullptr;
}

} // namespace

const AxesStage shape_stage{begin_shapes, fit_shape, finish_shapes, judge_mixture};

} // namespace evenly
