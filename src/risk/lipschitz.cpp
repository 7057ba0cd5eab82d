// By the chain rule, the gradient of a weight is that of its log-density times the calibration's
// slope there.
#include <algorithm>
#include <cmath>

#include "risk/estimators.hpp"

namespace evenly {
namespace {

// By central differences, which suit any rule of tempering, capping and folding back.
double weight_slope(const Calibration &calibration, double log_density, int32_t label) {
    constexpr double step = 1e-5;
    return (calibration.weight(log_density + step, label) -
            calibration.weight(log_density - step, label)) /
           (2 * step);
}

} // namespace

LipschitzEstimator LipschitzEstimator::layout(Arena &arena, const Model &model, Memory scratch) {
    const int64_t dimensions = describe(model).dimensions;
    LipschitzEstimator estimator;
    estimator.model_ = &model;
    estimator.calibration_ = calibration_of(model);
    estimator.scratch_ = scratch;
    estimator.gradient_ = arena.take<double>(dimensions);
    estimator.class_gradient_ = arena.take<double>(dimensions);
    return estimator;
}

Status LipschitzEstimator::estimate(const MatrixView &points, Labels labels,
                                    evenly_estimate &result, Error *error) {
    result.kind = EVENLY_RISK_LOWER_ESTIMATE;
    result.rows = points.rows;
    result.value = 0;
    for (int64_t row = 0; row < points.rows; ++row) {
        EVENLY_TRY(points.check_row(row, error));
        const int32_t label = labels.empty() ? 0 : labels[row];
        if (!labels.empty() && (label < 0 || label >= calibration_->classes ||
                                std::isinf(log_class_share(*model_, label))))
            return fail_at(error, EVENLY_UNKNOWN_LABEL, row, -1,
                           "row %lld has label %lld, which had no rows in fitting; leave it out",
                           lld(row), lld(label));
        double norm = 0;
        EVENLY_TRY(steepness(points.slice(row, 1), label, norm, error));
        result.value = std::max(result.value, norm);
    }
    return EVENLY_OK;
}

Status LipschitzEstimator::steepness(const MatrixView &point, int32_t label, double &norm,
                                     Error *error) {
    const bool labelled = calibration_->classes > 0;
    double log_density = 0;
    EVENLY_TRY(forward(*model_, point, {&label, labelled ? 1 : 0}, scratch_, {}, {&log_density, 1},
                       gradient_, error));
    if (labelled && calibration_->label_rule == EVENLY_LABELS_RATIO)
        EVENLY_TRY(divide_by_marginal(point, log_density, error));
    double length = 0;
    for (const double slope : gradient_) length = std::hypot(length, slope);
    norm = length * std::fabs(weight_slope(*calibration_, log_density, label));
    return EVENLY_OK;
}

// The gradient of log p(x) is the mean, under p(y|x), of the gradients of log p(x|y).
Status LipschitzEstimator::divide_by_marginal(const MatrixView &point, double &log_density,
                                              Error *error) {
    double marginal = 0;
    RowResults results;
    results.marginal = {&marginal, 1};
    EVENLY_TRY(evaluate_coordinates(*model_, point, {}, Parallel(), scratch_, results, error));
    log_density -= marginal;
    for (int32_t label = 0; label < calibration_->classes; ++label) {
        const double log_share = log_class_share(*model_, label);
        if (std::isinf(log_share)) continue;
        double conditional = 0;
        EVENLY_TRY(forward(*model_, point, {&label, 1}, scratch_, {}, {&conditional, 1},
                           class_gradient_, error));
        const double posterior = std::exp(log_share + conditional - marginal);
        for (int64_t axis = 0; axis < gradient_.size; ++axis)
            gradient_[axis] -= posterior * class_gradient_[axis];
    }
    return EVENLY_OK;
}

} // namespace evenly
