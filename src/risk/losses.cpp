#include "risk/losses.hpp"

#include <algorithm>
#include <cmath>

namespace evenly {
namespace {

constexpr double largest_loss = 1e290; // EVENLY_MAX_ROWS of these still have a finite sum

Status find_heaviest(Losses &losses, Error *error) {
    if (losses.weights.empty()) return EVENLY_OK;
    losses.heaviest = 0;
    for (int64_t row = 0; row < losses.count(); ++row) {
        const double weight = losses.weights[row];
        EVENLY_TRY(check_weight(weight, row, error));
        if (weight > losses.heaviest) {
            losses.heaviest = weight;
            losses.heaviest_rows = 0;
        }
        losses.heaviest_rows += weight == losses.heaviest;
    }
    if (losses.heaviest > 0) return EVENLY_OK;
    return fail(error, EVENLY_BAD_DATA, "all weights are zero; give some row a positive weight");
}

Status find_extremes(Losses &losses, Error *error) {
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    double runner_up = -HUGE_VAL;
    for (int64_t row = 0; row < losses.count(); ++row) {
        const double loss = losses.values[row];
        if (!(std::fabs(loss) <= largest_loss))
            return fail_at(error, EVENLY_BAD_DATA, row, -1,
                           "the loss of row %lld is %s; drop the row or clip its loss", lld(row),
                           std::isnan(loss) ? "NaN" : "infinite or beyond 1e290");
        if (losses.mass(row) == 0) continue;
        if (loss != highest) runner_up = std::max(runner_up, std::min(loss, highest));
        lowest = std::min(lowest, loss);
        highest = std::max(highest, loss);
    }
    losses.lowest = lowest;
    losses.highest = highest;
    losses.runner_up = runner_up;
    return EVENLY_OK;
}

void find_mean(Losses &losses) {
    double total = 0;
    double squares = 0;
    double at_highest = 0;
    double above_lowest = 0;
    for (int64_t row = 0; row < losses.count(); ++row) {
        const double mass = losses.mass(row);
        total += mass;
        squares += mass * mass;
        at_highest += losses.values[row] == losses.highest ? mass : 0;
        above_lowest += mass * (losses.values[row] - losses.lowest);
    }
    losses.total_mass = total;
    losses.mass_at_highest = at_highest;
    losses.effective_rows = total * total / squares;
    losses.mean = std::min(losses.lowest + above_lowest / total, losses.highest);
}

void find_deviation(Losses &losses) {
    if (losses.range() == 0) return;
    double squares = 0;
    for (int64_t row = 0; row < losses.count(); ++row) {
        const double mass = losses.mass(row);
        const double offset = (losses.values[row] - losses.mean) / losses.range();
        if (mass > 0) squares += mass * offset * offset;
    }
    losses.deviation = std::sqrt(squares / losses.total_mass);
}

} // namespace

Status check_weight(double weight, int64_t row, Error *error) {
    if (weight >= 0 && std::isfinite(weight)) return EVENLY_OK;
    return fail_at(error, EVENLY_BAD_DATA, row, -1,
                   "the weight of row %lld is %s; weights must be finite and 0 or more", lld(row),
                   std::isnan(weight) ? "NaN" : (weight < 0 ? "negative" : "infinite"));
}

Status Losses::read(Span<const double> values, Span<const double> weights, Losses &losses,
                    Error *error) {
    losses = Losses{};
    losses.values = values;
    losses.weights = weights;
    EVENLY_TRY(find_heaviest(losses, error));
    EVENLY_TRY(find_extremes(losses, error));
    find_mean(losses);
    find_deviation(losses);
    return EVENLY_OK;
}

} // namespace evenly
