#include <algorithm>

#include "risk/calls.hpp"

using namespace risk_tests;
using evenly::Random;

namespace {

// A row is rare with a given chance, and then has the largest weight. The reweighted risk is
// `risk`, of which rare rows bear `rare_blame`.
struct Population {
    double rare_chance;
    double rare_weight;
    double rare_blame;
    double risk;

    Rows draw(Random random, int count) const {
        const double rare_mass = rare_chance * rare_weight;
        const double rare_share = rare_mass / (rare_mass + 1 - rare_chance);
        const double rare_risk = risk * rare_blame / rare_share;
        const double common_risk = risk * (1 - rare_blame) / (1 - rare_share);
        REQUIRE(std::max(rare_risk, common_risk) <= 1);
        Rows rows{Values(count), Values(count)};
        for (int i = 0; i < count; ++i) {
            const bool rare = random.uniform(2 * i) < rare_chance;
            rows.weights[i] = rare ? rare_weight : 1;
            rows.losses[i] = random.uniform(2 * i + 1) < (rare ? rare_risk : common_risk);
        }
        rows.options.confidence = 0.95;
        rows.options.max_weight = rare_weight;
        return rows;
    }
};

Rows errors_among(int errors, int count) {
    Rows rows{Values(count, 0.0)};
    std::fill_n(rows.losses.begin(), errors, 1.0);
    rows.options.confidence = 0.95;
    return rows;
}

// The risk at which so few errors have probability 0.05.
double clopper_pearson(int errors, int count) {
    double low = 0;
    double high = 1;
    while (high - low > 1e-9) {
        const double risk = (low + high) / 2;
        double chance = 0;
        for (int k = 0; k <= errors; ++k)
            chance +=
                std::exp(std::lgamma(count + 1) - std::lgamma(k + 1) - std::lgamma(count - k + 1) +
                         k * std::log(risk) + (count - k) * std::log1p(-risk));
        (chance > 0.05 ? low : high) = risk;
    }
    return low;
}

evenly_estimate pareto_k(const Values &log_weights) {
    const auto count = static_cast<int64_t>(log_weights.size());
    auto scratch = scratch_for(evenly_assess_size, count);
    auto estimate = blank<evenly_estimate>();
    REQUIRE(evenly_pareto_k(log_weights.data(), count, scratch.data(), scratch.size(), &estimate,
                            nullptr) == EVENLY_OK);
    return estimate;
}

// The logarithms of evenly spaced quantiles of a Pareto law.
Values pareto_logs(double shape, int count) {
    Values logs(count);
    for (int i = 0; i < count; ++i) logs[i] = -shape * std::log((i + 0.5) / count);
    return logs;
}

} // namespace

TEST_CASE("the 95% limit covers the truth under skewed weights") {
    constexpr int trials = 2000;
    int lowest = trials;
    for (const double risk : {0.01, 0.1, 0.4}) {
        // In the last, a third of the samples hold no heavy row, and so see no error at all.
        for (const Population population : {Population{0.1, 9, 0.5, risk},
                                            {0.02, 50, 0.9, risk},
                                            Population{0.004, 250, 1, risk}}) {
            int covered = 0;
            for (int trial = 0; trial < trials; ++trial)
                covered += population.draw(Random(trial), 250).assess(0).risk_upper >= risk;
            lowest = std::min(lowest, covered);
        }
    }
    MESSAGE("lowest coverage: ", lowest, " of ", trials);
    CHECK(lowest >= 0.95 * trials);
}

TEST_CASE("with equal weights the limit is above Clopper-Pearson's, by a bounded factor") {
    double widest = 0;
    for (const int errors : {0, 1, 3, 10, 20, 50, 100, 200, 300, 400, 500, 700}) {
        const evenly_risk_report report = errors_among(errors, 1000).assess(0.5);
        const double ratio =
            (report.risk_upper - report.risk) / (clopper_pearson(errors, 1000) - errors / 1000.0);
        CHECK(ratio >= 1); // which proves coverage at every risk
        CHECK(report.dd_risk_upper == known(report.risk_upper, 0.5).dd_risk);
        widest = std::max(widest, ratio);
    }
    MESSAGE("largest ratio to Clopper-Pearson: ", widest);
    CHECK(widest <= 2.25);
}

