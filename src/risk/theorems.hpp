// The paper's generalisation bounds, term by term. Each function is its namesake in evenly/risk.h.
#pragma once

#include <cstdint>

#include "evenly/risk.h"

namespace evenly {

using Bound = evenly_bound;

struct RebalancingTerms {
    double weighted_risk;
    int64_t rows;
    double max_weight;     // beta
    double loss_lipschitz; // lambda mu
    double weight_lipschitz;
    double wasserstein;
    double reweighted_distance;
    double confidence; // 1 - delta
};

Bound shift_bound(double training_risk, double distance);
Bound rebalancing_bound(const RebalancingTerms &terms);
Bound validation_bound(double uniform_risk, int64_t rows, double kl, double tail_probability);
Bound finetuning_bound(double empirical_risk, double kl);

} // namespace evenly
