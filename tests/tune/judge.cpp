#include "tune/judge.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "support/placed.hpp"

using namespace evenly;
using doctest::Approx;

namespace {

// Of 20 candidates with an error rate of 0.3, the last is better by `edge`. Does the best one win?
bool best_wins(uint64_t seed, double edge) {
    constexpr int candidates = 22, rows = 100;
    Placed<Judge> judge(candidates, 1, EVENLY_CRITERION_BALANCED, seed);
    std::vector<int32_t> groups(rows, 0);
    std::vector<double> losses(rows);
    Candidate table[candidates] = {};
    int best = 2;
    for (int number = 0; number < candidates; ++number) {
        const Random random = Random(seed + 1000).stream(number);
        const double rate = number == candidates - 1 ? 0.3 - edge : 0.3;
        for (int i = 0; i < rows; ++i) losses[i] = random.uniform(i) < rate ? 1 : 0;
        judge.object.assess(number, span_of(losses), span_of(groups), table[number]);
        if (number > 2 && table[number].risk < table[best].risk) best = number;
    }
    return judge.object.beats(best, 0, candidates);
}

} // namespace

TEST_CASE("risks and their errors follow the binomial formulas") {
    // Group 0 has 900 rows and loses a tenth; group 2 has 100 and loses half; group 1 is empty.
    std::vector<int32_t> groups(1000, 0);
    std::vector<double> losses(1000, 0.0);
    std::fill_n(groups.begin(), 100, 2);
    std::fill_n(losses.begin() + 50, 140, 1.0);
    Candidate worst{}, balanced{}, again{};

    Placed<Judge> by_worst(2, 3, EVENLY_CRITERION_WORST_GROUP, 0);
    by_worst.object.assess(0, span_of(losses), span_of(groups), worst);
    CHECK(worst.risk == Approx(0.5));
    CHECK(worst.mean_risk == Approx(0.14));
    CHECK(std::abs(worst.risk_error / 0.05 - 1) < 0.1);

    Placed<Judge> by_mean(2, 3, EVENLY_CRITERION_BALANCED, 0);
    by_mean.object.assess(0, span_of(losses), span_of(groups), balanced);
    CHECK(balanced.risk == Approx(0.3));
    CHECK(std::abs(balanced.risk_error / (std::hypot(0.05, 0.01) / 2) - 1) < 0.1);
    by_mean.object.assess(1, span_of(losses), span_of(groups), again);
    CHECK(again.gain == 0);
    CHECK(again.gain_error == 0);
}

TEST_CASE("the luckiest of many equal candidates seldom wins, and a better one does") {
    int false_wins = 0, true_wins = 0;
    for (uint64_t seed = 0; seed < 100; ++seed) false_wins += best_wins(seed, 0) ? 1 : 0;
    for (uint64_t seed = 0; seed < 20; ++seed) true_wins += best_wins(seed, 0.25) ? 1 : 0;
    CHECK(false_wins <= 12);
    CHECK(true_wins >= 18);
}
