#include <algorithm>
#include <fstream>
#include <numeric>
#include <string>

#include "risk/calls.hpp"

using namespace risk_tests;
using evenly::Random;

namespace {

Rows skewed_rows(uint64_t seed, int count) {
    const Random random(seed);
    const double spread = 0.5 + static_cast<double>(seed % 4);
    Rows rows;
    for (int i = 0; i < count; ++i) {
        rows.losses.push_back(std::exp(spread * random.stream(0).normal(i)) - 2);
        rows.weights.push_back(std::exp(2 * random.stream(1).normal(i)));
    }
    return rows;
}

// The dual, minimised by ternary search on log lambda.
double slow_dd_risk(const Rows &rows, double gamma) {
    const double top = *std::max_element(rows.losses.begin(), rows.losses.end());
    const double total = std::accumulate(rows.weights.begin(), rows.weights.end(), 0.0);
    const auto dual = [&](double log_lambda) {
        const double lambda = std::exp(log_lambda);
        double sum = 0;
        for (size_t i = 0; i < rows.losses.size(); ++i)
            sum += rows.weights[i] / total * std::exp((rows.losses[i] - top) / lambda);
        return top + lambda * (gamma + std::log(sum));
    };
    double low = -30;
    double high = 20;
    while (high - low > 1e-7) {
        const double third = (high - low) / 3;
        if (dual(low + third) < dual(high - third))
            high -= third;
        else
            low += third;
    }
    return dual(low);
}

} // namespace

TEST_CASE("the DD risk and its bounds match 60-digit arithmetic") {
    std::ifstream table(EVENLY_TESTS_DIR "/risk/dd_risk.csv");
    std::string header;
    std::getline(table, header);
    double risk = 0, gamma = 0, exact = 0, additive = 0, simplified = 0;
    char comma = 0;
    int cases = 0;
    while (table >> risk >> comma >> gamma >> comma >> exact >> comma >> additive >> comma >>
           simplified) {
        CAPTURE(risk);
        CAPTURE(gamma);
        const evenly_risk_report report = known(risk, gamma);
        CHECK(report.dd_risk == near(exact, 1e-13));
        CHECK(report.additive_bound == near(additive, 1e-13));
        CHECK(report.simplified_bound == near(simplified, 1e-13));
        CHECK(Rows{{0, 1}, {1 - risk, risk}}.assess(gamma).dd_risk == near(exact));
        ++cases;
    }
    CHECK(cases == 56);
}

TEST_CASE("the DD risk rises with the risk and gamma, and stays below every bound") {
    const Random random(1);
    for (int i = 0; i < 2000; ++i) {
        const double risk = std::pow(random.stream(0).uniform(i), 6);
        const double gamma = 8 * std::pow(random.stream(1).uniform(i), 6);
        const evenly_risk_report report = known(risk, gamma);
        CHECK(report.dd_risk >= risk);
        CHECK(known(std::min(1.0, risk * 1.001), gamma).dd_risk >= report.dd_risk);
        CHECK(known(risk, gamma * 1.001).dd_risk >= report.dd_risk);
        CHECK(report.dd_risk <= report.simplified_bound);
        CHECK(report.simplified_bound <= report.additive_bound);

        const double alpha = risk + (1 - risk) * random.stream(2).uniform(i);
        double tangent = 0;
        REQUIRE(evenly_tangent_bound(risk, gamma, alpha, &tangent, nullptr) == EVENLY_OK);
        CHECK(report.dd_risk <= tangent * (1 + 1e-14));
    }
}

TEST_CASE("the tangent bound follows its formula, and touches the exact value") {
    double bound = 0;
    REQUIRE(evenly_tangent_bound(0.1, 0.5, 0.3, &bound, nullptr) == EVENLY_OK);
    CHECK(bound == near((0.5 - std::log(0.7 / 0.9)) / (std::log(0.3 / 0.7) + std::log(9.0))));
    REQUIRE(evenly_tangent_bound(0.1, 0.5, 0.49505074955094824, &bound, nullptr) == EVENLY_OK);
    CHECK(bound == near(0.49505074955094824));
    CHECK(evenly_tangent_bound(0.1, 0.5, 0.1, &bound, nullptr) == EVENLY_BAD_ARGUMENT);
}

