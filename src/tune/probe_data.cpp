#include "tune/probe_data.hpp"

#include <algorithm>
#include <cmath>

namespace evenly {
namespace {

// The refusal of a validation row must not read as if it were about a training row.
Status check_validation_row(const MatrixView &rows, int64_t row, Error *error) {
    Error found;
    if (rows.check_row(row, &found) == EVENLY_OK) return EVENLY_OK;
    return fail_at(error, found.status, found.row, found.column, "in the validation data, %s",
                   found.message);
}

} // namespace

ProbeData::ProbeData(Arena &arena, const TuneProblem &problem, int64_t components)
    : features_(arena, problem.training.rows, problem.classes, components,
                problem.options.probe_rows) {
    const int64_t training = problem.training.rows.rows, validation = problem.validation.rows.rows;
    const int64_t picked = features_.sample().rows, columns = features_.sample().columns;
    const bool has_targets = problem.has_targets();
    ranges_ = arena.take<int32_t>(has_targets ? training + validation : 0);
    weights_ = arena.take<float>(picked);
    validation_ = {arena.take_aligned<float>(times(validation, columns)), validation, columns};
    labels_ = arena.take<int32_t>(has_targets ? 0 : picked + validation);
    targets_ = arena.take<float>(has_targets ? picked + validation : 0);
}

void ProbeData::sample(const TuneProblem &problem, Span<double> values, Span<double> work) {
    training_classes_ = problem.training.labels;
    validation_classes_ = problem.validation.labels;
    if (problem.has_targets()) cut_targets(problem, work);
    features_.draw(training_classes_, problem.fit_options.seed, values, work);
    gather_answers(problem);
}

void ProbeData::cut_targets(const TuneProblem &problem, Span<double> work) {
    const Span<const double> training = problem.training.targets;
    std::copy(training.begin(), training.end(), work.begin());
    const auto [low, high] = bulk_of(work);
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

void ProbeData::gather_answers(const TuneProblem &problem) {
    const Span<const int64_t> picked = features_.picked();
    for (int64_t i = 0; i < picked.size + validation_.rows; ++i) {
        const bool trains = i < picked.size;
        const TuneRows &source = trains ? problem.training : problem.validation;
        const int64_t row = trains ? picked[i] : i - picked.size;
        if (problem.has_targets())
            targets_[i] = static_cast<float>(
                std::clamp((source.targets[row] - target_center_) / target_scale_, -1e9, 1e9));
        else
            labels_[i] = source.labels[row];
    }
}

Status ProbeData::project(const TuneProblem &problem, const Components &pca, bool &done,
                          Error *error) {
    done = false;
    if (projected_ < 0) {
        if (features_.project(pca)) projected_ = 0;
        return EVENLY_OK;
    }
    const int64_t end = std::min(validation_.rows, projected_ + features_.step_rows());
    for (; projected_ < end; ++projected_) {
        EVENLY_TRY(check_validation_row(problem.validation.rows, projected_, error));
        features_.encode(problem.validation.rows, projected_, pca, validation_[projected_]);
    }
    done = projected_ == validation_.rows;
    return EVENLY_OK;
}

ProbeRows ProbeData::answered(Dense<const float> features, int64_t first) const {
    ProbeRows rows{features, {}, {}};
    if (labels_.empty())
        rows.targets = targets_.slice(first, features.rows);
    else
        rows.labels = labels_.slice(first, features.rows);
    return rows;
}

Span<const float> ProbeData::weigh_sample(Span<const double> weights) {
    const auto weight = [&](int64_t i) {
        return weights[features_.picked()[i]] * features_.stands_for()[i];
    };
    const double mean = sum_of<double>(weights_.size, weight) / static_cast<double>(weights_.size);
    // The floor keeps the gradients clear of the denormal numbers.
    for (int64_t i = 0; i < weights_.size; ++i)
        weights_[i] = static_cast<float>(std::max(weight(i) / mean, 1e-12));
    return weights_;
}

} // namespace evenly
