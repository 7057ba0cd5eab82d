#include "collect/quiet.hpp"

namespace evenly {
namespace {

constexpr int32_t most_stays = 1 << 20;
constexpr double longest_event = 64; // rows; a longer one is a new level

} // namespace

QuietWatch QuietWatch::layout(Arena &arena, int64_t columns) {
    QuietWatch watch;
    watch.values_ = take_zeros<double>(arena, columns);
    watch.stays_ = take_zeros<int32_t>(arena, columns);
    watch.moves_ = take_zeros<int32_t>(arena, columns);
    return watch;
}

// Returns the odds against this move, or 0 if there is none. The usual value is found by a running
// majority vote.
double QuietWatch::observe(int64_t column, double value) {
    int32_t &stays = stays_[column], &moves = moves_[column];
    if (value == values_[column] || (std::isnan(value) && std::isnan(values_[column]))) {
        if (++stays == most_stays) stays /= 2, moves /= 2;
        return 0;
    }
    if (++moves <= stays) return static_cast<double>(stays) / moves;
    values_[column] = value;
    stays = 1;
    moves = 0;
    return 0;
}

// At these odds, a column's moves weigh as much as all other rows, and up to four times that if
// they are very rare. Many quiet columns share that weight.
double QuietWatch::weigh(Span<const double> values, const Schema &schema, bool repeats) {
    double odds = 0;
    int64_t restless = 0;
    for (int64_t j = 0; j < values.size; ++j) {
        if (schema.kind(j) == EVENLY_KIND_TIME) continue;
        odds = std::max(odds, observe(j, values[j]));
        restless += moves_[j] > 0 && stays_[j] >= moves_[j] * least_odds ? 1 : 0;
    }
    const bool moved = odds >= least_odds;
    run_ = moved ? run_ + 1 : 0;
    if (echoes_.overflow(moved && repeats) || !moved) return 0;
    const double lasting = std::max(static_cast<double>(run_) / longest_event, 1.0);
    return odds * std::min(odds / least_odds, 4.0) / (restless * lasting * lasting);
}

bool QuietWatch::valid() const {
    return is_count(run_) && echoes_.valid() && all_within(stays_, int32_t{0}, most_stays - 1) &&
           all_within(moves_, int32_t{0}, most_stays);
}

} // namespace evenly
