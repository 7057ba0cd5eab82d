#include <cmath>
#include <cstring>

#include "weights/weighed.hpp"

using doctest::Approx;

namespace {

// The formulas as they are printed, with a full sort and no care for overflow.
Values capped_powers(const Values &log_density, double tau, double quantile) {
    Values logs;
    for (const double value : log_density) logs.push_back(-tau * value);
    Values sorted = logs;
    std::sort(sorted.begin(), sorted.end());
    const double position = quantile * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<size_t>(position);
    const double cap =
        sorted[below] + (position - std::floor(position)) * (sorted[below + 1] - sorted[below]);
    for (double &value : logs) value = std::exp(std::min(value, cap));
    return logs;
}

void check_proportional(const Values &weights, const Values &expected) {
    const double scale = static_cast<double>(expected.size()) / sum_of(expected);
    double worst = 0;
    for (size_t i = 0; i < expected.size(); ++i)
        worst = std::max(worst, std::abs(weights[i] / (expected[i] * scale) - 1));
    CHECK(worst < 1e-10);
}

} // namespace

TEST_CASE("the paper's rule without labels is the capped inverse density") {
    const Values values = normal_log_densities(2000, 3);
    const Weighed result(values, preset(EVENLY_PRESET_PAPER));
    check_proportional(result.weights, capped_powers(values, 1, 0.99));
    CHECK(result.summary.capped_rows == 20);
    CHECK(result.summary.capped_share == Approx(20 * result.summary.max_weight / 2000));
}

TEST_CASE("the paper's rule with labels counts the class share twice") {
    const Values values = normal_log_densities(2000, 2);
    const Values shares{0.75, 0.2, 0.05};
    const Numbers labels = classes_of_sizes({1500, 400, 100});
    Values joint = values;
    for (size_t i = 0; i < joint.size(); ++i) joint[i] += std::log(shares[labels[i]]);
    Values expected = capped_powers(joint, 1, 0.99);
    for (size_t i = 0; i < joint.size(); ++i) expected[i] /= shares[labels[i]];
    check_proportional(Weighed(values, preset(EVENLY_PRESET_PAPER), labels).weights, expected);
}

TEST_CASE("the default rule caps within classes, balances them and keeps 0.7 of their ESS") {
    const Values values = normal_log_densities(2000, 4);
    const Weighed result(values, preset(), classes_of_sizes({1800, 200}));
    Values expected;
    for (const Values &part : {Values(values.begin(), values.begin() + 1800),
                               Values(values.begin() + 1800, values.end())}) {
        const Values powers = capped_powers(part, result.summary.tau, 0.99);
        const double total = sum_of(powers);
        for (const double power : powers) expected.push_back(power / total);
    }
    check_proportional(result.weights, expected);
    CHECK(result.shares[1] == Approx(0.5));
    CHECK(result.summary.ess_fraction == Approx(0.7 * 4 * 0.9 * 0.1));
    CHECK(result.summary.warnings == 0);
}

TEST_CASE("the paper's weights collapse in 8 dimensions, and say so") {
    const Weighed result(normal_log_densities(100000, 8), preset(EVENLY_PRESET_PAPER));
    CHECK(std::abs(result.summary.ess_fraction - 0.051) < 0.004);
    CHECK(result.summary.warnings == EVENLY_WARN_COLLAPSED);
}

TEST_CASE("the ESS is met from above at any spread and offset of the log-densities") {
    for (const double scale : {1.0, 3e3, 1e12, 1e290}) {
        for (const double wanted : {0.05, 0.7, 0.999}) {
            Values values = normal_log_densities(3000, 16);
            for (double &value : values) value = value * scale - 1500;
            evenly_weight_options options = preset();
            options.ess_fraction = wanted;
            const Weighed result(values, options);
            CHECK(ess_fraction_of(result.weights) >= wanted);
            CHECK(ess_fraction_of(result.weights) == Approx(wanted).epsilon(1e-7));
            CHECK(sum_of(result.weights) == Approx(3000));
        }
    }
}

TEST_CASE("tau stops at 1 on nearly flat data, and is 0 when no ESS may be lost") {
    Values values = normal_log_densities(500, 2);
    for (double &value : values) value /= 10;
    CHECK(Weighed(values).summary.tau == 1);
    evenly_weight_options options = preset();
    options.ess_fraction = 1;
    CHECK(Weighed(values, options).weights == Values(500, 1.0));
}

TEST_CASE("weights are finite and positive between the ends of a double's range") {
    for (const int32_t which : {EVENLY_PRESET_DEFAULT, EVENLY_PRESET_PAPER}) {
        const Weighed result({-1.7e308, 1.7e308, -1.7e308, 0, 1.7e308, 1e308}, preset(which),
                             {0, 0, 0, 1, 1, 2});
        CHECK(sum_of(result.weights) == Approx(6));
        CHECK(*std::min_element(result.weights.begin(), result.weights.end()) > 0);
    }
}

TEST_CASE("equal log-densities give equal weights and no capped rows") {
    for (const size_t count : {1, 2, 1000}) {
        const Weighed result(Values(count, -1500.1));
        CHECK(result.weights == Values(count, 1.0));
        CHECK(result.summary.capped_rows == 0);
    }
}

