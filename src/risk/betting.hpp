// A finite-sample upper confidence limit on the reweighted risk. Losses lie in [0, 1], and
// `max_weight` is the largest weight that any row could have had.
#pragma once

#include "risk/losses.hpp"

namespace evenly {

double upper_limit(const Losses &losses, double max_weight, double confidence);

// How many rows like these bring the limit within `width` of the estimate; infinity if more than
// EVENLY_MAX_ROWS.
double rows_needed(const Losses &losses, double max_weight, double confidence, double width);

} // namespace evenly
