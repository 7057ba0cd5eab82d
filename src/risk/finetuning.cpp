#include "risk/finetuning.hpp"

#include <algorithm>
#include <cmath>

namespace evenly {
namespace {

struct Sums {
    double squares = 0;
    double weighted_squares = 0;
    double variance_mismatch = 0; // sum of r - 1 - log r, with r the ratio of the variances
};

Status refuse(int64_t row, int64_t column, const char *fault, Error *error) {
    return fail_at(error, EVENLY_BAD_DATA, row, column,
                   "at row %lld, column %lld of the tensor, %s", lld(row), lld(column), fault);
}

Status add_entry(const TensorPair &tensors, int64_t row, int64_t column, Sums &sums, Error *error) {
    const double step = tensors.current(row, column) - tensors.initial(row, column);
    if (!std::isfinite(step))
        return refuse(row, column, "a parameter is NaN or infinite; leave this checkpoint out",
                      error);
    const double precision = tensors.precision.data != nullptr ? tensors.precision(row, column) : 1;
    if (!(precision >= 0 && std::isfinite(precision)))
        return refuse(row, column, "the precision must be finite and 0 or more", error);
    sums.squares += step * step;
    sums.weighted_squares += precision * step * step;
    if (tensors.posterior_precision.data == nullptr) return EVENLY_OK;

    const double ratio = precision / tensors.posterior_precision(row, column);
    if (!(ratio > 0 && std::isfinite(ratio)))
        return refuse(row, column,
                      "both precisions must be positive and finite; add a small constant to each",
                      error);
    sums.variance_mismatch += ratio - 1 - std::log(ratio);
    return EVENLY_OK;
}

} // namespace

Status add_movement(const TensorPair &tensors, Movement &movement, Error *error) {
    Sums sums;
    for (int64_t row = 0; row < tensors.initial.rows; ++row)
        for (int64_t column = 0; column < tensors.initial.columns; ++column)
            EVENLY_TRY(add_entry(tensors, row, column, sums, error));
    movement.tensors += 1;
    movement.parameters += tensors.initial.rows * tensors.initial.columns;
    movement.distance = std::hypot(movement.distance, std::sqrt(sums.squares));
    movement.fisher_distance =
        std::hypot(movement.fisher_distance, std::sqrt(sums.weighted_squares));
    movement.kl += (sums.weighted_squares + sums.variance_mismatch) / 2;
    return EVENLY_OK;
}

Status choose_checkpoint(Span<const double> distances, Span<const double> risks, double max_risk,
                         int64_t &checkpoint, Error *error) {
    checkpoint = -1;
    for (int64_t i = 0; i < distances.size; ++i) {
        if (!(distances[i] >= 0) || std::isnan(risks[i]))
            return fail_at(error, EVENLY_BAD_DATA, i, -1,
                           "checkpoint %lld has a NaN or a negative distance; leave it out",
                           lld(i));
        if (risks[i] <= max_risk && (checkpoint < 0 || distances[i] < distances[checkpoint]))
            checkpoint = i;
    }
    if (checkpoint >= 0) return EVENLY_OK;
    return fail(error, EVENLY_BAD_DATA,
                "no checkpoint has a risk of %g or less, and the lowest is %g; raise max_risk or "
                "train for longer",
                max_risk, *std::min_element(risks.begin(), risks.end()));
}

} // namespace evenly
