#include <algorithm>
#include <cmath>

#include "support/api.hpp"

using namespace testing;

namespace {

double true_banana_density(const Table &table, int64_t i) {
    const double x = table(i, 0);
    const double noise = (table(i, 1) - 0.5 * x * x) / 0.5;
    return -0.5 * (x * x + noise * noise) - std::log(2 * M_PI * 0.5);
}

int64_t count_of(const std::vector<uint8_t> &roles, uint8_t role) {
    return std::count(roles.begin(), roles.end(), role);
}

} // namespace

TEST_CASE("training takes a curved cloud most of the way from a Gaussian to its true density") {
    const Table table = banana(3000);
    Fitted fitted(table, small_flow(40));
    const Values density = fitted.log_density();
    const std::vector<uint8_t> roles = fitted.roles();
    Values truth;
    Values found;
    for (int64_t i = 0; i < table.rows; ++i) {
        if (roles[i] != EVENLY_ROW_HELD_OUT) continue;
        truth.push_back(true_banana_density(table, i));
        found.push_back(density[i]);
    }
    const evenly_fit_summary summary = fitted.summary();
    CHECK(summary.held_out_rows == 300);
    CHECK(summary.baseline_log_likelihood < mean(truth) - 0.25);
    CHECK(summary.held_out_log_likelihood > mean(truth) - 0.08);
    // The model is the best checkpoint, and the figure is in the data's own units.
    CHECK(summary.held_out_log_likelihood == doctest::Approx(mean(found)).epsilon(1e-9));
}

TEST_CASE("a 2-D model integrates to 1 under every scaling") {
    Table table = banana(600);
    for (int64_t i = 0; i < table.rows; ++i) table(i, 0) = 3 * table(i, 0) + (i % 3 == 0 ? 15 : 0);
    constexpr int64_t side = 240;
    const auto along = [](int64_t i) { return (static_cast<double>(i) + 0.5) / side * 14 - 7; };
    // x = 5 + 6 sinh(s) and y = sinh(t) put the grid's points where the mass is.
    const Table grid(side * side, 2, [&](int64_t i, int64_t j) {
        return j == 0 ? 5 + 6 * std::sinh(along(i / side)) : std::sinh(along(i % side));
    });
    for (const int32_t scaling :
         {EVENLY_SCALE_ROBUST, EVENLY_SCALE_ZSCORE, EVENLY_SCALE_MAX_NORM}) {
        evenly_fit_options options = small_flow(8);
        options.scaling = scaling;
        const Values density = Fitted(table, options).score(grid);
        double mass = 0;
        for (int64_t i = 0; i < grid.rows; ++i)
            mass +=
                std::exp(density[i]) * 6 * std::cosh(along(i / side)) * std::cosh(along(i % side));
        CHECK(mass * (14.0 / side) * (14.0 / side) == doctest::Approx(1).epsilon(1e-3));
    }
}

TEST_CASE("a model is the same bits for any thread count and step size, and not for another seed") {
    const Table table = banana(700, 3, 3);
    evenly_fit_options options = small_flow(3);
    options.batch_size = 150;
    options.folds = 2;
    Fitted plain(table, options);
    options.threads = 5;
    options.step_rows = 37;
    const evenly_parallel parallel = backwards(5);
    Fitted split(table, options, nullptr, &parallel);
    CHECK(split.steps > 3 * plain.steps);
    CHECK(split.save() == plain.save());
    CHECK(split.weights(1) == plain.weights(1));
    CHECK(split.score(table.matrix(), table.label_data(), &parallel) == plain.log_density());
    options.seed = 1;
    CHECK(Fitted(table, options).save() != plain.save());
}

TEST_CASE("training stops when patience runs out, and warns if the epochs run out first") {
    evenly_fit_options options = small_flow(200);
    options.patience = 2;
    Fitted gaussian(normal_table(400, 2), options);
    CHECK(gaussian.summary().epochs < 20);
    CHECK(!gaussian.warns(EVENLY_WARN_NOT_CONVERGED));
    CHECK(Fitted(banana(2000), small_flow(2)).warns(EVENLY_WARN_NOT_CONVERGED, "2 epochs so far"));
}

TEST_CASE("progress never falls, and passes through every epoch") {
    const Table table = banana(300);
    Fitted fitted;
    fitted.ok(fitted.start(table, small_flow(4)));
    auto progress = sized<evenly_progress>();
    for (evenly_progress before = progress; progress.done == 0; before = progress) {
        fitted.ok(evenly_fit_step(fitted.fit, nullptr, &progress, &fitted.ok));
        CHECK(progress.fraction >= before.fraction);
        CHECK(progress.epoch - before.epoch <= 1);
    }
    CHECK(progress.epoch == 4);
    CHECK(progress.fraction == 1);
    CHECK(progress.stage == EVENLY_STAGE_DONE);
}

