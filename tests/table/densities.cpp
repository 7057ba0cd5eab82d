// Densities over levels and numbers together.
#include <algorithm>
#include <numeric>

#include "support/typed.hpp"

using namespace testing;

namespace {

double log_normal(double x, double mean, double deviation) {
    const double z = (x - mean) / deviation;
    return -z * z / 2 - std::log(deviation) - 0.9189385332046727;
}

// Two dependent categories, and two correlated numbers whose means follow the first. The second
// number is missing more often in level 1.
struct Known {
    Table table;
    Values log_density;

    explicit Known(int64_t rows, uint64_t seed = 0) : table(rows, 4), log_density(rows) {
        const double shares[] = {0.6, 0.3, 0.1}, means[] = {0, 2, -1.5};
        for (int64_t i = 0; i < rows; ++i) {
            const evenly::Random random = evenly::Random(seed).stream(i);
            const int64_t a = random.uniform(10) < 0.6 ? 0 : random.uniform(10) < 0.9 ? 1 : 2;
            const bool follows = random.uniform(11) < 0.85;
            const double gap_chance = a == 1 ? 0.3 : 0.05;
            const bool gap = random.uniform(12) < gap_chance;
            const double x = means[a] + 0.7 * random.normal(0);
            const double y = 0.8 * x - means[a] + 0.6 * random.normal(1);
            const double values[] = {x, static_cast<double>(a), gap ? NAN : y,
                                     static_cast<double>((a + (follows ? 0 : 1)) % 2)};
            std::copy_n(values, 4, &table(i, 0));
            log_density[i] = std::log(shares[a] * (follows ? 0.85 : 0.15) *
                                      (gap ? gap_chance : 1 - gap_chance)) +
                             log_normal(x, means[a], 0.7) +
                             (gap ? 0 : log_normal(y, 0.8 * x - means[a], 0.6));
        }
    }
};

const Classes known_kinds = {number, category, number, category};

double rank_correlation(const Values &a, const Values &b) {
    Values differences(a.size());
    for (const Values *values : {&a, &b}) {
        std::vector<size_t> order(a.size());
        std::iota(order.begin(), order.end(), 0);
        std::sort(order.begin(), order.end(),
                  [&](size_t i, size_t j) { return (*values)[i] < (*values)[j]; });
        for (size_t rank = 0; rank < order.size(); ++rank)
            differences[order[rank]] += static_cast<double>(rank) * (values == &a ? 1 : -1);
    }
    const auto n = static_cast<double>(a.size());
    return 1 - 6 *
                   std::inner_product(differences.begin(), differences.end(), differences.begin(),
                                      0.0) /
                   (n * (n * n - 1));
}

Table one_row(const Values &values) {
    return {1, static_cast<int64_t>(values.size()), [&](int64_t, int64_t j) { return values[j]; }};
}

evenly_status try_scoring(Model &model, const Table &table) {
    const Buffer work = model.scratch();
    const evenly_matrix rows = table.matrix();
    Values out(table.rows);
    return evenly_model_score(model.handle, &rows, nullptr, nullptr, work.data(), work.size,
                              out.data(), &model.ok);
}

} // namespace

TEST_CASE("the density of categories, dependent numbers and gaps is the true one") {
    Known fitted(4000);
    const Typed typed(fitted.table, known_kinds);
    Fitted model(fitted.table, small_flow(40));
    const Known fresh(2000, 1);
    const Values scores = model.score(fresh.table);
    CHECK(rank_correlation(scores, fresh.log_density) > 0.98);
    CHECK(mean(scores) == doctest::Approx(mean(fresh.log_density)).epsilon(0.03));
    CHECK(model.summary().held_out_log_likelihood == doctest::Approx(mean(scores)).epsilon(0.06));

    SUBCASE("a level that was never seen is rare, and no error") {
        const Values seen = model.score(one_row({0, 0, 0, 0}));
        const Values unseen = model.score(one_row({0, 7, 0, 0}));
        CHECK(unseen[0] < seen[0] - 6);
        CHECK(unseen[0] > seen[0] - 14);
        CHECK(model.weigh(one_row({0, 7, 0, 0}))[0] > 2);
        CHECK(model.score(one_row({NAN, 0, 0, 0}))[0] < seen[0] - 6);
        CHECK(try_scoring(model, one_row({0, HUGE_VAL, 0, 0})) == EVENLY_BAD_DATA);
    }
    SUBCASE("it is saved whole, and a row scores the same alone") {
        Model loaded = Model::load(model.save());
        CHECK(loaded.score(fresh.table) == scores);
        for (int64_t i = 0; i < 40; ++i)
            CHECK(loaded.score(evenly_matrix_f64(&fresh.table.values[4 * i], 1, 4), nullptr)[0] ==
                  scores[i]);
        auto column = sized<evenly_column_info>();
        loaded.ok(evenly_model_describe_column(loaded.handle, 1, &column, &loaded.ok));
        CHECK(column.kind == category);
        CHECK(column.use == EVENLY_COLUMN_LEVELS);
        CHECK(Fitted::calibrated(loaded, fresh.table).log_density() == scores);
    }
    SUBCASE("it draws no points") {
        const Buffer work = model.scratch();
        double point[2];
        CHECK(evenly_model_sample(model.handle, nullptr, 1, 0, work.data(), work.size, point,
                                  &model.ok) == EVENLY_UNSUPPORTED);
    }
}

