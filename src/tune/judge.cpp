#include "tune/judge.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "tune/plan.hpp"

namespace evenly {
namespace {

constexpr double false_win_rate = 0.05;

double mean(Span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size);
}

} // namespace

Judge::Judge(Arena &arena, int64_t candidates, int64_t groups, int32_t criterion, uint64_t seed)
    : groups_(arena.take<Group>(groups)),
      shifts_(arena.take<double>(times(groups, signs)), groups, signs),
      deviations_(arena.take<double>(times(candidates, replicates)), candidates, replicates),
      risks_(arena.take<double>(candidates)), criterion_(criterion), random_(seed) {}

// The criterion, over the groups that have rows.
template <class Mean> double Judge::risk(const Mean &mean_of) const {
    double worst = -HUGE_VAL, sum = 0, present = 0;
    for (int64_t g = 0; g < groups_.size; ++g) {
        if (groups_[g].rows == 0) continue;
        worst = std::max(worst, mean_of(g));
        sum += mean_of(g);
        ++present;
    }
    return criterion_ == EVENLY_CRITERION_WORST_GROUP ? worst : sum / present;
}

void Judge::assess(int64_t number, Span<const double> losses, Labels groups, Candidate &candidate) {
    std::fill(groups_.begin(), groups_.end(), Group{0, 0});
    for (int64_t i = 0; i < losses.size; ++i) {
        ++groups_[groups[i]].rows;
        groups_[groups[i]].mean += losses[i];
    }
    for (Group &group : groups_) group.mean /= std::max(group.rows, 1.0);
    risks_[number] = risk([&](int64_t g) { return groups_[g].mean; });

    const Span<double> deviations = deviations_[number];
    for (int64_t first = 0; first < replicates; first += signs) {
        const Random words = random_.stream(first);
        std::fill(shifts_.values.begin(), shifts_.values.end(), 0.0);
        for (int64_t i = 0; i < losses.size; ++i) {
            const double deviation = losses[i] - groups_[groups[i]].mean;
            const double signed_deviation[] = {deviation, -deviation};
            const uint64_t word = words.bits(i);
            const Span<double> shifts = shifts_[groups[i]];
            for (int64_t b = 0; b < signs; ++b) shifts[b] += signed_deviation[(word >> b) & 1];
        }
        for (int64_t b = 0; b < signs; ++b)
            deviations[first + b] =
                risk([&](int64_t g) { return groups_[g].mean + shifts_[g][b] / groups_[g].rows; });
    }
    const double center = mean(deviations);
    for (double &deviation : deviations) deviation -= center;

    candidate.risk = risks_[number];
    candidate.risk_error = std::sqrt(dot(deviations, deviations) / replicates);
    candidate.gain = risks_[0] - risks_[number];
    candidate.gain_error = gain_error(number, 0);
    candidate.mean_risk = mean(losses);
}

double Judge::gain_error(int64_t number, int64_t baseline) const {
    return std::sqrt(squared_distance(deviations_[number], deviations_[baseline]) / replicates);
}

// White's reality check, in units of each gain's own error: how often would the luckiest candidate
// show this gain if none were better than the baseline?
bool Judge::beats(int64_t best, int64_t baseline, int64_t candidates) const {
    const double gain = risks_[baseline] - risks_[best];
    if (gain <= 0) return false;
    const double best_error = gain_error(best, baseline);
    bool matched[replicates] = {};
    for (int64_t number = SearchPlan::baselines; number < candidates; ++number) {
        const double error = gain_error(number, baseline);
        for (int64_t b = 0; b < replicates; ++b) {
            const double luck = deviations_[baseline][b] - deviations_[number][b];
            matched[b] = matched[b] || luck * best_error > gain * error;
        }
    }
    const auto matches = std::count(std::begin(matched), std::end(matched), true);
    return static_cast<double>(matches) < false_win_rate * replicates;
}

} // namespace evenly
