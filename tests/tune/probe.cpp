#include "learn/probe.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "support/placed.hpp"

using namespace evenly;
using doctest::Approx;

TEST_CASE("the minimizer finds the bottom of a narrow valley") {
    Placed<Minimizer> placed(20);
    Minimizer &minimizer = placed.object;
    std::fill(minimizer.point().begin(), minimizer.point().end(), 0.0);
    minimizer.start();
    for (bool done = false; !done;) {
        double value = 0;
        for (int j = 0; j < 20; ++j) {
            const double steepness = std::pow(1.3, j), away = minimizer.point()[j] - j;
            value += steepness * away * away / 2;
            minimizer.gradient()[j] = steepness * away;
        }
        done = minimizer.report(value);
    }
    for (int j = 0; j < 20; ++j) CHECK(std::abs(minimizer.point()[j] - j) < 1e-3);
}

TEST_CASE("the probe for targets is weighted ridge regression") {
    // One feature, so the coefficient is sum(w x y) / (sum(w x x) + penalty).
    std::vector<float> features, targets, weights;
    std::vector<double> penalty{50};
    double cross = 0, squares = 0;
    for (int i = 0; i < 700; ++i) {
        features.push_back(static_cast<float>(std::sin(i)));
        targets.push_back(features[i] * (i % 2 == 0 ? 3.0F : -1.0F));
        weights.push_back(i % 2 == 0 ? 1.5F : 0.5F);
        cross += weights[i] * features[i] * targets[i];
        squares += weights[i] * features[i] * features[i];
    }
    const ProbeRows rows{{span_of(features), 700, 1}, {}, span_of(targets)};
    Placed<Probe> probe(1, 1);
    probe.object.start(rows, span_of(weights), span_of(penalty));
    while (!probe.object.step()) continue;

    std::vector<double> losses(700);
    probe.object.losses(rows, 0, 700, span_of(losses));
    const double residual = cross / (squares + 50) * features[699] - targets[699];
    CHECK(losses[699] == Approx(residual * residual).epsilon(1e-3));
}

TEST_CASE("the probe for classes answers with the heaviest class of each kind of row") {
    // Rows 0 to 2 share one feature and rows 3 to 5 the other.
    std::vector<float> features{1, 0, 1, 0, 1, 0, 0, 1, 0, 1, 0, 1};
    std::vector<int32_t> labels{0, 1, 2, 0, 1, 2};
    std::vector<float> weights{0.9F, 1.2F, 0.9F, 0.5F, 1.2F, 1.3F};
    std::vector<double> penalties{0, 0}, losses(6);
    const ProbeRows rows{{span_of(features), 6, 2}, span_of(labels), {}};
    Placed<Probe> probe(2, 3);
    probe.object.start(rows, span_of(weights), span_of(penalties));
    while (!probe.object.step()) continue;
    probe.object.losses(rows, 0, 6, span_of(losses));
    CHECK(losses == std::vector<double>{1, 0, 1, 1, 1, 0});
}