TEST_CASE("the budgets invert the DD risk") {
    double value = 0;
    REQUIRE(evenly_risk_budget(0.35479215351596457, 0.99, &value, nullptr) == EVENLY_OK);
    CHECK(value == near(0.01));
    REQUIRE(evenly_gamma_budget(0.35479215351596457, 0.01, &value, nullptr) == EVENLY_OK);
    CHECK(value == near(0.99));
    REQUIRE(evenly_risk_budget(1, 3, &value, nullptr) == EVENLY_OK);
    CHECK(value == 1);
    REQUIRE(evenly_risk_budget(0, 3, &value, nullptr) == EVENLY_OK);
    CHECK(value == 0);
    REQUIRE(evenly_gamma_budget(0.2, 0, &value, nullptr) == EVENLY_OK);
    CHECK(std::isinf(value));
    CHECK(evenly_gamma_budget(0.1, 0.2, &value, nullptr) == EVENLY_BAD_ARGUMENT);
}

TEST_CASE("on 0-1 losses the any-loss value is the 0-1 value") {
    for (uint64_t seed = 0; seed < 40; ++seed) {
        Rows rows = skewed_rows(seed, 300);
        for (double &loss : rows.losses) loss = loss > 0 ? 1 : 0;
        Rows doubled = rows; // outside [0, 1], where the 0-1 formula plays no part
        for (double &loss : doubled.losses) loss *= 2;
        for (const double gamma : {0.0, 1e-12, 1e-5, 0.01, 0.5, 2.0, 9.0}) {
            const evenly_risk_report report = rows.assess(gamma);
            const double expected = known(report.risk, gamma).dd_risk;
            CHECK(report.dd_risk == near(expected));
            CHECK(doubled.assess(gamma).dd_risk == near(2 * expected));
        }
    }
}

TEST_CASE("the worst case has KL gamma until it sits on the largest loss") {
    for (uint64_t seed = 0; seed < 40; ++seed) {
        const Rows rows = skewed_rows(seed, 200);
        const double total = std::accumulate(rows.weights.begin(), rows.weights.end(), 0.0);
        const auto top =
            std::max_element(rows.losses.begin(), rows.losses.end()) - rows.losses.begin();
        const double most = -std::log(rows.weights[top] / total);
        for (const double share : {1e-5, 0.01, 0.3, 0.9, 0.999999, 1.5}) {
            Values worst(rows.losses.size());
            const evenly_risk_report report = rows.assess(share * most, worst.data());
            double kl = 0, mean = 0;
            for (size_t i = 0; i < worst.size(); ++i) {
                if (worst[i] > 0) kl += worst[i] * std::log(worst[i] * total / rows.weights[i]);
                mean += worst[i] * rows.losses[i];
            }
            CHECK(std::accumulate(worst.begin(), worst.end(), 0.0) == near(1));
            CHECK(kl == near(std::min(share, 1.0) * most, 1e-7));
            CHECK(report.dd_risk == near(mean).scale(1));
            CHECK(report.dd_risk == near(slow_dd_risk(rows, share * most), 1e-7).scale(1));
            CHECK(((report.cautions & EVENLY_RISK_VACUOUS) != 0) == (share > 1));
        }
    }
}