TEST_CASE("a large input is trained on a sample that keeps its rare class, and calibrated on all") {
    Table table = banana(5000);
    for (int64_t i = 0; i < table.rows; ++i) table.labels.push_back(i % 100 == 0);
    evenly_fit_options options = small_flow(2);
    options.sample_rows = 400;
    Fitted fitted(table, options);
    const std::vector<uint8_t> roles = fitted.roles();
    CHECK(count_of(roles, EVENLY_ROW_UNUSED) == 4600);
    for (int64_t i = 0; i < table.rows; i += 100) CHECK(roles[i] != EVENLY_ROW_UNUSED);
    CHECK(fitted.warns(EVENLY_WARN_SAMPLED, "400 of 5000 rows, stratified by class"));
    CHECK(fitted.info().calibration_rows == 5000);
    CHECK(mean(fitted.weigh(table)) == doctest::Approx(1).epsilon(1e-12));
}

TEST_CASE("with 1,000 classes, a row is likelier under its own label") {
    Table table = normal_table(6000, 2);
    for (int64_t i = 0; i < table.rows; ++i) {
        table.labels.push_back(static_cast<int32_t>(i % 1000));
        table(i, 0) += i % 2 == 0 ? 2 : -2;
    }
    Fitted fitted(table, small_flow(6));
    const Values own = fitted.score(table);
    std::rotate(table.labels.begin(), table.labels.begin() + 1, table.labels.end());
    CHECK(mean(own) > mean(fitted.score(table)) + 1);
}

TEST_CASE("without labels, a model with classes sums over them; the ratio rule uses that sum") {
    Table table = banana(300, 2, 2);
    table.labels[1] = 0;
    evenly_weight_options weighing;
    evenly_weight_options_init(EVENLY_PRESET_DEFAULT, sizeof weighing, &weighing, nullptr);
    weighing.label_rule = EVENLY_LABELS_RATIO;
    weighing.tau = weighing.cap_quantile = 1;
    Fitted fitted(table, small_flow(), &weighing);
    const Values marginal = fitted.score(table.matrix(), nullptr);
    const Values first = fitted.score(table.matrix(), Classes(300, 0).data());
    const Values second = fitted.score(table.matrix(), Classes(300, 1).data());
    const Values weights = fitted.weigh(table);
    CHECK(weights == fitted.weights());
    for (int64_t i = 0; i < table.rows; i += 2) {
        CHECK(std::exp(marginal[i]) ==
              doctest::Approx((151 * std::exp(first[i]) + 149 * std::exp(second[i])) / 300));
        CHECK(std::log(weights[i] / weights[0]) ==
              doctest::Approx(marginal[i] - first[i] - marginal[0] + first[0]));
    }
}

TEST_CASE("out of fold, rows lose the advantage of having been trained on") {
    const Table table = normal_table(150, 6);
    evenly_fit_options options = small_flow(60);
    options.held_out_fraction = 0;
    options.hidden = 48;
    options.folds = 3;
    Fitted fitted(table, options);
    const double truth = -3 * (1 + std::log(2 * M_PI));
    CHECK(mean(fitted.log_density()) > truth + 1);
    CHECK(mean(fitted.log_density(1)) < truth);
    CHECK(mean(fitted.weights(1)) == doctest::Approx(1));
    options.folds = 0;
    CHECK(Fitted(table, options).save() == fitted.save());
}

TEST_CASE("calibrating again keeps the density and sets the weights on the new rows") {
    Fitted first(banana(300, 20), small_flow());
    const Table other = normal_table(200, 20, 5);
    const evenly_matrix rows = other.matrix();
    size_t size = 0;
    Fitted second;
    second.ok(evenly_calibrate_size(first.handle, 200, 1, &size, &second.ok));
    second.memory = Buffer(size);
    second.ok(evenly_calibrate_init(first.handle, &rows, nullptr, nullptr, 1, second.memory.data(),
                                    size, &second.fit, &second.ok));
    second.ok(second.run());
    const Values expected = first.score(other);
    first.memory = Buffer(); // the new model stands alone
    CHECK(second.score(other) == expected);
    CHECK(mean(second.weigh(other)) == doctest::Approx(1).epsilon(1e-12));
    CHECK(second.info().lowest_log_density == *std::min_element(expected.begin(), expected.end()));
}

TEST_CASE("float32, column-major and reversed rows score as the same plain rows do") {
    Table table = banana(100, 3);
    for (double &value : table.values) value = static_cast<float>(value);
    Fitted fitted(table, small_flow());
    std::vector<float> by_column(300);
    for (int64_t i = 0; i < 300; ++i)
        by_column[i] = static_cast<float>(table(99 - i % 100, i / 100));
    CHECK(fitted.score({&by_column[99], EVENLY_FLOAT32, 100, 3, -4, 400}, nullptr) ==
          fitted.score(table));
}
