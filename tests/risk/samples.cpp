#include <algorithm>
#include <numeric>

#include "risk/calls.hpp"

using namespace risk_tests;
using evenly::Random;

namespace {

constexpr double lower[] = {0, 0};
constexpr double upper[] = {1, 1};

Values uniform_values(uint64_t seed, int count) {
    Values values(count);
    for (int i = 0; i < count; ++i) values[i] = Random(seed).uniform(i);
    return values;
}

evenly_estimate wasserstein(const Values &a, const Values &b, int64_t columns, int64_t max_rows) {
    const evenly_matrix first = matrix(a, columns), second = matrix(b, columns);
    auto scratch = scratch_for(evenly_wasserstein_size, max_rows);
    auto estimate = blank<evenly_estimate>();
    REQUIRE(evenly_wasserstein(&first, &second, max_rows, 0, scratch.data(), scratch.size(),
                               &estimate, nullptr) == EVENLY_OK);
    return estimate;
}

evenly_status try_entropy(const Values &values, int64_t bins, evenly_entropy_report &report,
                          evenly_error *error) {
    const evenly_matrix points = matrix(values, 2);
    auto scratch = scratch_for(evenly_entropy_size, points.rows);
    return evenly_entropy(&points, lower, upper, bins, scratch.data(), scratch.size(), &report,
                          error);
}

evenly_entropy_report entropy(const Values &values, int64_t bins) {
    auto report = blank<evenly_entropy_report>();
    REQUIRE(try_entropy(values, bins, report, nullptr) == EVENLY_OK);
    return report;
}

evenly_estimate adversary(const Values &values, const Values &losses, int64_t bins, double gamma,
                          uint8_t *chosen = nullptr) {
    const evenly_matrix points = matrix(values, 2);
    auto scratch = scratch_for(evenly_entropy_size, points.rows);
    auto estimate = blank<evenly_estimate>();
    REQUIRE(evenly_adversary(&points, losses.data(), lower, upper, bins, gamma, scratch.data(),
                             scratch.size(), chosen, &estimate, nullptr) == EVENLY_OK);
    return estimate;
}

// Errors in a strip along one side of the square.
Values strip_losses(const Values &points, double width) {
    Values losses;
    for (size_t i = 0; i < points.size(); i += 2) losses.push_back(points[i] < width);
    return losses;
}

double entropy_of_chosen(const Values &points, const std::vector<uint8_t> &chosen, int bins) {
    Values counts(bins * bins);
    for (size_t i = 0; i < chosen.size(); ++i)
        counts[static_cast<int>(points[2 * i] * bins) * bins +
               static_cast<int>(points[2 * i + 1] * bins)] += chosen[i];
    const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
    double sum = 0;
    for (const double count : counts)
        sum -= count > 0 ? count / total * std::log(count / total) : 0;
    return sum;
}

// The adversary as the paper words it: try every point at every step. Gives the set's size.
int64_t slow_adversary(const Values &points, const Values &losses, int bins, double wanted) {
    std::vector<uint8_t> chosen(losses.begin(), losses.end());
    while (entropy_of_chosen(points, chosen, bins) < wanted) {
        size_t best = 0;
        double highest = -1;
        for (size_t i = 0; i < chosen.size(); ++i) {
            if (chosen[i] == 1) continue;
            chosen[i] = 1;
            const double value = entropy_of_chosen(points, chosen, bins);
            chosen[i] = 0;
            if (value > highest) best = i;
            highest = std::max(highest, value);
        }
        chosen[best] = 1;
    }
    return std::count(chosen.begin(), chosen.end(), 1);
}

} // namespace

TEST_CASE("W1 is the cheapest of all matchings") {
    for (uint64_t seed = 0; seed < 30; ++seed) {
        const Values a = uniform_values(2 * seed, 14), b = uniform_values(2 * seed + 1, 14);
        int order[] = {0, 1, 2, 3, 4, 5, 6};
        double cheapest = HUGE_VAL;
        do {
            double cost = 0;
            for (int i = 0; i < 7; ++i)
                cost += std::hypot(a[2 * i] - b[2 * order[i]], a[2 * i + 1] - b[2 * order[i] + 1]);
            cheapest = std::min(cheapest, cost / 7);
        } while (std::next_permutation(order, order + 7));
        CHECK(wasserstein(a, b, 2, 20).value == near(cheapest));
    }
}

