#include <cmath>
#include <functional>

#include "weights/weighed.hpp"

using doctest::Approx;

namespace {

struct Selected {
    std::vector<int64_t> rows;
    Values probabilities;
    evenly_status status = EVENLY_OK;

    bool distinct() const {
        return std::adjacent_find(rows.begin(), rows.end(), std::greater_equal<>()) == rows.end();
    }
};

Selected by_weight(const Values &weights, int64_t keep, uint64_t seed = 0) {
    const auto count = static_cast<int64_t>(weights.size());
    Selected out{std::vector<int64_t>(keep, -1), Values(count)};
    size_t size = 0;
    REQUIRE(evenly_select_weighted_size(count, &size, nullptr) == EVENLY_OK);
    std::vector<char> scratch(size);
    out.status = evenly_select_weighted(weights.data(), count, keep, seed, scratch.data(), size,
                                        out.rows.data(), out.probabilities.data(), nullptr);
    return out;
}

Selected by_density(const Values &log_density, int64_t keep, const Numbers &labels = {}) {
    const auto count = static_cast<int64_t>(log_density.size());
    const int32_t classes = labels.empty() ? 0 : labels.back() + 1;
    Selected out{std::vector<int64_t>(keep, -1), Values(count)};
    size_t size = 0;
    REQUIRE(evenly_select_size(count, classes, &size, nullptr) == EVENLY_OK);
    std::vector<char> scratch(size);
    out.status = evenly_select(log_density.data(), labels.empty() ? nullptr : labels.data(), count,
                               classes, keep, 0, nullptr, scratch.data(), size, out.rows.data(),
                               out.probabilities.data(), nullptr, nullptr);
    return out;
}

} // namespace

TEST_CASE("probabilities are min(1, c w), also when one certain row makes the next certain") {
    const Values expected{0.1, 1, 0.2, 0, 1, 0.3, 0.4};
    const Values found = by_weight({1, 100, 2, 0, 11, 3, 4}, 3).probabilities;
    for (size_t i = 0; i < expected.size(); ++i) CHECK(found[i] == Approx(expected[i]));
}

TEST_CASE("over many seeds each row is kept as often as its probability says") {
    constexpr int seeds = 20000;
    Values weights = normal_log_densities(60, 3);
    for (double &weight : weights) weight = std::exp(-weight);
    weights[0] = weights[31] = 0;
    const Values probabilities = by_weight(weights, 17).probabilities;
    Values kept(weights.size());
    for (int seed = 0; seed < seeds; ++seed) {
        const Selected selected = by_weight(weights, 17, seed);
        REQUIRE((selected.distinct() && selected.rows.front() >= 0));
        for (const int64_t row : selected.rows) ++kept[row];
    }
    for (size_t i = 0; i < kept.size(); ++i) {
        const double p = probabilities[i];
        CHECK(std::abs(kept[i] / seeds - p) <= 4 * std::sqrt(p * (1 - p) / seeds));
    }
}

TEST_CASE("rounding in the weights does not change which rows are kept") {
    Values weights = normal_log_densities(64, 2);
    for (double &weight : weights) weight = std::exp(weight);
    for (int seed = 0; seed < 100; ++seed) {
        Values nudged = weights;
        nudged[seed % 64] *= 1 + 1e-9;
        CHECK(by_weight(nudged, 10, seed).rows == by_weight(weights, 10, seed).rows);
    }
}

TEST_CASE("any number of rows can be kept when log-densities span thousands of nats") {
    Values log_density = normal_log_densities(300, 4);
    for (double &value : log_density) value *= 2000;
    for (int keep = 1; keep <= 300; ++keep) {
        const Selected selected = by_density(log_density, keep);
        REQUIRE(selected.status == EVENLY_OK);
        CHECK((selected.distinct() && selected.rows.front() >= 0));
        CHECK(sum_of(selected.probabilities) == Approx(keep).epsilon(1e-12));
    }
}

TEST_CASE("selection by density flattens it, and with labels shares the rows among classes") {
    Values log_density(1000, std::log(0.9));
    std::fill_n(log_density.begin(), 100, std::log(0.1));
    CHECK(by_density(log_density, 50).probabilities[0] == Approx(0.25));
    const Selected balanced = by_density(Values(1000, 0.0), 50, classes_of_sizes({100, 900}));
    CHECK(std::count_if(balanced.rows.begin(), balanced.rows.end(),
                        [](int64_t row) { return row < 100; }) == 25);
}

TEST_CASE("keeping nothing is allowed, and impossible selections are refused") {
    CHECK(by_weight({1, 2}, 0).probabilities == Values{0, 0});
    CHECK(by_weight({1, 2}, 3).status == EVENLY_BAD_ARGUMENT);
    CHECK(by_weight({1, 0, 0}, 2).status == EVENLY_BAD_DATA);
    CHECK(by_weight({1, -1, 1}, 1).status == EVENLY_BAD_DATA);
    CHECK(by_density({1, INFINITY}, 1).status == EVENLY_BAD_DATA);
}
