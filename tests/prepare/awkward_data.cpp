// Ordinary faults in data, each laid over a Gaussian whose true density is known.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/api.hpp"

using namespace testing;

namespace {

Values ranks(const Values &values) {
    std::vector<size_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(),
              [&](size_t a, size_t b) { return values[a] < values[b]; });
    Values rank(values.size());
    for (size_t i = 0; i < order.size(); ++i) rank[order[i]] = static_cast<double>(i);
    return rank;
}

// Spearman's, over the rows that `truth` has.
double rank_correlation(Values found, const Values &truth) {
    found.resize(truth.size());
    const Values a = ranks(found);
    const Values b = ranks(truth);
    const auto n = static_cast<double>(a.size());
    double squares = 0;
    for (size_t i = 0; i < a.size(); ++i) squares += (a[i] - b[i]) * (a[i] - b[i]);
    return 1 - 6 * squares / (n * (n * n - 1));
}

struct Gaussian {
    static constexpr int64_t rows = 2000;
    Table noise = normal_table(rows, 5, 11);
    Table clean{rows, 4, [this](int64_t i, int64_t j) {
                    return noise(i, j) + (j > 0 ? 0.8 * noise(i, j - 1) : 0);
                }};
    Values truth = Values(rows, -2 * std::log(2 * M_PI));

    Gaussian() {
        for (int64_t i = 0; i < 4 * rows; ++i)
            truth[i / 4] -= 0.5 * std::pow(noise(i / 4, i % 4), 2);
    }

    template <class Cell> Table with_column(Cell cell) const {
        return {rows, 5, [&](int64_t i, int64_t j) { return j < 4 ? clean(i, j) : cell(i); }};
    }

    Fitted fit_well(const Table &table, double least = 0.99) const {
        Fitted fitted(table, small_flow(10));
        CHECK(rank_correlation(fitted.log_density(), truth) > least);
        return fitted;
    }
};

double two_modes(double x) {
    return std::log(0.25 * std::exp(-0.5 * (x - 8) * (x - 8)) + 0.75 * std::exp(-0.5 * x * x)) -
           0.5 * std::log(2 * M_PI);
}

double heaviest_share(const Values &weights) {
    return *std::max_element(weights.begin(), weights.end()) / static_cast<double>(weights.size());
}

} // namespace

TEST_CASE_FIXTURE(Gaussian, "a constant column is left out and named, even with rounding noise") {
    Fitted fitted = fit_well(with_column([](int64_t i) { return i % 2 == 0 ? 0.3 : 0.1 + 0.2; }));
    CHECK(fitted.info().dimensions == 4);
    CHECK(fitted.warns(EVENLY_WARN_CONSTANT_COLUMNS, "column 4"));
}

TEST_CASE_FIXTURE(Gaussian, "a copied or dependent column is left out and named") {
    for (const double mix : {0.0, -2.5}) {
        Fitted fitted = fit_well(with_column([&](int64_t i) {
            return std::round(1e6 * (clean(i, 0) + mix * clean(i, 2) + 3)) / 1e6;
        }));
        CHECK(fitted.info().dimensions == 4);
        CHECK(fitted.warns(EVENLY_WARN_DEPENDENT_COLUMNS, "column 4"));
    }
}

TEST_CASE_FIXTURE(Gaussian, "a closely correlated column is kept") {
    const Table table = with_column([&](int64_t i) { return clean(i, 0) + 1e-3 * noise(i, 4); });
    for (int64_t i = 0; i < rows; ++i) truth[i] -= 0.5 * noise(i, 4) * noise(i, 4);
    CHECK(fit_well(table).info().dimensions == 5);
}

TEST_CASE_FIXTURE(Gaussian, "an outlier is named, scored lowest, and kept out of training") {
    for (const double size : {1e6, -1e300}) {
        for (int64_t j = 0; j < 3; ++j) clean(rows - 1, j) = size;
        truth.resize(rows - 1);
        Fitted fitted = fit_well(clean);
        CHECK(fitted.warns(EVENLY_WARN_OUTLIERS, "row 1999"));
        CHECK(fitted.roles().back() == EVENLY_ROW_OUTLIER);
        CHECK(fitted.log_density().back() == fitted.info().lowest_log_density);
        CHECK(heaviest_share(fitted.weights()) < 0.01);
    }
}

TEST_CASE_FIXTURE(Gaussian, "an offset or a tiny scale changes the density only by its Jacobian") {
    for (int64_t i = 0; i < rows; ++i) {
        clean(i, 0) += 1e9;
        clean(i, 1) *= 1e-8;
    }
    CHECK(std::fabs(mean(fit_well(clean).log_density()) - mean(truth) - std::log(1e8)) < 0.03);
}