TEST_CASE("on a line W1 matches the points in order, even with repeats") {
    Values a = uniform_values(1, 300), b = uniform_values(2, 300);
    for (double &value : b) value = std::round(10 * value) / 10;
    const evenly_estimate estimate = wasserstein(a, b, 1, 300);
    std::sort(a.begin(), a.end());
    std::sort(b.begin(), b.end());
    double cost = 0;
    for (int i = 0; i < 300; ++i) cost += std::fabs(a[i] - b[i]) / 300;
    CHECK(estimate.value == near(cost));
    CHECK(estimate.kind == EVENLY_RISK_UPPER_ESTIMATE);
}

TEST_CASE("W1 draws its subsample from all the rows") {
    Values rising = uniform_values(1, 5000);
    std::sort(rising.begin(), rising.end());
    const evenly_estimate estimate = wasserstein(rising, Values(200, 0.0), 1, 150);
    CHECK(estimate.rows == 150);
    CHECK(estimate.value == near(0.5, 0.15));
}

TEST_CASE("the binned entropy is that of the cells' shares") {
    const evenly_entropy_report report = entropy({0, 0, 0.2, 0.4, 1, 1, 0.1, 0.9}, 2);
    CHECK(report.entropy == near(1.5 * std::log(2.0)));
    // Two points share one of four cells a quarter of the time.
    CHECK(entropy({0, 0, 1, 1}, 2).uniform_entropy == near(0.75 * std::log(2.0)));
    CHECK(entropy({0, 0, 1, 1}, 1).uniform_entropy == 0);
}

TEST_CASE("the entropy gap allows for the estimator's bias") {
    const evenly_entropy_report sparse = entropy(uniform_values(1, 20000), 100);
    CHECK(std::log(10000.0) - sparse.uniform_entropy == near(0.5734, 1e-3));
    CHECK(sparse.gap < 0.02);

    Values quarter = uniform_values(2, 40000);
    for (double &value : quarter) value /= 2;
    CHECK(entropy(quarter, 10).gap == near(std::log(4.0), 0.005));
}

TEST_CASE("the entropy refuses points outside the box, and too many cells") {
    auto report = blank<evenly_entropy_report>();
    evenly_error error{};
    CHECK(try_entropy({0, 0, 0.5, 1.5}, 10, report, &error) == EVENLY_BAD_DATA);
    CHECK(mentions(error, "row 1, column 1 is 1.5"));
    CHECK(try_entropy({NAN, 0}, 10, report, &error) == EVENLY_BAD_DATA);
    CHECK(try_entropy({0, 0}, INT64_C(1) << 40, report, &error) == EVENLY_TOO_LARGE);
}

TEST_CASE("the adversary builds the set that a literal greedy search does") {
    for (uint64_t seed = 0; seed < 6; ++seed) {
        const Values points = uniform_values(seed, 300);
        const Values losses = strip_losses(points, 0.15);
        const double whole = entropy_of_chosen(points, std::vector<uint8_t>(150, 1), 5);
        for (const double gamma : {0.01, 0.2, 0.8, 3.0}) {
            std::vector<uint8_t> chosen(150, 7);
            const evenly_estimate estimate = adversary(points, losses, 5, gamma, chosen.data());
            CHECK(estimate.rows == slow_adversary(points, losses, 5, whole - gamma));
            CHECK(estimate.rows == std::accumulate(chosen.begin(), chosen.end(), 0));
            CHECK(entropy_of_chosen(points, chosen, 5) >= whole - gamma);
            CHECK(estimate.value ==
                  near(std::accumulate(losses.begin(), losses.end(), 0.0) / estimate.rows));
        }
    }
}

TEST_CASE("the adversary finds far less than the exact DD risk") {
    const Values points = uniform_values(1, 20000);
    const evenly_estimate estimate = adversary(points, strip_losses(points, 0.02), 100, 0.99);
    CHECK(estimate.value == near(0.10, 0.15));
    CHECK(known(0.02, 0.99).dd_risk == near(0.43, 0.02));
    CHECK(estimate.kind == EVENLY_RISK_LOWER_ESTIMATE);
    CHECK(adversary(points, Values(10000, 0.0), 100, 20).value == 0);
}
