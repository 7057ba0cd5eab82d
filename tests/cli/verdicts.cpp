// The report's statistics, on values whose gaps can be counted.
#include <doctest/doctest.h>

#include <numeric>

#include "report/verdict.hpp"

using namespace evenly::cli;

namespace {

Distribution run_of(int count, double first) {
    Values values(count);
    std::iota(values.begin(), values.end(), first);
    return Distribution(values);
}

Verdict verdict_when_held_out_lag(int count, double lag) {
    Evidence evidence;
    evidence.training = run_of(count, 0);
    evidence.held_out = run_of(count, -lag * count);
    return judge(evidence, {"x"}).verdict;
}

} // namespace

TEST_CASE("The gap between shifted runs is the share that does not overlap") {
    CHECK(largest_gap(run_of(100, 0), run_of(100, 30)) == doctest::Approx(0.3));
    CHECK(largest_gap(run_of(100, 30), run_of(100, 0)) == doctest::Approx(0.3));
    CHECK(largest_gap(Distribution({0, 0, 0, 1}), Distribution({0, 1})) == 0.25);
}

TEST_CASE("A flag matches a density that spreads its values evenly") {
    const Distribution flags({0, 0, 0, 0, 1, 1});
    CHECK(largest_midpoint_gap(flags, Distribution({-0.4, -0.1, 0.1, 0.4, 0.8, 1.2})) ==
          doctest::Approx(0));
}

TEST_CASE("Weights move the cumulative share only between distinct values") {
    CHECK(weighted_gap({2, 1}, {3, 1}) == 0.25);
    CHECK(weighted_gap({1, 1}, {3, 1}) == 0);
}

TEST_CASE("Three quarters of the points must move to make a diagonal independent") {
    const Quarters diagonal = quarters({10, 20, 30, 40, 20, 10, 40, 30}, run_of(48, 0.5));
    CHECK(diagonal == Quarters{0, 1, 2, 3, 1, 0, 3, 2});
    CHECK(dependence_gap(diagonal, diagonal, diagonal, Quarters(8)) == 0.75);
}

TEST_CASE("Unlikely held-out rows are a poor fit, unless the gap is small or within chance") {
    CHECK(verdict_when_held_out_lag(1000, 0.3) == Verdict::poor_fit);
    CHECK(verdict_when_held_out_lag(1000, 0.1) == Verdict::same_domain);
    CHECK(verdict_when_held_out_lag(20, 0.3) == Verdict::same_domain);
}
