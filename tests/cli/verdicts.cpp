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

Judgement when_held_out_lag(int count, double lag) {
    Evidence evidence;
    evidence.training = run_of(count, 0);
    evidence.held_out = run_of(count, -lag * count);
    return judge(evidence, {"x"});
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

TEST_CASE("A sparse column matches a density that blurs its zeros, but not one that misses them") {
    Values sparse = run_of(200, 1).sorted(), blurred = sparse;
    sparse.insert(sparse.end(), 800, 0);
    for (int i = 0; i < 800; ++i) blurred.push_back((i - 399.5) / 50);
    CHECK(largest_midpoint_gap(Distribution(sparse), Distribution(blurred)) < 0.01);
    CHECK(largest_midpoint_gap(Distribution(sparse), run_of(200, -100)) > 0.2);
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
    CHECK(when_held_out_lag(1000, 0.3).verdict == Verdict::poor_fit);
    CHECK(when_held_out_lag(1000, 0.1).verdict == Verdict::good_fit);
    CHECK(when_held_out_lag(20, 0.3).verdict == Verdict::good_fit);
}

TEST_CASE("A gap that the choice of held-out rows can lift over the limit is no poor fit") {
    CHECK(when_held_out_lag(300, 0.23).verdict == Verdict::good_fit);
    CHECK(when_held_out_lag(30000, 0.23).verdict == Verdict::poor_fit);
}

TEST_CASE("A verdict near its limit, on either side, is said to be a close call") {
    for (const double lag : {0.1, 0.25, 0.3, 0.6})
        CHECK((when_held_out_lag(1000, lag).explanation.find("close call") != std::string::npos) ==
              (lag > 0.2 && lag < 0.4));
}

TEST_CASE("A few held-out rows leave room for more strange compared rows than many do") {
    Evidence evidence;
    evidence.has_levels = true;
    evidence.data.log_density = evidence.training = run_of(200, 0);
    evidence.compared = RowSet{run_of(200, -30), {}};
    evidence.held_out = run_of(200, 0.5);
    CHECK(judge(evidence, {}).verdict == Verdict::domain_shift);
    evidence.held_out = Distribution({20.5, 40.5, 60.5, 80.5, 100.5, 120.5, 140.5, 160.5, 180.5});
    CHECK(judge(evidence, {}).verdict == Verdict::same_domain);
}

TEST_CASE("Copies count once if they stay on one side of the split, and in full if dealt out") {
    Values held_out = run_of(100, 0.5).sorted();
    held_out.insert(held_out.end(), 100, 90.5);
    Evidence evidence;
    evidence.training = run_of(100, 0);
    evidence.held_out = Distribution(held_out);
    CHECK(judge(evidence, {"x"}).checks[0].value == doctest::Approx(0.01));

    Values mostly_low(900, 0), mostly_high(90, 1);
    mostly_low.insert(mostly_low.end(), 100, 1);
    mostly_high.insert(mostly_high.end(), 10, 0);
    evidence.training = Distribution(mostly_high);
    evidence.held_out = Distribution(mostly_low);
    CHECK(judge(evidence, {"x"}).verdict == Verdict::poor_fit);
}
