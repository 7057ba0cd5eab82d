#include "prepare/axes_fitter.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "base/dense.hpp"
#include "evenly/fit.h"
#include "prepare/column_stats.hpp"

namespace evenly {
namespace {

constexpr int64_t least_flow_rows = 60;
constexpr int64_t wide_probe_rows =
    4096;                             // past Axes::most_shaped columns, statistics use this many
constexpr int64_t most_ranked = 2048; // columns; the rank of more is not checked
constexpr int64_t quantile_count = 512;
constexpr double least_mixture_gain = 0.1; // nats a row; the flow itself makes up for less

int64_t probe_count(int64_t rows, int64_t dimensions) {
    return dimensions <= Axes::most_shaped ? rows : std::min(rows, wide_probe_rows);
}

} // namespace

AxesFitter AxesFitter::layout(Arena &lasting, Arena &work, int64_t rows, int64_t dimensions,
                              int64_t classes) {
    const int64_t shaped = std::min(dimensions, Axes::most_shaped);
    AxesFitter f;
    f.classes_ = classes;
    f.column_ = lasting.take<int32_t>(dimensions);
    for (Span<double> *array : {&f.center_, &f.factor_, &f.knee_, &f.step_})
        *array = lasting.take<double>(dimensions);
    f.mixtures_ = lasting.take<double>(std::max(shaped, classes) * Mixture::doubles);
    f.whitening_ = lasting.take<double>(Axes::whitening_size(shaped));
    f.fence_ = work.take<double>(dimensions);
    f.point_ = work.take<double>(dimensions);
    f.values_ = work.take<double>(rows);
    f.scratch_ = work.take<double>(rows);
    f.is_outlier_ = work.take<uint8_t>(rows);
    f.gram_ = Gram::layout(work, std::min(dimensions, most_ranked));
    return f;
}

void AxesFitter::start_on_columns(Sample &sample, Span<uint8_t> column_use,
                                  Span<double> column_steps, const Settings &settings) {
    source_ = sample.source;
    on_columns_ = true;
    column_use_ = column_use;
    column_steps_ = column_steps;
    int64_t dimensions = 0;
    for (int32_t column = 0; column < column_use.size; ++column)
        if (column_use[column] == EVENLY_COLUMN_USED) column_[dimensions++] = column;
    begin(sample, dimensions, settings);
}

void AxesFitter::start_on_coordinates(Sample &sample, const MatrixView &coordinates,
                                      const Settings &settings) {
    source_ = coordinates;
    for (int32_t axis = 0; axis < coordinates.columns; ++axis) column_[axis] = axis;
    begin(sample, coordinates.columns, settings);
}

void AxesFitter::begin(Sample &sample, int64_t dimensions, const Settings &settings) {
    sample_ = &sample;
    settings_ = settings;
    dimensions_ = dimensions;
    std::fill(is_outlier_.begin(), is_outlier_.end(), 0);
    enter(dimensions > 0 ? Stage::scales : Stage::done);
}

void AxesFitter::enter(Stage stage) {
    stage_ = stage;
    position_ = 0;
    rows_ = sample_->list(EVENLY_ROW_TRAINING, -1, sample_->order);
    if (stage == Stage::products || stage == Stage::whitening) gram_.start(dimensions_);
    if (stage == Stage::classes)
        std::sort(rows_.begin(), rows_.end(), [this](int32_t a, int32_t b) {
            return std::pair(sample_->labels[a], a) < std::pair(sample_->labels[b], b);
        });
    if (stage == Stage::done) log_jacobian_ = axes_.constant_log_jacobian();
}

// ---- Reading the sample ----

// Kept where sums and differences cannot overflow, and sortable even if the host has since written
// NaN.
double AxesFitter::value(int64_t row, int64_t axis) const {
    const double x = source_(on_columns_ ? sample_->rows[row] : row, column_[axis]);
    return x < 1e300 ? std::max(x, -1e300) : 1e300;
}

double AxesFitter::noisy(int64_t row, int64_t axis, const Random &noise) const {
    if (step_[axis] == 0) return value(row, axis);
    return value(row, axis) + step_[axis] * (noise.uniform(row * dimensions_ + axis) - 0.5);
}

Span<double> AxesFitter::scaled_row(int64_t row) const {
    for (int64_t axis = 0; axis < dimensions_; ++axis)
        point_[axis] =
            std::clamp((value(row, axis) - center_[axis]) * factor_[axis], -1e100, 1e100);
    return point_.first(dimensions_);
}

// Evenly spaced quantiles of an axis, dequantised and scaled.
Span<double> AxesFitter::quantiles(int64_t axis, Span<const int32_t> rows) const {
    const Span<double> values = values_.first(probe_count(rows.size, dimensions_));
    for (int64_t i = 0; i < values.size; ++i) {
        const double x =
            noisy(rows[spread_index(i, values.size, rows.size)], axis, settings_.random);
        values[i] = std::clamp((x - center_[axis]) * factor_[axis], -1e100, 1e100);
    }
    std::sort(values.begin(), values.end());
    const Span<double> points = scratch_.first(std::min(values.size, quantile_count));
    for (int64_t i = 0; i < points.size; ++i)
        points[i] = values[(2 * i + 1) * values.size / (2 * points.size)];
    return points;
}

double AxesFitter::fill(const void *context, int64_t row, const Random &noise, Span<double> scratch,
                        Span<float> out) {
    const auto &self = *static_cast<const AxesFitter *>(context);
    for (int64_t axis = 0; axis < out.size; ++axis) scratch[axis] = self.noisy(row, axis, noise);
    const Labels labels = self.sample_->labels;
    const double log_jacobian = self.axes_.to_flow(labels.empty() ? 0 : labels[row], scratch);
    for (int64_t axis = 0; axis < out.size; ++axis) out[axis] = static_cast<float>(scratch[axis]);
    return log_jacobian + self.log_jacobian_;
}

// ---- The stages: each goes through axes, classes or rows ----

void AxesFitter::step(int64_t budget) {
    const int64_t size = stage_size();
    const int64_t end = std::min(size, position_ + std::max<int64_t>(1, budget / item_cost()));
    for (; position_ < end; ++position_) do_item(position_);
    if (position_ == size) finish_stage();
}

int64_t AxesFitter::stage_size() const {
    if (stage_ == Stage::scales || stage_ == Stage::rank || stage_ == Stage::shapes)
        return dimensions_;
    if (stage_ == Stage::classes) return classes_;
    return stage_ == Stage::products ? probe_count(rows_.size, dimensions_) : rows_.size;
}

// Roughly, in rows of training.
int64_t AxesFitter::item_cost() const {
    if (stage_ == Stage::scales || stage_ == Stage::shapes || stage_ == Stage::classes)
        return 500 + probe_count(rows_.size, dimensions_) / 20;
    if (stage_ == Stage::products || stage_ == Stage::rank)
        return 1 + dimensions_ * dimensions_ / 10000;
    return 1;
}

void AxesFitter::do_item(int64_t item) {
    switch (stage_) {
    case Stage::scales:
        return fit_scale(item);
    case Stage::outliers:
        for (int64_t axis = 0; axis < dimensions_; ++axis)
            if (std::fabs(value(rows_[item], axis) - center_[axis]) > fence_[axis])
                is_outlier_[rows_[item]] = 1;
        return;
    case Stage::products: {
        // Any row weights keep a linear relation; these stop one far row from faking one.
        const Span<double> row = scaled_row(rows_[spread_index(item, stage_size(), rows_.size)]);
        return gram_.add(row, 1 / (1 + dot(row, row) / static_cast<double>(4 * row.size)));
    }
    case Stage::rank:
        return check_rank(item);
    case Stage::shapes:
        return fit_shape(item);
    case Stage::classes:
        return fit_class(static_cast<int32_t>(item));
    case Stage::norm: {
        Span<double> row = scaled_row(rows_[item]);
        pooled_ = std::max(pooled_, dot(row, row));
        return;
    }
    default:
        for (int64_t axis = 0; axis < dimensions_; ++axis)
            point_[axis] = noisy(rows_[item], axis, settings_.random);
        axes_.to_flow(0, point_);
        return gram_.add(point_, 1);
    }
}

void AxesFitter::finish_stage() {
    switch (stage_) {
    case Stage::scales:
        return enter(Stage::outliers);
    case Stage::outliers:
        sample_->mark_outliers(is_outlier_);
        // With few rows to spare, columns seem dependent by chance.
        if (on_columns_ && dimensions_ <= most_ranked && rows_.size >= dimensions_ + 10)
            return enter(Stage::products);
        return split();
    case Stage::products:
        return enter(Stage::rank);
    case Stage::rank:
        drop_dependent();
        return split();
    case Stage::shapes:
        if (dimensions_ == 1)
            return enter(classes_ > 1 && !few_rows_ ? Stage::classes : Stage::done);
        if (settings_.scaling == EVENLY_SCALE_MAX_NORM) {
            const double shared = *std::min_element(factor_.data, factor_.data + dimensions_);
            std::fill_n(factor_.data, dimensions_, shared);
            pooled_ = 0;
            return enter(Stage::norm);
        }
        return enter(settings_.scaling == EVENLY_SCALE_ROBUST && dimensions_ <= Axes::most_shaped
                         ? Stage::whitening
                         : Stage::done);
    case Stage::norm:
        if (pooled_ > 0)
            std::fill_n(factor_.data, dimensions_, factor_for(std::sqrt(pooled_) / factor_[0]));
        return enter(Stage::done);
    case Stage::whitening: {
        // Correlations from few rows a dimension are mostly noise, and are shrunk.
        const double ratio = static_cast<double>(dimensions_) / static_cast<double>(rows_.size);
        gram_.whiten(ratio > 0.05 ? std::max(0.0, 1 - ratio) : 1 - 1e-10, whitening_);
        axes_.whitening = whitening_.first(Axes::whitening_size(dimensions_));
        return enter(Stage::done);
    }
    default:
        axes_.mixtures = mixtures_.first(classes_ * Mixture::doubles);
        return enter(Stage::done);
    }
}

void AxesFitter::fit_scale(int64_t axis) {
    const Span<double> values = values_.first(probe_count(rows_.size, dimensions_));
    const auto row = [&](int64_t i) { return rows_[spread_index(i, values.size, rows_.size)]; };
    for (int64_t i = 0; i < values.size; ++i) values[i] = value(row(i), axis);
    std::sort(values.begin(), values.end());
    if (values[0] < values[values.size - 1])
        step_[axis] = dequantisation_step(values, scratch_);
    else // it varies only in rows that are not among these
        step_[axis] =
            on_columns_
                ? std::min(sample_->high[column_[axis]] - sample_->low[column_[axis]], 1e300)
                : 1;
    if (step_[axis] > 0) {
        for (int64_t i = 0; i < values.size; ++i) values[i] = noisy(row(i), axis, settings_.random);
        std::sort(values.begin(), values.end());
    }
    const RobustScale scale = robust_scale(values);
    center_[axis] = scale.center;
    factor_[axis] = factor_for(scale.spread);
    fence_[axis] = scale.fence;
}

// A column is dependent if the earlier ones give it to a ten-thousandth of its deviation, or to the
// rounding of its type.
void AxesFitter::check_rank(int64_t axis) {
    const double epsilon = source_.type == EVENLY_FLOAT32 ? FLT_EPSILON : DBL_EPSILON;
    const double rounding = 2 * epsilon * std::fabs(center_[axis]) * factor_[axis];
    if (!gram_.factor(axis, std::clamp(rounding * rounding, 1e-8, 1e-2)))
        column_use_[column_[axis]] = EVENLY_COLUMN_DEPENDENT;
}

void AxesFitter::drop_dependent() {
    int64_t kept = 0;
    for (int64_t axis = 0; axis < dimensions_; ++axis) {
        if (column_use_[column_[axis]] != EVENLY_COLUMN_USED) continue;
        for (const Span<double> array : {center_, factor_, step_}) array[kept] = array[axis];
        column_[kept++] = column_[axis];
    }
    dimensions_ = kept;
}

void AxesFitter::split() {
    const int64_t usable = sample_->count(EVENLY_ROW_TRAINING);
    few_rows_ = usable < least_flow_rows || usable <= dimensions_;
    if (!few_rows_) sample_->hold_out(settings_.held_out_fraction);
    for (int64_t axis = 0; on_columns_ && axis < dimensions_; ++axis)
        column_steps_[column_[axis]] = step_[axis];
    axes_ = {
        center_.first(dimensions_), factor_.first(dimensions_), knee_.first(dimensions_), {}, {}};
    std::fill(mixtures_.begin(), mixtures_.end(), 0.0);
    enter(Stage::shapes);
}

bool AxesFitter::fit_flag(int64_t axis) {
    const double step = step_[axis] * factor_[axis];
    if (dimensions_ > Axes::most_shaped || !(step > 1e-6 && step < 1e6)) return false;
    const Span<double> values = values_.first(rows_.size);
    for (int64_t i = 0; i < values.size; ++i)
        values[i] = (value(rows_[i], axis) - center_[axis]) * factor_[axis];
    std::sort(values.begin(), values.end());
    if (!fit_levels(values, step, mixtures_.row(axis, Mixture::doubles))) return false;
    knee_[axis] = std::max(-values[0], values[values.size - 1]) + step;
    pooled_ = variance_of(values) + step * step / 12;
    axes_.mixtures = mixtures_.first(dimensions_ * Mixture::doubles);
    return true;
}

void AxesFitter::fit_shape(int64_t axis) {
    const bool robust = settings_.scaling == EVENLY_SCALE_ROBUST;
    if (robust && fit_flag(axis)) return;
    Span<double> points = quantiles(axis, rows_);
    knee_[axis] = !robust ? no_knee : few_rows_ ? 4 : choose_knee(points);
    if (!robust) {
        const Span<const double> values = values_.first(probe_count(rows_.size, dimensions_));
        double mean = 0;
        for (const double u : values) mean += u / static_cast<double>(values.size);
        center_[axis] += mean / factor_[axis];
        if (const double variance = variance_of(values); variance > 0)
            factor_[axis] = factor_for(std::sqrt(variance) / factor_[axis]);
        if (dimensions_ > 1) return;
        points = quantiles(axis, rows_);
    }
    // A reducer's modes lie across its axes, and undoing them one axis at a time hinders the flow.
    if (dimensions_ > Axes::most_shaped || (!on_columns_ && dimensions_ > 1)) return;
    for (double &u : points) u = tame(u, knee_[axis]).value;
    pooled_ = variance_of(points);
    if (!(pooled_ > 1e-12 && pooled_ < 1e12)) return;
    const Span<double> parts = mixtures_.row(axis, Mixture::doubles);
    if (fit_mixture(points, rows_.size, pooled_, parts) >= least_mixture_gain || dimensions_ == 1)
        axes_.mixtures = mixtures_.first(dimensions_ * Mixture::doubles);
    else
        std::fill(parts.begin(), parts.end(), 0.0);
}

// With one dimension there is no flow, and each class has a mixture of its own.
void AxesFitter::fit_class(int32_t label) {
    const auto from = [&](int32_t wanted) {
        return std::partition_point(rows_.begin(), rows_.end(),
                                    [&](int32_t row) { return sample_->labels[row] < wanted; });
    };
    const Span<const int32_t> rows(from(label), from(label + 1) - from(label));
    if (rows.empty() || axes_.mixtures.empty()) return;
    const Span<double> points = quantiles(0, rows);
    for (double &u : points) u = tame(u, knee_[0]).value;
    fit_mixture(points, rows.size, pooled_, mixtures_.row(label, Mixture::doubles));
}

} // namespace evenly
