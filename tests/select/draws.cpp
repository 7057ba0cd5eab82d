// The methods that draw at random: sample and rare.
#include <numeric>

#include "select/selector.hpp"

using namespace testing;

namespace {

double sum(const Values &values) { return std::accumulate(values.begin(), values.end(), 0.0); }
double least(const Values &values) { return *std::min_element(values.begin(), values.end()); }

} // namespace

TEST_CASE("over seeds, sample keeps each row as often as its probability says") {
    Selector selector(clusters({30, 6, 12}), EVENLY_METHOD_SAMPLE);
    for (int64_t row = 0; row < 48; ++row) selector.priority.push_back(row % 4);
    selector.have = rows_of(selector.table, {1, 2, 40});
    constexpr int seeds = 1500;
    selector.choose(8);
    const Values chances = selector.probabilities();
    CHECK(sum(chances) == doctest::Approx(8));
    CHECK(least(chances) >= 0.1 / 30);

    Values counts(48);
    for (int seed = 0; seed < seeds; ++seed) {
        selector.fitting.seed = seed;
        for (const int64_t row : selector.choose(8)) counts[row] += 1;
    }
    CHECK(selector.probabilities() == chances);
    for (int64_t row = 0; row < 48; ++row) {
        const double p = chances[row];
        CHECK(std::fabs(counts[row] - seeds * p) <= 4 * std::sqrt(seeds * p * (1 - p)) + 1e-6);
    }
}

TEST_CASE("sample's estimates are unbiased, and on clusters tighter than a random sample's") {
    Selector selector(unlabelled(clusters({200, 20, 5, 75})), EVENLY_METHOD_SAMPLE);
    Values column;
    for (int64_t row = 0; row < 300; ++row) column.push_back(selector.table(row, 0));
    double variance = 0;
    for (const double value : column) variance += std::pow(value - mean(column), 2) / 299;
    const double random_variance = variance / 15 * (1 - 15.0 / 300);

    constexpr int seeds = 100;
    Values errors, squares;
    for (int seed = 0; seed < seeds; ++seed) {
        selector.fitting.seed = seed;
        const Rows kept = selector.choose(15);
        const Values stands_for = selector.explained().stands_for;
        double estimate = 0;
        for (size_t i = 0; i < kept.size(); ++i) estimate += column[kept[i]] * stands_for[i] / 300;
        errors.push_back(estimate - mean(column));
        squares.push_back(errors.back() * errors.back());
    }
    CHECK(std::fabs(mean(errors)) < 4 * std::sqrt(mean(squares) / seeds));
    CHECK(mean(squares) < random_variance / 10);
}

TEST_CASE("every row has a chance, whatever the budget leaves for its class or block") {
    Selector selector(clusters({2000, 300, 300, 1}), EVENLY_METHOD_SAMPLE);
    selector.have = rows_of(selector.table, Rows(40, 2100)); // so class 1 is far ahead
    for (const int64_t keep : {1, 3, 4, 30, 2200, 2601}) {
        selector.choose(keep);
        CHECK(least(selector.probabilities()) > 0);
        CHECK(sum(selector.probabilities()) == doctest::Approx(keep));
    }
}

TEST_CASE("rare finds rows far out in one column, on both sides of the reducer's threshold") {
    for (const int64_t columns : {12, 17, 40}) {
        CAPTURE(columns);
        Selector selector(with_far_rows(3000, columns, 15, 9), EVENLY_METHOD_RARE);
        selector.use_small_flow();
        selector.choose(60);
        CHECK(selector.kept_below(15) >= 12);
        CHECK(sum(selector.probabilities()) == doctest::Approx(60));
    }
}

TEST_CASE("rare counts what PCA leaves out") {
    // Four wide columns are all that PCA keeps. The odd rows are ordinary in those.
    Selector selector(with_far_rows(2000, 20, 0, 0), EVENLY_METHOD_RARE);
    for (int64_t i = 0; i < 2000; ++i)
        for (int64_t j = 0; j < 4; ++j) selector.table(i, j) *= 4;
    for (int64_t i = 0; i < 10; ++i) selector.table(i, 4 + i) = 9;
    selector.use_small_flow();
    selector.choose(40);
    CHECK(selector.kept_below(10) == 10);

    SUBCASE("but not for a caller who names no method, who gets evenly_select's rows") {
        Fitted fitted(selector.table, selector.fitting);
        evenly_weight_options options;
        size_t size = 0;
        Checked ok;
        ok(evenly_select_options_init(EVENLY_REDUCE_PCA, sizeof options, &options, &ok));
        ok(evenly_select_size(2000, 0, &size, &ok));
        Rows expected(40);
        ok(evenly_select(fitted.log_density().data(), nullptr, 2000, 0, 40, 0, &options,
                         Buffer(size).data(), size, expected.data(), nullptr, nullptr, &ok));
        Selector with_model(selector.table);
        with_model.model = fitted.handle;
        CHECK(with_model.choose(40) == expected);
    }
}

TEST_CASE("rare passes over rows in hand and rows of priority 0") {
    Selector selector(with_far_rows(1000, 4, 10, 9), EVENLY_METHOD_RARE);
    selector.use_small_flow();
    selector.have = rows_of(selector.table, {0, 1, 2});
    selector.priority.assign(1000, 5);
    selector.priority[3] = 0;
    selector.choose(50);
    CHECK(selector.kept_below(4) == 0);
    CHECK(selector.kept_below(10) == 6);
}
