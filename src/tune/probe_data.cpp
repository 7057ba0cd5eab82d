#include "tune/probe_data.hpp"

#include <algorithm>
#include <cmath>

#include "weights/selection.hpp"

namespace evenly {
namespace {

constexpr int64_t step_products = int64_t{1} << 26;
constexpr double widest_feature = 1e18; // squares of it still fit a float

struct Range {
    double low, high;
};

// From the 1st to the 99th percentile, or all of the values where those two are equal. It reorders
// the values.
Range bulk(Span<double> values) {
    const int64_t tail = values.size / 100;
    std::nth_element(values.begin(), values.begin() + tail, values.end());
    const double low = values[tail];
    std::nth_element(values.begin(), values.end() - 1 - tail, values.end());
    const double high = values[values.size - 1 - tail];
    if (low < high) return {low, high};
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    return {*least, *most};
}

// The refusal of a validation row must not read as if it were about a training row.
Status check_validation_row(const MatrixView &rows, int64_t row, Error *error) {
    Error found;
    if (rows.check_row(row, &found) == EVENLY_OK) return EVENLY_OK;
    return fail_at(error, found.status, found.row, found.column, "in the validation data, %s",
                   found.message);
}

} // namespace

ProbeData::ProbeData(Arena &arena, const TuneProblem &problem, int64_t components) {
    const int64_t dimensions = components + LevelCoder::dimensions(problem.training.rows);
    const int64_t training = problem.training.rows.rows, validation = problem.validation.rows.rows;
    const int64_t picked = std::min(training, problem.options.probe_rows);
    const int64_t rows = picked + validation;
    const bool has_targets = problem.has_targets();
    ranges_ = arena.take<int32_t>(has_targets ? training + validation : 0);
    class_rows_ = arena.take<int64_t>(problem.classes);
    picked_ = arena.take<int64_t>(picked);
    stands_for_ = arena.take<double>(picked);
    weights_ = arena.take<float>(picked);
    features_ = {arena.take_aligned<float>(times(rows, dimensions + 1)), rows, dimensions + 1};
    labels_ = arena.take<int32_t>(has_targets ? 0 : rows);
    targets_ = arena.take<float>(has_targets ? rows : 0);
    penalties_ = arena.take<double>(dimensions + 1);
    levels_ = LevelCoder::layout(arena, problem.training.rows);
    row_ = arena.take<double>(problem.training.rows.columns);
    coordinates_ = arena.take<double>(components);
    column_ = arena.take<double>(picked);
}

void ProbeData::sample(const TuneProblem &problem, Span<double> values, Span<double> work) {
    training_classes_ = problem.training.labels;
    validation_classes_ = problem.validation.labels;
    if (problem.has_targets()) cut_targets(problem, work);
    draw(problem.fit_options.seed, values, work);
    gather_answers(problem);
    if (problem.training.rows.schema.is_plain()) return;
    for (const int64_t row : picked_) {
        problem.training.rows.read(row, row_);
        levels_.count(row_);
    }
}

void ProbeData::cut_targets(const TuneProblem &problem, Span<double> work) {
    const Span<const double> training = problem.training.targets;
    std::copy(training.begin(), training.end(), work.begin());
    const auto [low, high] = bulk(work);
    target_center_ = low / 2 + high / 2;
    if (high / 4 > low / 4) target_scale_ = high / 4 - low / 4; // the bulk then spans -2 to 2

    constexpr double ranges = TuneProblem::target_ranges;
    int64_t next = 0;
    for (const Span<const double> targets : {training, problem.validation.targets})
        for (const double target : targets) {
            const double along = (target - target_center_) / target_scale_ / 4 + 0.5;
            ranges_[next++] = static_cast<int32_t>(std::clamp(along * ranges, 0.0, ranges - 1));
        }
    training_classes_ = ranges_.first(training.size);
    validation_classes_ = ranges_.slice(training.size, problem.validation.targets.size);
}

// Classes share the sample equally as far as their rows reach, so a rare class is kept whole.
void ProbeData::draw(uint64_t seed, Span<double> values, Span<double> work) {
    std::fill(class_rows_.begin(), class_rows_.end(), 0);
    for (const int32_t label : training_classes_) ++class_rows_[label];
    for (int64_t i = 0; i < values.size; ++i)
        values[i] = -std::log(static_cast<double>(class_rows_[training_classes_[i]]));
    to_inclusion_probabilities(values, picked_.size, work);
    draw_without_replacement(values, Random(seed), picked_);
    for (int64_t i = 0; i < picked_.size; ++i) stands_for_[i] = 1 / values[picked_[i]];
}

void ProbeData::gather_answers(const TuneProblem &problem) {
    for (int64_t i = 0; i < features_.rows; ++i) {
        const bool trains = i < picked_.size;
        const TuneRows &source = trains ? problem.training : problem.validation;
        const int64_t row = trains ? picked_[i] : i - picked_.size;
        if (problem.has_targets())
            targets_[i] = static_cast<float>(
                std::clamp((source.targets[row] - target_center_) / target_scale_, -1e9, 1e9));
        else
            labels_[i] = source.labels[row];
    }
}

Status ProbeData::project(const TuneProblem &problem, const Components &pca, bool &done,
                          Error *error) {
    const int64_t row_products = (problem.training.rows.columns + 256) * features_.columns;
    const int64_t end =
        std::min(features_.rows, projected_ + divide_up(step_products, row_products));
    for (; projected_ < end; ++projected_) {
        const bool trains = projected_ < picked_.size;
        const MatrixView &rows = trains ? problem.training.rows : problem.validation.rows;
        const int64_t row = trains ? picked_[projected_] : projected_ - picked_.size;
        if (!trains) EVENLY_TRY(check_validation_row(rows, row, error));
        rows.read(row, row_);
        pca.project(row_, coordinates_);
        for (int64_t j = 0; j < coordinates_.size; ++j)
            features_[projected_][j] =
                static_cast<float>(std::clamp(coordinates_[j], -widest_feature, widest_feature));
        const int64_t last = features_.columns - 1;
        levels_.encode(row_, std::clamp(pca.unit(), 1 / widest_feature, widest_feature),
                       features_[projected_].slice(coordinates_.size, last - coordinates_.size));
        features_[projected_][last] = 1;
    }
    done = projected_ == features_.rows;
    if (done) finish();
    return EVENLY_OK;
}

// Draws in a column's outliers, gives it mean 0 and variance 1, and returns the variance it had.
double ProbeData::standardize(int64_t column) {
    for (int64_t i = 0; i < picked_.size; ++i) column_[i] = features_[i][column];
    const Range range = bulk(column_);
    const double reach = 2 * (range.high - range.low);
    const auto clipped = [&](double v) {
        return std::clamp(v, range.low - reach, range.high + reach);
    };

    const auto rows = static_cast<double>(picked_.size);
    double mean = 0, variance = 0;
    for (const double value : column_) mean += clipped(value) / rows;
    for (const double value : column_)
        variance += (clipped(value) - mean) * (clipped(value) - mean) / rows;
    const double factor = reach > 0 ? 1 / std::sqrt(variance) : 0;
    for (int64_t i = 0; i < features_.rows; ++i)
        features_[i][column] = static_cast<float>((clipped(features_[i][column]) - mean) * factor);
    return reach > 0 ? variance : 0;
}

// Whitened features make the training quick. These penalties make its answer that of a unit ridge
// on the components as they were, scaled together to a mean variance of 1.
void ProbeData::finish() {
    const Span<double> variances = penalties_.first(penalties_.size - 1);
    double total = 0, varying = 0;
    for (int64_t j = 0; j < variances.size; ++j) {
        variances[j] = standardize(j);
        total += variances[j];
        varying += variances[j] > 0 ? 1 : 0;
    }
    const auto strongest = static_cast<double>(picked_.size); // more would only slow the training
    for (double &value : variances)
        value = value > 0 ? std::min(total / varying / value, strongest) : 1;
    penalties_[variances.size] = 0;
}

ProbeRows ProbeData::part(int64_t first, int64_t count) const {
    ProbeRows rows{features_.slice(first, count), {}, {}};
    if (labels_.empty())
        rows.targets = targets_.slice(first, count);
    else
        rows.labels = labels_.slice(first, count);
    return rows;
}

Span<const float> ProbeData::weigh_sample(Span<const double> weights) {
    const auto weight = [&](int64_t i) { return weights[picked_[i]] * stands_for_[i]; };
    const double mean = sum_of<double>(picked_.size, weight) / static_cast<double>(picked_.size);
    // The floor keeps the gradients clear of the denormal numbers.
    for (int64_t i = 0; i < picked_.size; ++i)
        weights_[i] = static_cast<float>(std::max(weight(i) / mean, 1e-12));
    return weights_;
}

} // namespace evenly
