// The theorems, and gentle finetuning.
#include "risk/finetuning.hpp"
#include "risk/theorems.hpp"
#include "risk_checks.hpp"

using namespace evenly;

namespace {

Status check_distance(double distance, const char *name, Error *error) {
    return check_that(distance >= 0 && distance <= 2, distance, name, "an L1 distance, in [0, 2]",
                      error);
}

Status write_bound(Bound result, int32_t estimated, evenly_bound *bound, Error *error) {
    EVENLY_TRY(
        check_that(estimated == 0 || estimated == 1, estimated, "estimated", "0 or 1", error));
    if (estimated == 1) result.kind = EVENLY_RISK_ESTIMATE;
    return write_result(result, bound, "bound", error);
}

// Leaves `view` without data if there is no tensor.
Status read_like(const MatrixView &initial, const evenly_matrix *tensor, const char *name,
                 MatrixView &view, Error *error) {
    if (tensor == nullptr) return EVENLY_OK;
    EVENLY_TRY(check_points(tensor, name, error));
    view = *tensor;
    if (view.rows == initial.rows && view.columns == initial.columns) return EVENLY_OK;
    return fail(error, EVENLY_BAD_ARGUMENT,
                "%s is %lld by %lld but initial is %lld by %lld; give them one shape", name,
                lld(view.rows), lld(view.columns), lld(initial.rows), lld(initial.columns));
}

} // namespace

evenly_status evenly_shift_bound(double training_risk, double distance, int32_t estimated,
                                 evenly_bound *bound, evenly_error *error) {
    EVENLY_TRY(check_probability(training_risk, "training_risk", error));
    EVENLY_TRY(check_distance(distance, "distance", error));
    return write_bound(shift_bound(training_risk, distance), estimated, bound, error);
}

evenly_status evenly_rebalancing_bound(double weighted_risk, int64_t rows, double max_weight,
                                       double loss_lipschitz, double weight_lipschitz,
                                       double wasserstein, double reweighted_distance,
                                       double confidence, int32_t estimated, evenly_bound *bound,
                                       evenly_error *error) {
    EVENLY_TRY(check_magnitude(weighted_risk, "weighted_risk", error));
    EVENLY_TRY(check_count(rows, 1, EVENLY_MAX_ROWS, "rows", error));
    // The largest of weights that were scaled to mean 1 may round to just below it.
    EVENLY_TRY(check_that(max_weight > 0.999 && std::isfinite(max_weight), max_weight, "max_weight",
                          "finite and 1 or more, as the weights have mean 1", error));
    EVENLY_TRY(check_magnitude(loss_lipschitz, "loss_lipschitz", error));
    EVENLY_TRY(check_magnitude(weight_lipschitz, "weight_lipschitz", error));
    EVENLY_TRY(check_magnitude(wasserstein, "wasserstein", error));
    EVENLY_TRY(check_distance(reweighted_distance, "reweighted_distance", error));
    EVENLY_TRY(check_confidence(confidence, error));
    const RebalancingTerms terms{weighted_risk,    rows,        max_weight,          loss_lipschitz,
                                 weight_lipschitz, wasserstein, reweighted_distance, confidence};
    return write_bound(rebalancing_bound(terms), estimated, bound, error);
}

evenly_status evenly_validation_bound(double uniform_risk, int64_t rows, double kl,
                                      double tail_probability, int32_t estimated,
                                      evenly_bound *bound, evenly_error *error) {
    EVENLY_TRY(check_probability(uniform_risk, "the uniform risk", error));
    EVENLY_TRY(check_count(rows, 1, EVENLY_MAX_ROWS, "rows", error));
    EVENLY_TRY(check_magnitude(kl, "kl", error));
    EVENLY_TRY(check_probability(tail_probability, "tail_probability", error));
    return write_bound(validation_bound(uniform_risk, rows, kl, tail_probability), estimated, bound,
                       error);
}

evenly_status evenly_finetuning_bound(double empirical_risk, double kl, int32_t estimated,
                                      evenly_bound *bound, evenly_error *error) {
    EVENLY_TRY(check_probability(empirical_risk, "empirical_risk", error));
    EVENLY_TRY(check_magnitude(kl, "kl", error));
    return write_bound(finetuning_bound(empirical_risk, kl), estimated, bound, error);
}

evenly_status evenly_movement_add(const evenly_matrix *initial, const evenly_matrix *current,
                                  const evenly_matrix *precision,
                                  const evenly_matrix *posterior_precision,
                                  evenly_movement *movement, evenly_error *error) {
    EVENLY_TRY(check_points(initial, "initial", error));
    EVENLY_REQUIRE(current);
    EVENLY_REQUIRE(movement);
    TensorPair tensors;
    tensors.initial = *initial;
    EVENLY_TRY(read_like(*initial, current, "current", tensors.current, error));
    EVENLY_TRY(read_like(*initial, precision, "precision", tensors.precision, error));
    EVENLY_TRY(read_like(*initial, posterior_precision, "posterior_precision",
                         tensors.posterior_precision, error));
    Movement totals{};
    EVENLY_TRY(read_options(movement, totals, "movement", error));
    EVENLY_TRY(add_movement(tensors, totals, error));
    return write_result(totals, movement, "movement", error);
}

evenly_status evenly_choose_checkpoint(const double *distances, const double *risks, int64_t count,
                                       double max_risk, int64_t *checkpoint, evenly_error *error) {
    EVENLY_TRY(check_not_empty(count, "checkpoints", error));
    EVENLY_REQUIRE(distances);
    EVENLY_REQUIRE(risks);
    EVENLY_REQUIRE(checkpoint);
    EVENLY_TRY(check_that(!std::isnan(max_risk), max_risk, "max_risk", "a number", error));
    return choose_checkpoint({distances, count}, {risks, count}, max_risk, *checkpoint, error);
}
