#include <algorithm>
#include <cmath>
#include <string>

#include "shortcut/weigher.hpp"
#include "support/typed.hpp"

using namespace testing;
using doctest::Approx;

namespace {

int64_t wrong_looks(Weigher &weigher, const Marked &rows, int32_t classes) {
    Classes looks(rows.rows), groups(rows.rows);
    weigher.ok(
        evenly_weighing_groups(weigher.handle, looks.data(), groups.data(), nullptr, &weigher.ok));
    int64_t wrong = 0;
    for (int64_t i = 0; i < rows.rows; ++i)
        wrong += looks[i] != rows.traits[i] || groups[i] != rows.labels[i] * classes + looks[i];
    return wrong;
}

std::vector<int64_t> suspects(Weigher &weigher) {
    std::vector<int64_t> rows(weigher.shortcut().suspects);
    weigher.ok(evenly_weighing_suspects(weigher.handle, rows.data(), nullptr, &weigher.ok));
    return rows;
}

int64_t mislabelled(const Marked &rows, const std::vector<int64_t> &among) {
    return std::count_if(among.begin(), among.end(),
                         [&](int64_t i) { return rows.labels[i] != rows.truth[i]; });
}

// Whether the weights are those of class balancing, and the message says so.
bool only_balances(Weigher &weigher, const Table &rows) {
    const int32_t classes = *std::max_element(rows.labels.begin(), rows.labels.end()) + 1;
    Values totals(classes);
    for (const int32_t label : rows.labels) totals[label] += classes;
    for (int64_t i = 0; i < rows.rows; ++i)
        if (weigher.weights[i] * totals[rows.labels[i]] != Approx(rows.rows)) return false;
    const evenly_shortcut_summary found = weigher.shortcut();
    return found.minority_rows == 0 && std::strstr(found.message, "only balance") != nullptr;
}

} // namespace

TEST_CASE("a shortcut's groups are found, and get equal totals") {
    for (const int32_t classes : {2, 3}) {
        const Marked rows(3000, {classes, 0.92});
        Weigher weigher(rows);
        weigher.ok(weigher.run());
        const evenly_shortcut_summary found = weigher.shortcut();
        REQUIRE(found.finding == EVENLY_FINDING_SHORTCUT);
        CHECK(wrong_looks(weigher, rows, classes) == 0);
        CHECK(found.accuracy_after > found.accuracy_before + 0.3);
        CHECK(found.suspects < 15);
        for (int32_t group = 0; group < classes * classes; ++group)
            CHECK(weigher.share([&](int64_t i) {
                return rows.labels[i] * classes + rows.traits[i] == group;
            }) == Approx(1.0 / (classes * classes)));
    }
}

TEST_CASE("rows outside the probes' sample get their groups too") {
    const Marked rows(6000);
    Weigher weigher(rows);
    weigher.options.probe_rows = 1500;
    weigher.ok(weigher.run());
    CHECK(wrong_looks(weigher, rows, 2) == 0);
}

TEST_CASE("an embedding's seldom active features do not hide a shortcut") {
    const Marked dense(2000);
    Table rows = normal_table(dense.rows, 128, 1);
    rows.labels = dense.labels;
    for (int64_t i = 0; i < rows.rows; ++i)
        for (int64_t j = 0; j < rows.columns; ++j)
            rows(i, j) = j < dense.columns ? dense.values[i * dense.columns + j]
                                           : 3 * std::max(rows(i, j) - 2.2, 0.0);
    Weigher weigher(rows);
    weigher.options.probe_dimensions = 8;
    weigher.ok(weigher.run());
    CHECK(wrong_looks(weigher, dense, 2) == 0);
}

TEST_CASE("a category can be the shortcut") {
    Marked rows(2000, {2, 0.95, 2, 0});
    for (int64_t i = 0; i < rows.rows; ++i) rows(i, 2) = rows.traits[i];
    const Typed typed(rows, {number, number, category, number, number, number});
    Weigher weigher(rows);
    weigher.ok(weigher.run());
    CHECK(wrong_looks(weigher, rows, 2) == 0);
}

TEST_CASE("wrong labels are listed, and hold less weight than the true minority") {
    const Marked rows(4000, {2, 0.95, 2, 8, 0.1});
    Weigher weigher(rows);
    weigher.ok(weigher.run());
    REQUIRE(weigher.shortcut().finding == EVENLY_FINDING_SHORTCUT);
    // They are two thirds of the minority, so without a limit they would hold a third.
    const double wrong = weigher.share([&](int64_t i) { return rows.labels[i] != rows.truth[i]; });
    CHECK(wrong < 0.25);
    const std::vector<int64_t> listed = suspects(weigher);
    CHECK(mislabelled(rows, listed) > 240); // of about 400
    CHECK(mislabelled(rows, listed) > 0.9 * static_cast<double>(listed.size()));
}

