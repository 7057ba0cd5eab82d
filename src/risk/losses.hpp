// Held-out rows' losses and weights, checked and summed once.
#pragma once

#include "base/span.hpp"
#include "base/status.hpp"

namespace evenly {

[[nodiscard]] Status check_weight(double weight, int64_t row, Error *error);

// Rows of weight 0 take no part in any figure.
struct Losses {
    Span<const double> values;
    Span<const double> weights; // empty for equal weights

    double heaviest = 1;        // the largest weight
    int64_t heaviest_rows = 0;  // how many rows have it
    double lowest = 0;          // loss
    double highest = 0;         // loss
    double runner_up = 0;       // the largest loss below `highest`; minus infinity if there is none
    double total_mass = 0;      // the sum of mass()
    double mass_at_highest = 0; // the same, over the rows with the highest loss
    double mean = 0;            // weighted
    double deviation = 0;       // weighted, and in units of range()
    double effective_rows = 0;

    // Fails, naming the row, on a loss or weight that cannot be used.
    [[nodiscard]] static Status read(Span<const double> values, Span<const double> weights,
                                     Losses &losses, Error *error);

    int64_t count() const { return values.size; }
    double range() const { return highest - lowest; }
    bool in_unit_interval() const { return lowest >= 0 && highest <= 1; }
    // The weight over the largest, so that no sum overflows.
    double mass(int64_t row) const { return weights.empty() ? 1 : weights[row] / heaviest; }
};

} // namespace evenly
