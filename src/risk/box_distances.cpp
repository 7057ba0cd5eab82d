// For a density q of mass 1, the L1 distance from u is 2 E_u max(0, 1 - q / u). That counts the
// mass outside the box, and its terms are bounded, so the standard error is at most
// 1 / sqrt(samples) in any dimension.
#include <algorithm>
#include <cmath>

#include "risk/estimators.hpp"

namespace evenly {
namespace {

constexpr int64_t batch_rows = 256;

enum Stream : uint64_t { uniform_points, model_points, model_labels };

// The class in whose share of [0, 1) `position` falls.
int32_t class_at(const Model &model, int64_t classes, double position) {
    int32_t found = 0;
    for (int32_t label = 0; label < classes && position >= 0; ++label) {
        const double share = std::exp(log_class_share(model, label));
        if (share > 0) found = label;
        position -= share;
    }
    return found;
}

bool contains(const Box &box, Span<const double> point) {
    for (int64_t axis = 0; axis < box.dimensions(); ++axis)
        if (!box.spans(axis, point[axis])) return false;
    return true;
}

} // namespace

BoxEstimator BoxEstimator::layout(Arena &arena, const Model &model, Memory scratch) {
    BoxEstimator estimator;
    estimator.model_ = &model;
    estimator.calibration_ = calibration_of(model);
    estimator.scratch_ = scratch;
    estimator.points_ = arena.take<double>(batch_rows * describe(model).dimensions);
    estimator.labels_ = arena.take<int32_t>(batch_rows);
    estimator.marginal_ = arena.take<double>(batch_rows);
    estimator.conditional_ = arena.take<double>(batch_rows);
    estimator.reweighted_ = arena.take<double>(batch_rows);
    return estimator;
}

Status BoxEstimator::estimate(const Box &box, int64_t samples, int64_t validation_rows,
                              uint64_t seed, evenly_box_report &report, Error *error) {
    box_ = box;
    samples_ = samples;
    random_ = Random(seed);
    log_volume_ = 0;
    for (int64_t axis = 0; axis < box.dimensions(); ++axis) log_volume_ += std::log(box.side(axis));

    report.kind = EVENLY_RISK_ESTIMATE;
    report.tail_probability = NAN;
    double mean_weight = 0;
    EVENLY_TRY(visit_model(mean_weight, report.outside_mass, error));
    EVENLY_TRY(visit_box(mean_weight, report, error));
    if (validation_rows == 0) return EVENLY_OK;
    // KL + t / 2, where t = log(rows) - KL.
    return find_tail((report.kl + std::log(validation_rows)) / 2, report.tail_probability, error);
}

MatrixView BoxEstimator::batch(int64_t count) const {
    return evenly_matrix_f64(points_.data, count, box_.dimensions());
}

Status BoxEstimator::visit_model(double &mean_weight, double &outside_mass, Error *error) {
    const int64_t classes = calibration_->classes;
    const int64_t dimensions = box_.dimensions();
    double total_weight = 0;
    int64_t outside = 0;
    for (int64_t first = 0; first < samples_; first += batch_rows) {
        const int64_t count = std::min(batch_rows, samples_ - first);
        for (int64_t i = 0; i < count; ++i)
            labels_[i] =
                class_at(*model_, classes, random_.stream(model_labels).uniform(first + i));
        const Labels labels = labels_.first(classes > 0 ? count : 0);
        EVENLY_TRY(sample(*model_, labels, count, random_.stream(model_points).bits(first),
                          scratch_, points_.first(count * dimensions), error));
        RowResults results;
        results.weight_density = conditional_.first(count);
        EVENLY_TRY(evaluate_coordinates(*model_, batch(count), labels, Parallel(), scratch_,
                                        results, error));
        for (int64_t i = 0; i < count; ++i) {
            total_weight += calibration_->weight(conditional_[i], labels_[i]);
            outside += !contains(box_, points_.row(i, dimensions));
        }
    }
    mean_weight = total_weight / samples_;
    outside_mass = static_cast<double>(outside) / samples_;
    return EVENLY_OK;
}

Status BoxEstimator::visit_box(double mean_weight, evenly_box_report &report, Error *error) {
    double shortfall = 0;
    double reweighted_shortfall = 0;
    double log_ratios = 0;
    for (int64_t first = 0; first < samples_; first += batch_rows) {
        const int64_t count = std::min(batch_rows, samples_ - first);
        EVENLY_TRY(score_uniform(first, count, error));
        EVENLY_TRY(reweigh(count, error));
        for (int64_t i = 0; i < count; ++i) {
            const double log_ratio = marginal_[i] + log_volume_; // log(p / u)
            shortfall += std::max(0.0, -std::expm1(log_ratio));
            reweighted_shortfall += std::max(0.0, 1 - reweighted_[i] / mean_weight);
            log_ratios += log_ratio;
        }
    }
    report.distance = 2 * shortfall / samples_;
    report.reweighted_distance = 2 * reweighted_shortfall / samples_;
    report.kl = std::max(0.0, -log_ratios / samples_);
    return EVENLY_OK;
}

// The chance under u that log(u / p) is above the threshold.
Status BoxEstimator::find_tail(double threshold, double &probability, Error *error) {
    int64_t above = 0;
    for (int64_t first = 0; first < samples_; first += batch_rows) {
        const int64_t count = std::min(batch_rows, samples_ - first);
        EVENLY_TRY(score_uniform(first, count, error));
        for (const double marginal : marginal_.first(count))
            above += -(marginal + log_volume_) > threshold;
    }
    probability = static_cast<double>(above) / samples_;
    return EVENLY_OK;
}

// Draws a batch of uniform points, the same ones each time, and finds their marginal density.
Status BoxEstimator::score_uniform(int64_t first, int64_t count, Error *error) {
    const int64_t dimensions = box_.dimensions();
    const Random random = random_.stream(uniform_points);
    for (int64_t i = 0; i < count * dimensions; ++i) {
        const int64_t axis = i % dimensions;
        points_[i] = box_.lower[axis] + box_.side(axis) * random.uniform(first * dimensions + i);
    }
    RowResults results;
    results.marginal = marginal_.first(count);
    return evaluate_coordinates(*model_, batch(count), {}, Parallel(), scratch_, results, error);
}

Status BoxEstimator::reweigh(int64_t count, Error *error) {
    const auto add = [&](int64_t i, double log_joint, double weight) {
        reweighted_[i] += std::exp(log_joint + log_volume_ + std::log(weight));
    };
    std::fill(reweighted_.begin(), reweighted_.end(), 0);
    if (calibration_->classes == 0)
        for (int64_t i = 0; i < count; ++i)
            add(i, marginal_[i], calibration_->weight(marginal_[i], 0));

    const bool ratio_rule = calibration_->label_rule == EVENLY_LABELS_RATIO;
    for (int32_t label = 0; label < calibration_->classes; ++label) {
        const double log_share = log_class_share(*model_, label);
        if (std::isinf(log_share)) continue;
        std::fill(labels_.begin(), labels_.end(), label);
        RowResults results;
        results.log_density = conditional_.first(count);
        EVENLY_TRY(evaluate_coordinates(*model_, batch(count), labels_.first(count), Parallel(),
                                        scratch_, results, error));
        for (int64_t i = 0; i < count; ++i)
            add(i, log_share + conditional_[i],
                calibration_->weight(conditional_[i] - (ratio_rule ? marginal_[i] : 0), label));
    }
    return EVENLY_OK;
}

} // namespace evenly