TEST_CASE_FIXTURE(Gaussian, "a flag is as rare as its share, however it is coded") {
    for (int64_t i = 0; i < rows; i += 20) truth[i] -= std::log(19.0);
    for (const double code : {1.0, 0.37, 100.0}) {
        Fitted fitted =
            fit_well(with_column([&](int64_t i) { return i % 20 == 0 ? code : 0; }), 0.98);
        const Values density = fitted.log_density();
        Values errors[2];
        for (int64_t i = 0; i < rows; ++i) errors[i % 20 == 0].push_back(density[i] - truth[i]);
        CHECK(std::fabs(mean(errors[1]) - mean(errors[0])) < 0.25);
        auto column = sized<evenly_column_info>();
        fitted.ok(evenly_model_describe_column(fitted.handle, 4, &column, &fitted.ok));
        CHECK(column.step == code);
    }
}

TEST_CASE_FIXTURE(Gaussian, "the zeros of a sparse column do not become a spike") {
    Fitted fitted(with_column([&](int64_t i) { return i % 2 == 0 ? 0 : std::exp(noise(i, 4)); }),
                  small_flow(10));
    const Values density = fitted.log_density();
    for (int64_t i = 0; i < rows; i += 2) CHECK(density[i] - truth[i] < 4);
}

TEST_CASE_FIXTURE(Gaussian, "heavy tails are fitted") {
    const Table cauchy(rows, 3, [](int64_t i, int64_t j) {
        return std::tan(M_PI * (evenly::Random(j).uniform(i) - 0.5));
    });
    std::fill(truth.begin(), truth.end(), 0);
    for (int64_t i = 0; i < 3 * rows; ++i)
        truth[i / 3] -= std::log(M_PI * (1 + cauchy.values[i] * cauchy.values[i]));
    CHECK(fit_well(cauchy, 0.97).summary().held_out_log_likelihood > mean(truth) - 0.5);
}

TEST_CASE_FIXTURE(Gaussian, "a column with two modes is fitted, beside others or alone") {
    const auto modes = [&](int64_t i) { return noise(i, 4) + (i % 4 == 0 ? 8 : 0); };
    for (int64_t i = 0; i < rows; ++i) truth[i] += two_modes(modes(i));
    fit_well(with_column(modes));
    for (int64_t i = 0; i < rows; ++i) truth[i] = two_modes(modes(i));
    Fitted alone = fit_well(Table(rows, 1, [&](int64_t i, int64_t) { return modes(i); }));
    CHECK(std::fabs(mean(alone.log_density()) - mean(truth)) < 0.02);
}

TEST_CASE_FIXTURE(Gaussian, "with one column, each class has modes of its own") {
    Table table(rows, 1, [&](int64_t i, int64_t) {
        return noise(i, 4) + (i % 2 ? 4 : i % 8 ? 0 : 8);
    });
    for (int64_t i = 0; i < rows; ++i) {
        table.labels.push_back(static_cast<int32_t>(i % 2));
        truth[i] =
            i % 2 ? -0.5 * (std::pow(noise(i, 4), 2) + std::log(2 * M_PI)) : two_modes(table(i, 0));
    }
    fit_well(table, 0.98);
}

TEST_CASE_FIXTURE(Gaussian,
                  "a row that is half of the data spoils nothing, and its copies weigh little") {
    const Table table(2 * rows, 4,
                      [&](int64_t i, int64_t j) { return clean(i < rows ? i : 0, j); });
    Fitted fitted = fit_well(table);
    CHECK(fitted.warns(EVENLY_WARN_REPEATED_ROWS, "row 0, 2001 times"));
    CHECK(fitted.log_density().back() == doctest::Approx(truth[0] + std::log(2001)).epsilon(0.1));
    CHECK(Model::load(fitted.save()).weigh(table).back() < 0.5);
}

TEST_CASE_FIXTURE(Gaussian, "copies stay on one side of the split") {
    const Table table(3 * rows, 4, [&](int64_t i, int64_t j) { return clean(i % rows, j); });
    Fitted fitted = fit_well(table);
    const std::vector<uint8_t> roles = fitted.roles();
    CHECK(std::equal(roles.begin() + rows, roles.end(), roles.begin()));
    CHECK(fitted.summary().held_out_rows == 600);
}

