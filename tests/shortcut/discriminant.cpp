#include "shortcut/discriminant.hpp"

#include <doctest/doctest.h>

#include "base/random.hpp"
#include "support/placed.hpp"

using namespace evenly;

TEST_CASE("a discriminant's scores are Mahalanobis distances to the other folds' means") {
    constexpr int64_t rows = 60;
    constexpr double ridge = 0.5;
    const Random random(3);
    std::vector<float> features;
    std::vector<uint8_t> folds;
    std::vector<int32_t> classes;
    std::vector<double> weights, penalties = {1, 4, 0}, scores(3);
    for (int64_t i = 0; i < rows; ++i) {
        const auto x = static_cast<float>(random.normal(i) + static_cast<double>(i % 2));
        features.insert(features.end(), {x, x + static_cast<float>(random.normal(rows + i)), 1});
        folds.push_back(i % FoldedRows::fold_count);
        classes.push_back(static_cast<int32_t>(i % 2));
        weights.push_back(1 + static_cast<double>(i % 3));
    }
    const Dense<const float> table(span_of(features), rows, 3);
    Placed<Discriminant> probe(3, 3);
    probe.object.start({table, span_of(folds), span_of(penalties)}, span_of(classes),
                       span_of(weights), ridge);
    while (!probe.object.step()) continue;
    probe.object.score(table[0], 0, span_of(scores));

    // Of `value(row)` by the weights, over the rows that are `chosen`.
    const auto average = [&](const auto &value, const auto &chosen) {
        double sum = 0, total = 0;
        for (int64_t i = 0; i < rows; ++i) {
            sum += chosen(i) ? weights[i] * value(table[i]) : 0;
            total += chosen(i) ? weights[i] : 0;
        }
        return sum / total;
    };
    const auto covariance = [&](int a, int b) {
        const auto all = [](int64_t) { return true; };
        return average([&](auto row) { return double{row[a]} * row[b]; }, all) -
               average([&](auto row) { return row[a]; }, all) *
                   average([&](auto row) { return row[b]; }, all);
    };
    const double xx = covariance(0, 0) + ridge, yy = covariance(1, 1) + 4 * ridge;
    const double xy = covariance(0, 1);
    const auto squared_distance_to = [&](int32_t label) {
        const auto trains = [&](int64_t i) { return folds[i] != 0 && classes[i] == label; };
        const double x = table[0][0] - average([](auto row) { return row[0]; }, trains);
        const double y = table[0][1] - average([](auto row) { return row[1]; }, trains);
        return (yy * x * x - 2 * xy * x * y + xx * y * y) / (xx * yy - xy * xy);
    };
    CHECK(scores[1] - scores[0] ==
          doctest::Approx((squared_distance_to(0) - squared_distance_to(1)) / 2));
    CHECK(scores[2] == -HUGE_VAL);
}
