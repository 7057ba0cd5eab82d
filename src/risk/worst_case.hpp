// The DD risk of any loss: the largest mean over every reweighting of the rows within KL gamma.
#pragma once

#include "risk/losses.hpp"

namespace evenly {

struct WorstCase {
    double risk = 0;
    bool saturated = false; // all of its mass is on the rows with the highest loss
};

// `probabilities` is empty, or gets the worst distribution.
WorstCase find_worst_case(const Losses &losses, double gamma, Span<double> probabilities);

} // namespace evenly