TEST_CASE("a fit with levels repeats for any threads and steps, with labels and folds") {
    Known data(700);
    for (int64_t i = 0; i < 700; ++i) data.table.labels.push_back(data.table(i, 3) > 0 ? 1 : 0);
    const Typed typed(data.table, known_kinds);
    evenly_fit_options options = small_flow(20);
    options.folds = 2;
    Fitted first(data.table, options);
    options.threads = 3;
    options.step_rows = 50;
    const evenly_parallel parallel = backwards(3);
    Fitted second(data.table, options, nullptr, &parallel);
    CHECK(first.save() == second.save());
    CHECK(first.log_density(1) == second.log_density(1));

    // The label tells the last category, so the other class finds a row unlikely.
    Table row = one_row({0, 0, 0, 0});
    row.labels = {0};
    const double own = first.score(row)[0];
    row.labels = {1};
    CHECK(first.score(row)[0] < own - 2);
}

TEST_CASE("weights with gaps do not depend on a column's unit") {
    Known small(600), large(600);
    for (int64_t i = 0; i < 600; ++i) large.table(i, 2) *= 1024;
    const Typed first(small.table, known_kinds), second(large.table, known_kinds);
    evenly_fit_options options = small_flow();
    options.held_out_fraction = 0; // which rows are held out goes by their values
    const Values a = Fitted(small.table, options).weights();
    const Values b = Fitted(large.table, options).weights();
    for (size_t i = 0; i < a.size(); i += 20) CHECK(a[i] == doctest::Approx(b[i]).epsilon(1e-3));
}

TEST_CASE("among levels alone, a rare pairing of common levels is rare") {
    // The third is the sum of the first two, but for one row in a hundred.
    const evenly::Random random(2);
    Table table(3000, 3, [&](int64_t i, int64_t j) {
        const int64_t a = random.below(i, 3), b = random.stream(1).below(i, 3);
        return static_cast<double>(j == 0 ? a : j == 1 ? b : (a + b + (i % 100 == 0 ? 1 : 0)) % 3);
    });
    const Typed typed(table, {category, category, category});
    Fitted model(table, small_flow(40));
    CHECK(model.info().density == EVENLY_DENSITY_LEVELS);
    CHECK(model.summary().warnings == 0);
    const Values scores = model.log_density();
    for (int64_t i = 0; i < 3000; i += 100) CHECK(scores[i] < scores[i + 1] - 3);
    const Table all(27, 3, [](int64_t i, int64_t j) {
        return static_cast<double>((j == 0 ? i : j == 1 ? i / 3 : i / 9) % 3);
    });
    double total = 0;
    for (const double score : model.score(all)) total += std::exp(score);
    CHECK(total == doctest::Approx(1).epsilon(0.01));
}

TEST_CASE("rows whose only number is a gap are not copies, and weigh by their share") {
    Table table = normal_table(3000, 2);
    for (int64_t i = 0; i < table.rows; ++i) {
        table(i, 1) = static_cast<double>(i % 2);
        if (i % 10 < 2) table(i, 0) = NAN;
    }
    const Typed typed(table, {number, category});
    Fitted model(table, small_flow(20));
    CHECK(model.summary().warnings == 0);
    CHECK(model.log_density()[0] == doctest::Approx(std::log(0.1)).epsilon(0.1));
}

