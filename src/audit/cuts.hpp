// Round thresholds between a column's values.
#pragma once

#include "base/span.hpp"

namespace evenly {

struct Cut {
    double value = 0;
    float cost = 0;          // the evidence that it must earn: less the rounder it is
    bool ties_above = false; // whether a value equal to it lies above it

    bool is_below(double other) const { return ties_above ? other >= value : other > value; }
};

enum class Scale { numbers, singles, times }; // singles are numbers that were float32

// Writes ascending cuts that part the sorted values about evenly, but more finely in the tails, and
// returns how many. Few distinct values are all parted. `scratch` is as long as `cuts`.
int64_t find_cuts(Span<const double> sorted, Scale scale, Span<Cut> cuts, Span<double> scratch);

} // namespace evenly