TEST_CASE("the DD risk follows the losses' units, and ignores the weights'") {
    const Rows rows = skewed_rows(5, 100);
    const double expected = rows.assess(0.7).dd_risk;
    for (const double scale : {1e-280, 1e280}) {
        Rows scaled = rows;
        for (double &loss : scaled.losses) loss *= scale;
        for (double &weight : scaled.weights) weight *= scale;
        CHECK(scaled.assess(0.7).dd_risk == near(expected * scale));
    }
    Rows shifted = rows;
    for (double &loss : shifted.losses) loss += 1e6;
    CHECK(shifted.assess(0.7).dd_risk - 1e6 == near(expected, 1e-8));
}

TEST_CASE("a row of weight zero cannot join the worst case") {
    Values worst(3);
    const evenly_risk_report report = Rows{{0, 1, 1e200}, {9, 1, 0}}.assess(0.5, worst.data());
    CHECK(report.dd_risk == near(0.49505074955094824));
    CHECK(worst[2] == 0);
}

TEST_CASE("a report says what it covers and when it is vacuous") {
    CHECK(known(0.1, 0.5).covers == EVENLY_RISK_COVERS_UNIFORM);
    CHECK(known(0.1, 0.5).cautions == 0);
    CHECK(known(0.3, 2).cautions == EVENLY_RISK_VACUOUS);
    CHECK(Rows{{0, 1}}.assess(0.1).covers == EVENLY_RISK_COVERS_SAMPLED);
    CHECK(Rows{{0, 1}, {1, 2}}.assess(0.1).covers == EVENLY_RISK_COVERS_REWEIGHTED);
    CHECK(Rows{Values(100, 0.0)}.assess(1).cautions == EVENLY_RISK_NO_LOSS_SEEN);

    const evenly_risk_report unbounded = Rows{{0, 3}}.assess(0.1);
    CHECK(unbounded.cautions == (EVENLY_RISK_UNBOUNDED_LOSS | EVENLY_RISK_FEW_ROWS));
    CHECK(std::isnan(unbounded.additive_bound));

    for (uint32_t flag = 1; flag <= EVENLY_RISK_CHANCE_FLOOR; flag *= 2)
        CHECK(evenly_risk_text(flag) != nullptr);
    CHECK(evenly_risk_text(3) == nullptr);
}

TEST_CASE("bad input gets an error that names it") {
    auto report = blank<evenly_risk_report>();
    evenly_error error{};
    CHECK(evenly_dd_risk(0.1, -1, &report, &error) == EVENLY_BAD_ARGUMENT);
    CHECK(mentions(error, "gamma is -1"));
    CHECK(evenly_dd_risk(1.5, 1, &report, &error) == EVENLY_BAD_ARGUMENT);
    CHECK(mentions(error, "risk is 1.5; it must be in [0, 1]"));
    CHECK(evenly_dd_risk(NAN, 1, &report, &error) == EVENLY_BAD_ARGUMENT);
    CHECK(mentions(error, "risk is NaN"));

    CHECK(mentions(Rows{{0, 1}}.refusal(-0.5), "gamma is -0.5"));
    CHECK(mentions(Rows{{0, 1}}.refusal(NAN), "gamma is NaN"));
    CHECK(mentions(Rows{{0, NAN}}.refusal(), "loss of row 1 is NaN"));
    CHECK(Rows{{0, 1, INFINITY}}.refusal().row == 2);
    CHECK(mentions(Rows{{0, 1}, {NAN, 1}}.refusal(), "weight of row 0 is NaN"));
    CHECK(mentions(Rows{{0, 1}, {1, -1}}.refusal(), "weight of row 1 is negative"));
    CHECK(mentions(Rows{{0, 1}, {0, 0}}.refusal(), "all weights are zero"));
    CHECK(mentions(Rows{}.refusal(), "empty"));

    const Values losses(100, 0.5);
    auto scratch = scratch_for(evenly_assess_size, 100);
    CHECK(evenly_assess(losses.data(), nullptr, 100, 1, nullptr, scratch.data(), scratch.size() - 1,
                        nullptr, &report, &error) == EVENLY_SHORT_BUFFER);
    CHECK(error.needed_bytes == scratch.size());
}