TEST_CASE("a time is rare by its hour and weekday, and not by its date") {
    const auto at = [](int64_t day, double hour) {
        return 86400 * static_cast<double>(day) + 3600 * hour;
    };
    const evenly::Random random(3);
    Table table(2000, 2, [&](int64_t i, int64_t j) {
        return j == 0 ? random.normal(i)
                      : at(18000 + i / 20 * 7 + i % 5, 9 + 8 * random.stream(1).uniform(i));
    });
    const Typed typed(table, {number, moment});
    Fitted model(table, small_flow(20));
    const double usual = model.score(one_row({0, at(18001, 12)}))[0];
    CHECK(model.score(one_row({0, at(18001 + 7000, 12)}))[0] == usual);
    CHECK(model.score(one_row({0, at(18001, 3)}))[0] < usual - 4);
    CHECK(model.score(one_row({0, at(18006, 12)}))[0] < usual - 4);
}

TEST_CASE("a plain matrix refuses NaN, and so does a model fitted without gaps") {
    Known data(200);
    Fitted plain;
    plain.ok(plain.start(data.table, small_flow()));
    CHECK(plain.run() == EVENLY_BAD_DATA);

    Table whole = data.table;
    for (double &value : whole.values) value = std::isnan(value) ? 0 : value;
    const Typed typed(whole, known_kinds);
    Fitted model(whole, small_flow(1));
    CHECK(try_scoring(model, one_row({0, 0, NAN, 0})) == EVENLY_BAD_DATA);
    CHECK(try_scoring(model, one_row({0, NAN, 0, 0})) == EVENLY_OK);
    Table other = whole;
    const Typed wrong(other, {category, category, number, category});
    CHECK(try_scoring(model, other) == EVENLY_BAD_DATA);
    CHECK(model.ok.says("column 0 holds categories, but in the model it holds numbers"));
    const Values one = {0.5};
    const Texts text = {"1"};
    Typed swapped({source("c", one), source("b", one), source("a", one), source("d", text)});
    other.typed = swapped.handle;
    CHECK(try_scoring(model, other) == EVENLY_BAD_DATA);
    CHECK(model.ok.says("column 0 is named 'c', but in the model it is 'a'"));

    const Values x = {0.5, NAN};
    Typed later;
    later.options.like_model = model.handle;
    CHECK(later.build(Sources(4, source(nullptr, x))) == EVENLY_BAD_DATA);
    CHECK(later.ok.says("row 1, column '0' is missing (NaN), and the fitted data had no gaps"));
}

TEST_CASE("any mix of kinds, gaps and options gives finite scores that a saved model repeats") {
    for (uint64_t seed = 0; seed < 80; ++seed) {
        const evenly::Random random(seed);
        const int64_t rows = 1 + random.below(0, seed % 2 == 0 ? 300 : 30);
        const int64_t columns = 1 + random.below(1, seed % 4 == 0 ? 22 : 4);
        Table table = normal_table(rows, columns, seed);
        Classes kinds;
        for (int64_t j = 0; j < columns; ++j) {
            const evenly::Random own = random.stream(j);
            kinds.push_back(std::max<int32_t>(static_cast<int32_t>(own.below(0, 5)) - 1, number));
            const double gaps = std::max(2.2 * own.uniform(1) - 1.1, 0.0);
            const double scale = std::pow(10.0, static_cast<double>(own.below(2, 8) - 1));
            for (int64_t i = 0; i < rows; ++i)
                table(i, j) = own.uniform(3 + i) < gaps ? NAN : std::round(scale * table(i, j));
        }
        for (int64_t i = 0; seed % 3 == 0 && i < rows; ++i)
            table.labels.push_back(i % 4 == 0 ? 1 : 0);
        const Typed typed(table, kinds);
        evenly_fit_options options = small_flow(2);
        options.scaling = static_cast<int32_t>(random.below(2, 3));
        options.reducer = static_cast<int32_t>(random.below(3, 3));
        options.sample_rows = 20 + random.below(4, 300);
        CAPTURE(seed);
        Fitted model(table, options);
        const Values scores = model.log_density();
        for (const double score : scores) REQUIRE(std::fabs(score) < 1e20);
        CHECK(Model::load(model.save()).score(table) == scores);
    }
}
