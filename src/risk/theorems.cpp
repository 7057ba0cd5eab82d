#include "risk/theorems.hpp"

#include <algorithm>
#include <cmath>

namespace evenly {
namespace {

Bound add_up(double risk, double transport, double sampling, double distance, double confidence) {
    Bound bound{};
    bound.kind = EVENLY_RISK_BOUND;
    bound.covers = EVENLY_RISK_COVERS_UNIFORM;
    bound.risk_term = risk;
    bound.transport_term = transport;
    bound.sampling_term = sampling;
    bound.distance_term = distance;
    bound.value = risk + transport + sampling + distance;
    bound.confidence = confidence;
    if (!(bound.value < 1) || confidence == 0) bound.cautions = EVENLY_RISK_VACUOUS;
    return bound;
}

} // namespace

Bound shift_bound(double training_risk, double distance) {
    return add_up(training_risk, 0, 0, distance, 1);
}

Bound rebalancing_bound(const RebalancingTerms &terms) {
    const double lipschitz = terms.max_weight * terms.loss_lipschitz + terms.weight_lipschitz;
    const double sampling =
        2 * terms.max_weight * std::sqrt(-2 * std::log1p(-terms.confidence) / terms.rows);
    return add_up(terms.weighted_risk, lipschitz * terms.wasserstein, sampling,
                  terms.reweighted_distance, terms.confidence);
}

Bound validation_bound(double uniform_risk, int64_t rows, double kl, double tail_probability) {
    const double t = std::log(rows) - kl;
    const double epsilon = std::sqrt(std::exp(-t / 4) + 2 * std::sqrt(tail_probability));
    const double radius =
        epsilon < 1 ? 2 * std::sqrt(uniform_risk) * epsilon / (1 - epsilon) : HUGE_VAL;
    return add_up(uniform_risk, 0, radius, 0, std::max(0.0, 1 - 2 * epsilon));
}

Bound finetuning_bound(double empirical_risk, double kl) {
    Bound bound = add_up(empirical_risk, 0, 0, 2 * std::min(2.0, std::sqrt(2 * kl)), 1);
    bound.cautions |= EVENLY_RISK_CHANCE_FLOOR;
    return bound;
}

} // namespace evenly
