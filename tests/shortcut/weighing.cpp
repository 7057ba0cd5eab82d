#include <algorithm>
#include <cmath>

#include "shortcut/weigher.hpp"

using namespace testing;
using doctest::Approx;

namespace {

struct Regression : Weigher {
    Values targets;

    explicit Regression(Values values)
        : Weigher(Table(static_cast<int64_t>(values.size()), 3), EVENLY_WEIGH_DENSITY),
          targets(std::move(values)) {
        rows.data = nullptr;
        data.targets = targets.data();
        options.regression = 1;
    }
};

evenly_status set(const std::vector<evenly_setting> &settings, evenly_weight_options &weights,
                  Checked &error) {
    auto out = sized<evenly_job_options>();
    out.job = EVENLY_JOB_WEIGH;
    out.weights = &weights;
    return evenly_options_set(settings.data(), static_cast<int64_t>(settings.size()), &out, &error);
}

} // namespace

TEST_CASE("the method density gives a fit's own weights") {
    const Table rows = banana(600, 2, 2);
    Weigher weigher(rows, EVENLY_WEIGH_DENSITY);
    weigher.ok(weigher.run());
    Fitted fitted(rows, weigher.fit);
    CHECK(weigher.weights == fitted.weigh(rows));
    auto found = sized<evenly_shortcut_summary>();
    CHECK(evenly_weighing_shortcut(weigher.handle, &found, nullptr) == EVENLY_UNSUPPORTED);
}

TEST_CASE("regression weighs normal targets by a power of their density") {
    Regression weigher(normal_table(5000, 1).values);
    weigher.ok(weigher.run());
    CHECK(weigher.summary.ess_fraction == Approx(0.8));
    const auto middle =
        std::max_element(weigher.weights.begin(), weigher.weights.end(), std::greater<>());
    for (int64_t i = 0; i < 200; ++i) {
        const double target = weigher.targets[i];
        if (std::abs(target) < 2)
            CHECK(weigher.weights[i] / *middle ==
                  Approx(std::exp(weigher.summary.tau * target * target / 2)).epsilon(0.05));
    }
}

TEST_CASE("regression lifts the few wet hours among many dry ones") {
    Values rain(3000);
    for (int64_t i = 0; i < 20; ++i) rain[150 * i] = 0.5 + 0.3 * static_cast<double>(i);
    Regression weigher(rain);
    weigher.ok(weigher.run());
    for (int64_t i = 0; i < 20; ++i) CHECK(weigher.weights[150 * i] > 3 * weigher.weights[1]);
}

TEST_CASE("a weighing names what is wrong with its data") {
    Marked rows(300);
    Weigher weigher(rows);
    const Values targets(300, NAN);
    const auto refuses = [&](evenly_status status, const char *words) {
        return weigher.run() == status && weigher.ok.says(words);
    };
    SUBCASE("one class") {
        std::fill(rows.labels.begin(), rows.labels.end(), 1);
        CHECK(refuses(EVENLY_BAD_DATA, "two classes"));
    }
    SUBCASE("no labels") {
        weigher.data.labels = nullptr;
        CHECK(refuses(EVENLY_BAD_ARGUMENT, "needs a label"));
    }
    SUBCASE("a negative label") {
        rows.labels[7] = -1;
        CHECK(refuses(EVENLY_BAD_DATA, "row 7"));
    }
    SUBCASE("a NaN, at every later step too") {
        rows(250, 1) = NAN;
        CHECK(refuses(EVENLY_BAD_DATA, "row 250"));
        auto progress = sized<evenly_progress>();
        CHECK(evenly_weighing_step(weigher.handle, nullptr, &progress, nullptr) == EVENLY_BAD_DATA);
    }
    SUBCASE("results before the last step") {
        weigher.ok(weigher.start());
        CHECK(evenly_weighing_weights(weigher.handle, nullptr, nullptr, nullptr) ==
              EVENLY_NOT_READY);
    }
    SUBCASE("targets") {
        weigher.data.labels = nullptr;
        weigher.data.targets = targets.data();
        CHECK(refuses(EVENLY_BAD_ARGUMENT, "set regression"));
        weigher.options.regression = 1;
        CHECK(refuses(EVENLY_BAD_ARGUMENT, "needs classes"));
        weigher.options.method = EVENLY_WEIGH_DENSITY;
        CHECK(refuses(EVENLY_BAD_DATA, "target of row 0 is NaN"));
    }
}

TEST_CASE("each method of weighing has its defaults, and refuses the others' options") {
    auto weights = sized<evenly_weight_options>();
    Checked ok;
    ok(set({{"regression", "1"}}, weights, ok));
    CHECK(weights.ess_fraction == 0.8);
    ok(set({{"ess", "0.5"}, {"regression", "1"}}, weights, ok));
    CHECK(weights.ess_fraction == 0.5);
    ok(set({{"method", "shortcut"}, {"regression", "0"}, {"seed", "1"}}, weights, ok));
    CHECK(weights.ess_fraction == 0.7);
    for (const std::vector<evenly_setting> &settings :
         {std::vector<evenly_setting>{{"method", "shortcut"}, {"tau", "1"}},
          {{"method", "shortcut"}, {"regression", "1"}},
          {{"method", "density"}, {"probe_rows", "100"}},
          {{"regression", "1"}, {"reduce", "pca:2"}}}) {
        CHECK(set(settings, weights, ok) == EVENLY_BAD_ARGUMENT);
        CHECK((ok.says(settings[1].name) && ok.says("no use")));
    }
}
