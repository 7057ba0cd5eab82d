#include <doctest/doctest.h>

#include <array>
#include <set>

#include "collect/rarity.hpp"
#include "collect/rate.hpp"
#include "collect/reservoir.hpp"
#include "placed.hpp"

using namespace evenly;

namespace {

// min(1, c w) that sums to `keep`, by bisection.
std::vector<double> capped_probabilities(const std::vector<double> &weights, double keep) {
    std::vector<double> probabilities(weights.size());
    double low = 0;
    double high = 1e6;
    for (int pass = 0; pass < 100; ++pass) {
        const double c = (low + high) / 2;
        double sum = 0;
        for (size_t i = 0; i < weights.size(); ++i)
            sum += probabilities[i] = std::min(1.0, c * weights[i]);
        (sum < keep ? low : high) = c;
    }
    return probabilities;
}

std::vector<double> uneven_weights(size_t count) {
    std::vector<double> weights(count);
    for (size_t i = 0; i < count; ++i) weights[i] = std::exp(1.5 * Random(7).normal(i));
    return weights;
}

void check_frequencies(const std::vector<double> &counts, const std::vector<double> &probabilities,
                       double trials) {
    for (size_t i = 0; i < counts.size(); ++i) {
        const double p = probabilities[i];
        CHECK(std::fabs(counts[i] / trials - p) <= 4.5 * std::sqrt(p * (1 - p) / trials));
    }
}

struct Gate {
    RateGate gate;
    Random random;
    double probability = 0; // of the last row

    bool keeps(int64_t row, double weight) {
        probability = gate.chance(weight, {});
        gate.book(probability, {});
        return gate.draw(probability, random.uniform(row));
    }
};

} // namespace

TEST_CASE("a reservoir holds each row as often as min(1, c w), and reports that") {
    std::vector<double> weights = uneven_weights(60);
    SUBCASE("in any order") {}
    SUBCASE("lightest first") { std::sort(weights.begin(), weights.end()); }
    SUBCASE("heaviest first") { std::sort(weights.rbegin(), weights.rend()); }
    SUBCASE("all equal") { weights.assign(60, 0.3); }

    for (const int64_t slots : {1, 12}) {
        const std::vector<double> expected = capped_probabilities(weights, slots);
        const int trials = 5000;
        std::vector<double> counts(weights.size());
        double worst = 0;
        for (int seed = 0; seed < trials; ++seed) {
            Placed<Reservoir> reservoir(slots);
            for (size_t row = 0; row < weights.size(); ++row)
                reservoir->offer(row, weights[row], Random(seed));
            for (int64_t slot = 0; slot < slots; ++slot) {
                const int64_t row = reservoir->row(slot);
                counts[row] += 1;
                worst = std::max(worst, std::fabs(reservoir->probability(slot) - expected[row]));
            }
        }
        CHECK(worst < 1e-12);
        check_frequencies(counts, expected, trials);
    }
}

TEST_CASE("a host that overwrites the named slots holds the reservoir's rows") {
    const std::vector<double> weights = uneven_weights(3000);
    Placed<Reservoir> reservoir(50);
    std::vector<int64_t> held(50, -1);
    for (int64_t row = 0; row < 3000; ++row) {
        const Choice choice = reservoir->offer(row, weights[row], Random(1));
        if (row < 50) REQUIRE(choice.slot == row);
        if (choice.slot >= 0) held.at(choice.slot) = row;
        REQUIRE(reservoir->valid(row + 1));
    }
    for (int64_t slot = 0; slot < 50; ++slot) CHECK(reservoir->row(slot) == held[slot]);
    CHECK(std::set<int64_t>(held.begin(), held.end()).size() == 50);
}

TEST_CASE("a rate keeps each row as often as it reports") {
    const std::vector<double> weights = uneven_weights(80);
    const int trials = 10000;
    std::vector<double> counts(weights.size());
    std::vector<double> reported(weights.size());
    for (int seed = 0; seed < trials; ++seed) {
        Gate gate{RateGate(0.2), Random(seed)};
        for (size_t row = 0; row < weights.size(); ++row) {
            counts[row] += gate.keeps(row, weights[row]) ? 1 : 0;
            reported[row] = gate.probability;
        }
    }
    check_frequencies(counts, reported, trials);
}

TEST_CASE("a rate starts at the probabilities that its expected weights call for") {
    const std::vector<double> weights = uneven_weights(64);
    const std::vector<double> expected = capped_probabilities(weights, 0.4 * 64);
    for (size_t i = 0; i < weights.size(); ++i) {
        RateGate gate(0.4);
        gate.expect(64, [&](int64_t row) { return weights[row]; });
        CHECK(gate.chance(weights[i], {}) == doctest::Approx(expected[i]));
    }
}

TEST_CASE("no window is 400 keeps off, even if the weights swing between their extremes") {
    for (const double rate : {0.02, 0.5, 0.99}) {
        Gate gate{RateGate(rate), Random(3)};
        double excess = 0;
        double lowest = 0;
        double highest = 0;
        for (int64_t row = 0; row < 200000; ++row) {
            const double weight = row / 40000 % 2 == 0 ? least_weight : most_weight;
            excess += (gate.keeps(row, weight) ? 1 : 0) - rate;
            lowest = std::min(lowest, excess);
            highest = std::max(highest, excess);
        }
        CHECK(highest - lowest < 400);
    }
}

TEST_CASE("a rate does not fall into step with sensors that take turns") {
    Gate gate{RateGate(0.1), Random(5)};
    std::array<int, 10> kept{};
    for (int64_t row = 0; row < 20000; ++row) kept[row % 10] += gate.keeps(row, 1) ? 1 : 0;
    for (const int count : kept) CHECK(std::abs(count - 200) < 60);
}