TEST_CASE("in a table of flags alone, copies are the density") {
    const Table table(3000, 2,
                      [](int64_t i, int64_t j) { return j == 0 ? i % 10 == 0 : i % 3 == 0; });
    Fitted fitted(table, small_flow());
    CHECK(!fitted.warns(EVENLY_WARN_REPEATED_ROWS));
    CHECK(std::fabs(fitted.log_density()[1] - fitted.log_density()[0] - std::log(18.0)) < 0.6);
}

TEST_CASE("equal rows get equal weights and a warning") {
    for (const int64_t columns : {1, 40}) {
        const Table table(70, columns,
                          [](int64_t, int64_t j) { return 0.1 * static_cast<double>(j); });
        Fitted fitted(table, small_flow());
        CHECK(Model::load(fitted.save()).weigh(table) == Values(70, 1));
        CHECK(fitted.warns(EVENLY_WARN_ALL_ROWS_EQUAL));
    }
}

TEST_CASE("few rows, or fewer rows than columns, get a Gaussian, and no row takes over") {
    for (const int32_t reducer : {EVENLY_REDUCE_AUTO, EVENLY_REDUCE_NONE})
        for (const auto &[rows, columns] : {std::pair(20, 4), {20, 100}, {70, 100}, {3, 30}}) {
            evenly_fit_options options = small_flow();
            options.reducer = reducer;
            Fitted fitted(normal_table(rows, columns), options);
            const bool few = rows < 60 || reducer == EVENLY_REDUCE_NONE;
            CHECK(fitted.warns(EVENLY_WARN_FEW_ROWS) == few);
            CHECK(heaviest_share(fitted.weights()) < 4.5 / rows);
        }
}

TEST_CASE_FIXTURE(Gaussian, "a class of one row is trained on, limited and named") {
    const char *names[] = {"common", "single"};
    evenly_fit_options options = small_flow(2);
    options.class_names = names;
    options.classes = 2;
    options.held_out_fraction = 0.5;
    for (int64_t single = 0; single < 6; ++single) {
        clean.labels.assign(rows, 0);
        clean.labels[single] = 1;
        Fitted fitted(clean, options);
        CHECK(fitted.roles()[single] == EVENLY_ROW_TRAINING);
        CHECK(heaviest_share(fitted.weights()) < 0.06);
        CHECK(fitted.warns(EVENLY_WARN_SMALL_CLASS, "1 row in class \"single\""));
    }
}

TEST_CASE_FIXTURE(Gaussian, "small classes whose names do not all fit are counted, not numbered") {
    const std::string first(60, 'a'), second(60, 'b'), third(60, 'c'), fourth(60, 'd');
    const char *names[] = {"common", first.c_str(), second.c_str(), third.c_str(), fourth.c_str()};
    evenly_fit_options options = small_flow(2);
    options.class_names = names;
    options.classes = 5;
    clean.labels.assign(rows, 0);
    for (int32_t label = 1; label < 5; ++label) clean.labels[label] = label;
    CHECK(Fitted(clean, options).warns(EVENLY_WARN_SMALL_CLASS, "\" and "));
}

TEST_CASE_FIXTURE(Gaussian, "where each row is a class, some are still held out") {
    for (const int64_t columns : {1, 3}) {
        Table table(400, columns, [&](int64_t i, int64_t j) { return clean(i, j); });
        for (int32_t label = 0; label < 400; ++label) table.labels.push_back(label);
        evenly_fit_options options = small_flow(2);
        options.classes = 400;
        Fitted fitted(table, options);
        const auto roles = fitted.roles();
        CHECK(std::count(roles.begin(), roles.end(), EVENLY_ROW_HELD_OUT) == 40);
        CHECK(heaviest_share(fitted.weights()) < 0.01);
    }
}

TEST_CASE_FIXTURE(Gaussian, "behind a reducer, the same faults do no harm either") {
    Table wide(rows, 24, [&](int64_t i, int64_t j) { return clean(i, j % 4); });
    for (int64_t i = 0; i < rows; ++i) {
        wide(i, 0) = 0.1;
        wide(i, 1) += 1e9;
        wide(i, 2) *= 1e-8;
        wide(i, 3) *= 1e7;
    }
    wide(rows - 1, 9) = 1e6;
    truth.pop_back();
    Fitted fitted = fit_well(wide);
    CHECK(fitted.info().reducer == EVENLY_REDUCE_PCA);
    CHECK(fitted.warns(EVENLY_WARN_OUTLIERS, "row 1999"));
    CHECK(fitted.warns(EVENLY_WARN_CONSTANT_COLUMNS, "column 0"));
}