TEST_CASE("a class whose minority is all wrong labels gets next to no weight for it") {
    Marked rows(4000, {2, 0.9});
    for (int64_t i = 0; i < rows.rows; i += 2) {
        if (rows.traits[i] == 0) continue;
        rows(i, 0) -= 2; // class 0's minority becomes rows of class 1 in all but the label
        rows(i, 1) += 2;
    }
    Weigher weigher(rows);
    weigher.ok(weigher.run());
    CHECK(weigher.share([&](int64_t i) { return i % 2 == 0 && rows.traits[i] == 1; }) < 0.06);
    CHECK(weigher.share([&](int64_t i) { return i % 2 == 1 && rows.traits[i] == 0; }) > 0.2);
}

TEST_CASE("classes that only overlap are balanced, at any overlap and size") {
    for (uint64_t seed = 0; seed < 24; ++seed) {
        const auto classes = static_cast<int32_t>(2 + seed % 3);
        const Marked rows(seed % 2 == 0 ? 240 : 1200,
                          {classes, 0.95, static_cast<double>(seed % 5), 0, 0, seed});
        Weigher weigher(rows);
        weigher.ok(weigher.run());
        CHECK(weigher.shortcut().finding != EVENLY_FINDING_SHORTCUT);
        CHECK(only_balances(weigher, rows));
    }
}

TEST_CASE("a trait of modest strength counts only if it is alike in both classes") {
    for (const bool alike : {true, false}) {
        Marked rows(4000, {2, 0.92, 1.5, 3.5});
        // The two minorities become kinds of their own, with nothing in common.
        for (int64_t i = 0; !alike && i < rows.rows; ++i)
            if (rows.traits[i] != rows.labels[i]) rows(i, 4 + rows.labels[i]) += 5;
        Weigher weigher(rows);
        weigher.ok(weigher.run());
        CHECK((weigher.shortcut().finding == EVENLY_FINDING_SHORTCUT) == alike);
    }
}

TEST_CASE("wrong labels alone are no shortcut, but are listed") {
    const Marked rows(3000, {2, 1, 0, 8, 0.05});
    Weigher weigher(rows);
    weigher.ok(weigher.run());
    CHECK(weigher.shortcut().finding == EVENLY_FINDING_WRONG_LABELS);
    CHECK(only_balances(weigher, rows));
    const std::vector<int64_t> listed = suspects(weigher);
    CHECK(listed.size() > 120);
    CHECK(mislabelled(rows, listed) == listed.size());
}

TEST_CASE("a trait that a model does not lean on is left alone") {
    const Marked rows(3000, {2, 0.85, 6, 14});
    Weigher weigher(rows);
    weigher.ok(weigher.run());
    CHECK(weigher.shortcut().finding == EVENLY_FINDING_NO_GAIN);
    CHECK(only_balances(weigher, rows));
}

TEST_CASE("a trait that three rows in ten lack is an ordinary predictor") {
    const Marked rows(3000, {2, 0.7, 1});
    Weigher weigher(rows);
    weigher.ok(weigher.run());
    CHECK(weigher.shortcut().finding == EVENLY_FINDING_NO_MINORITY);
}

TEST_CASE("an assumed shortcut evens out the probe's mistakes, and says that it saw no sign") {
    const Marked rows(2000, {2, 0.95, 1.5, 0});
    Weigher weigher(rows);
    weigher.options.assume_shortcut = 1;
    weigher.ok(weigher.run());
    const evenly_shortcut_summary found = weigher.shortcut();
    CHECK(found.finding == EVENLY_FINDING_NO_MINORITY);
    CHECK(std::strstr(found.message, "all the same") != nullptr);
    CHECK(found.minority_rows > 200); // the Bayes error is 14%
    CHECK(weigher.summary.ess_fraction < 0.8);
    CHECK(mean(weigher.weights) == Approx(1));
}

TEST_CASE("too few rows, for all or for each class, are said to be so") {
    for (const Marked &rows : {Marked(99), Marked(150, {10})}) {
        Weigher weigher(rows);
        weigher.ok(weigher.run());
        CHECK(weigher.shortcut().finding == EVENLY_FINDING_TOO_FEW_ROWS);
        CHECK(only_balances(weigher, rows));
    }
}

TEST_CASE("equal rows, an empty class and a class of one row give finite weights") {
    for (const bool equal : {false, true}) {
        Marked rows(1000);
        if (equal) std::fill(rows.values.begin(), rows.values.end(), 3.0);
        rows.labels[5] = 3;
        Weigher weigher(rows);
        weigher.options.assume_shortcut = 1;
        weigher.ok(weigher.run());
        CHECK(mean(weigher.weights) == Approx(1));
        CHECK(*std::min_element(weigher.weights.begin(), weigher.weights.end()) > 0);
        CHECK((weigher.summary.warnings & EVENLY_WARN_SMALL_CLASS) != 0);
    }
}

TEST_CASE("threads and step sizes leave a shortcut's weights as they are") {
    const Marked rows(2000, {2, 0.95, 2, 8, 0.1});
    Weigher alone(rows), shared(rows);
    const evenly_parallel parallel = backwards(3);
    shared.parallel = &parallel;
    shared.fit.threads = 3;
    shared.fit.step_rows = 77;
    alone.ok(alone.run());
    shared.ok(shared.run());
    CHECK(alone.weights == shared.weights);
}