TEST_CASE("rows that tie at the cap share one weight") {
    Values values(1000, 0.0);
    std::fill_n(values.begin(), 50, -std::log(19.0));
    const Weighed result(values, preset(EVENLY_PRESET_PAPER));
    CHECK(result.weights[0] == result.weights[49]);
    CHECK(result.weights[0] == Approx(10));
}

TEST_CASE("one extreme row among few does not set the cap") {
    Values values = normal_log_densities(30, 2);
    values[7] = -1e6;
    const Weighed result(values);
    CHECK(result.summary.tau > 0.1);
    CHECK(result.summary.capped_rows == 1);
}

TEST_CASE("a class of one row gets a limited weight and a warning") {
    const Weighed result(normal_log_densities(2001, 4), preset(),
                         classes_of_sizes({1000, 0, 1000, 1}));
    CHECK(result.shares[3] == Approx(0.05 / 2.05));
    CHECK(result.shares[1] == 0);
    CHECK(result.shares[0] == Approx(result.shares[2]));
    CHECK(result.summary.warnings == EVENLY_WARN_SMALL_CLASS);
}

TEST_CASE("classes that are all small are balanced in full") {
    const Weighed result(normal_log_densities(30, 2), preset(), classes_of_sizes({6, 10, 14}));
    CHECK(result.shares[0] == Approx(1.0 / 3));
    CHECK(result.summary.warnings == 0);
}

TEST_CASE("junk gets a hundredth of its class's mean weight, and the rest keep the total") {
    Values values = normal_log_densities(1000, 2);
    for (int i = 0; i < 20; ++i) values[i * 50] = -40.0 - i;
    evenly_weight_options options = preset();
    options.junk_fraction = 0.02;
    const Weighed result(values, options, classes_of_sizes({800, 200}));
    CHECK(result.weights[0] == Approx(0.01 * 500 / 800));
    CHECK(result.weights[950] == Approx(0.01 * 500 / 200));
    CHECK(std::count_if(result.weights.begin(), result.weights.end(),
                        [](double weight) { return weight < 0.03; }) == 20);
    CHECK(result.shares[1] == Approx(0.5));
    CHECK(sum_of(result.weights) == Approx(1000));
}

TEST_CASE("a rare class is not junk as a whole") {
    evenly_weight_options options = preset();
    options.junk_fraction = 0.2;
    const Weighed result(normal_log_densities(5030, 2), options, classes_of_sizes({5000, 30}));
    CHECK(std::count_if(result.weights.begin() + 5000, result.weights.end(),
                        [](double weight) { return weight > 10; }) >= 15);
}

TEST_CASE("bad values are refused by row, and bad options by name") {
    const Weighed not_a_number({0, 1, NAN});
    CHECK(not_a_number.status == EVENLY_BAD_DATA);
    CHECK(not_a_number.error.row == 2);
    CHECK(Weighed({0, 1, 2}, preset(), {0, -1, 1}).error.row == 1);
    CHECK(Weighed(Values{}).status == EVENLY_BAD_ARGUMENT);

    using Options = evenly_weight_options;
    for (const auto &[field, name] :
         {std::pair{&Options::tau, "tau"}, std::pair{&Options::ess_fraction, "ess_fraction"},
          std::pair{&Options::cap_quantile, "cap_quantile"},
          std::pair{&Options::junk_fraction, "junk_fraction"}}) {
        for (const double value : {-0.5, 101.0, double{NAN}}) {
            Options options = preset();
            options.*field = value;
            const Weighed result({0, 1}, options);
            CHECK(result.status == EVENLY_BAD_ARGUMENT);
            CHECK(std::strstr(result.error.message, name) != nullptr);
        }
    }
}

TEST_CASE("a cap that falls on many tied rows leaves the rarer ones heavier, but for the paper's") {
    for (const int rare : {2, 16, 20}) {
        for (const int second_level : {0, 900}) {
            Values log_density(2000, 0);
            std::fill_n(log_density.begin(), rare + second_level, -0.1);
            for (int i = 0; i < rare; ++i) log_density[i] = -5 - 0.1 * i;
            const Weighed found(log_density);
            CHECK(found.weights[0] > 4 * found.weights[rare]);
            CHECK(found.summary.ess_fraction >= 0.7);
            const Weighed paper(log_density, preset(EVENLY_PRESET_PAPER));
            CHECK(paper.weights[0] < 1.1 * paper.weights[rare]);
        }
    }
}

TEST_CASE("the heaviest rows are listed in order, with ties by lowest density") {
    const Values weights{1, 5, 2, 5, 5, 0}, log_density{0, -3, -1, -9, -3, -20};
    std::vector<int64_t> rows(4);
    REQUIRE(evenly_heaviest(weights.data(), log_density.data(), 6, 4, rows.data(), nullptr) ==
            EVENLY_OK);
    CHECK(rows == std::vector<int64_t>{3, 1, 4, 2});
    CHECK(evenly_heaviest(weights.data(), nullptr, 3, 4, rows.data(), nullptr) ==
          EVENLY_BAD_ARGUMENT);
}