TEST_CASE("the limit does not depend on the rows' order or the weights' scale") {
    Rows rows = Population{0.1, 9, 0.5, 0.2}.draw(Random(1), 1000);
    const double limit = rows.assess(0).risk_upper;
    std::reverse(rows.losses.begin(), rows.losses.end());
    std::reverse(rows.weights.begin(), rows.weights.end());
    for (double &weight : rows.weights) weight *= 1e-100;
    rows.options.max_weight *= 1e-100;
    CHECK(rows.assess(0).risk_upper == near(limit));
}

TEST_CASE("the limit widens with the confidence and the largest possible weight") {
    Rows rows = Population{0.1, 9, 0.5, 0.2}.draw(Random(2), 1000);
    const double limit = rows.assess(0).risk_upper;
    rows.options.confidence = 0.999;
    const double surer = rows.assess(0).risk_upper;
    CHECK(surer > limit);
    rows.options.max_weight = 1000;
    CHECK(rows.assess(0).risk_upper > surer);
    rows.options.max_weight = 1e300;
    CHECK(rows.assess(0).risk_upper == 1);
    CHECK((rows.assess(0).cautions & EVENLY_RISK_VACUOUS_LIMIT) != 0);
    CHECK(errors_among(10, 10).assess(0).risk_upper == 1);
}

TEST_CASE("as many rows as it says are needed give the wanted width") {
    for (const double width : {0.1, 0.02, 0.005}) {
        Rows pilot = errors_among(20, 200);
        pilot.options.width = width;
        const int tens = static_cast<int>(std::ceil(pilot.assess(0).rows_needed / 10));
        CHECK(errors_among(tens, 10 * tens).assess(0).risk_upper <= 0.1 + width);
        CHECK(errors_among(tens - 2, 10 * (tens - 2)).assess(0).risk_upper > 0.1 + width);
    }
    Rows pilot = errors_among(20, 200);
    pilot.options.width = 1e-9;
    CHECK(std::isinf(pilot.assess(0).rows_needed));
}

TEST_CASE("a limit is refused where it would not hold") {
    Rows rows{{0, 1, 0}, {1, 5, 1}};
    rows.options.width = 0.1;
    CHECK(mentions(rows.refusal(), "needs a confidence"));
    rows.options.confidence = 95;
    CHECK(mentions(rows.refusal(), "confidence is 95"));
    rows.options.confidence = 0.95;
    CHECK(mentions(rows.refusal(), "needs the max weight"));
    rows.options.max_weight = 4;
    CHECK(mentions(rows.refusal(), "weight of row 1 is 5"));
    rows.options.max_weight = 5;
    rows.losses[2] = 1.5;
    CHECK(mentions(rows.refusal(), "loss of row 2 is 1.5"));
}

TEST_CASE("the weighted risks and the ESS follow their formulas") {
    const evenly_risk_report report = Rows{{1, 0, 0.5}, {1, 2, 6}}.assess(0);
    CHECK(report.weighted_risk == near(4.0 / 3));
    CHECK(report.risk == near(4.0 / 9));
    CHECK(report.ess == near(81.0 / 41));
    CHECK(report.ess_fraction == near(27.0 / 41));
}

TEST_CASE("Pareto k recovers the shape of a Pareto tail, at any offset") {
    for (const double shape : {0.2, 0.5, 0.9, 1.5}) {
        Values logs = pareto_logs(shape, 40000);
        const evenly_estimate estimate = pareto_k(logs);
        CHECK(std::fabs(estimate.value - shape) < 0.03);
        CHECK((estimate.cautions == EVENLY_RISK_HEAVY_TAIL) == (shape > 0.7));

        Rows rows{Values(logs.size(), 0.5), logs};
        for (double &weight : rows.weights) weight = std::exp(weight);
        CHECK(rows.assess(0).pareto_k == near(estimate.value));
        CHECK((rows.assess(0).cautions & EVENLY_RISK_HEAVY_TAIL) == estimate.cautions);
        for (double &value : logs) value += 1500;
        CHECK(pareto_k(logs).value == near(estimate.value, 1e-8));
    }
    CHECK(pareto_k(pareto_logs(1000, 1000)).cautions == EVENLY_RISK_HEAVY_TAIL);
}

TEST_CASE("Pareto k is not given for short, flat or capped tails") {
    CHECK(std::isnan(pareto_k(pareto_logs(1, 24)).value));
    CHECK(std::isfinite(pareto_k(pareto_logs(1, 25)).value));
    CHECK(std::isnan(pareto_k(Values(100, 1.0)).value));
    Rows rows{Values(1000, 0.5), pareto_logs(1, 1000)};
    for (double &weight : rows.weights) weight = std::min(std::exp(weight), 100.0);
    CHECK(std::isnan(rows.assess(0).pareto_k));
}
