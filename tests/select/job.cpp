// What holds for every method: the choice of one, steps, threads, edges and refusals.
#include "select/selector.hpp"

using namespace testing;

namespace {

constexpr int32_t all_methods[] = {EVENLY_METHOD_COVER, EVENLY_METHOD_SAMPLE, EVENLY_METHOD_RARE};

} // namespace

TEST_CASE("the automatic method is cover, unless the caller wants what only another has") {
    Selector selector(banana(200));
    const auto method = [&] {
        selector.choose(5);
        return selector.summary().method;
    };
    selector.fitting.seed = 9;
    CHECK(method() == EVENLY_METHOD_COVER);
    const evenly_fit *fit = nullptr;
    selector.ok(evenly_selection_fit(selector.handle, &fit, &selector.ok));
    CHECK(fit == nullptr);
    selector.options.needs = EVENLY_NEED_PROBABILITIES;
    CHECK(method() == EVENLY_METHOD_SAMPLE);
    selector.options.needs = 0;
    selector.use_small_flow();
    CHECK(method() == EVENLY_METHOD_RARE);
    selector.priority.assign(200, 1);
    CHECK(method() == EVENLY_METHOD_COVER);
    CHECK(selector.summary().ess_fraction == doctest::Approx(0.8).epsilon(0.02));
}

TEST_CASE("results are the same for any threads and step size") {
    for (const int32_t method : all_methods) {
        Selector selector(banana(2400, 24, 2), method);
        selector.have = rows_of(selector.table, {5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
        if (method == EVENLY_METHOD_RARE) selector.use_small_flow();
        const Rows kept = selector.choose(12);
        const double gap = selector.summary().mean_gap;
        const size_t steps = selector.steps.size();
        selector.fitting.threads = 3;
        selector.fitting.step_rows = 100;
        const evenly_parallel parallel = backwards(3);
        CHECK(selector.choose(12, &parallel) == kept);
        CHECK(selector.summary().mean_gap == gap);
        CHECK(selector.steps.size() > steps + 50);
        for (size_t i = 1; i < selector.steps.size(); ++i) {
            CHECK(selector.steps[i].fraction >= selector.steps[i - 1].fraction);
            CHECK((selector.steps[i].stage == EVENLY_STAGE_DONE) == (selector.steps[i].done == 1));
        }
        CHECK(selector.steps.back().fraction == 1);
    }
}

TEST_CASE("threads that move blocks of their own change nothing, however rows are held") {
    for (const int32_t coordinates :
         {EVENLY_COORDINATES_FLOAT32, EVENLY_COORDINATES_INT16, EVENLY_COORDINATES_INT8}) {
        Selector selector(banana(9000, 5, 2)); // each class is cut in two
        selector.options.coordinates = coordinates;
        const Rows kept = selector.choose(2100);
        selector.fitting.threads = 3;
        selector.fitting.step_rows = 700;
        const evenly_parallel parallel = backwards(3);
        CHECK(selector.choose(2100, &parallel) == kept);
    }
}

TEST_CASE("whole numbers cover as well as floats on every instruction set, and still know copies") {
    Selector selector(banana(1200, 75));
    std::copy_n(selector.table.values.begin(), 600 * 75, selector.table.values.begin() + 600 * 75);
    selector.have = rows_of(selector.table, {0, 1, 2});
    selector.options.coordinates = EVENLY_COORDINATES_FLOAT32;
    selector.choose(40);
    const double gap = selector.summary().mean_gap;
    for (const int32_t coordinates : {EVENLY_COORDINATES_INT16, EVENLY_COORDINATES_INT8}) {
        selector.options.coordinates = coordinates;
        for (const int32_t kernels : {EVENLY_KERNELS_SCALAR, EVENLY_KERNELS_AUTO}) {
            selector.fitting.kernels = kernels;
            selector.choose(40);
            CHECK(selector.summary().mean_gap == doctest::Approx(gap).epsilon(0.005).scale(0));
        }
        std::set<int64_t> distinct = {0, 1, 2};
        for (const int64_t row : selector.choose(597)) distinct.insert(row % 600);
        CHECK(distinct.size() == 600);
    }
}

TEST_CASE("a million rows of 512 columns need under 700 MB" * doctest::skip(sizeof(size_t) < 8)) {
    Checked ok;
    const evenly_matrix rows = evenly_matrix_f32(nullptr, 1000000, 512);
    auto data = sized<evenly_selection_data>();
    data.rows = &rows;
    size_t size = 0;
    ok(evenly_selection_size(&data, 10000, nullptr, nullptr, nullptr, &size, &ok));
    CHECK(size < 700e6);
}

TEST_CASE("any shape of data gives exactly the budget, from none of the rows to all") {
    const evenly::Random random(4);
    for (uint64_t trial = 0; trial < 90; ++trial) {
        CAPTURE(trial);
        const evenly::Random own = random.stream(trial);
        const int64_t rows = 1 + own.below(0, trial % 2 == 0 ? 5 : 300);
        const int64_t levels = 1 + own.below(1, 4); // with 1, all rows are equal
        const double size = std::pow(10, 100 * (own.below(2, 7) - 3));
        Table table(rows, 1 + own.below(3, 20), [&](int64_t i, int64_t j) {
            return size * static_cast<double>(own.stream(j).below(i, levels));
        });
        for (int64_t i = 0; i < rows && trial % 4 < 2; ++i)
            table.labels.push_back(static_cast<int32_t>(2 * own.stream(99).below(i, 3)));
        Selector selector(table, all_methods[trial % 3]);
        selector.options.distance = static_cast<int32_t>(own.below(4, 4));
        if (trial % 3 == 2) selector.use_small_flow();
        if (trial % 5 == 0) selector.have = rows_of(table, {0, rows - 1});
        if (trial % 7 == 0) selector.priority.assign(rows, 0);
        for (const int64_t keep : {int64_t{0}, own.below(5, rows) + 1, rows}) {
            const Rows kept = selector.choose(keep);
            CHECK(std::is_sorted(kept.begin(), kept.end()));
            CHECK(selector.kept_where([&](int64_t row) { return row >= 0 && row < rows; }) == keep);
            CHECK(std::isnan(selector.summary().mean_gap) == (keep == 0 && !selector.have));
        }
    }
}

TEST_CASE("bad input is refused, with its cause") {
    Selector selector(banana(50, 3));
    const auto refuses = [&](evenly_status status, const char *words, int64_t keep = 5) {
        CHECK(selector.attempt(keep) == status);
        CHECK_MESSAGE(selector.ok.says(words), std::string(selector.ok.message));
    };
    SUBCASE("a budget") { refuses(EVENLY_BAD_ARGUMENT, "cannot keep 51 of 50 rows", 51); }
    SUBCASE("the rows") {
        selector.table(7, 1) = NAN;
        refuses(EVENLY_BAD_DATA, "row 7, column 1 is NaN");
        auto progress = sized<evenly_progress>();
        CHECK(evenly_selection_step(selector.handle, nullptr, &progress, nullptr) ==
              EVENLY_BAD_DATA);
        CHECK(evenly_selection_rows(selector.handle, selector.rows.data(), nullptr) ==
              EVENLY_NOT_READY);
    }
    SUBCASE("the rows in hand") {
        selector.have = banana(4, 2);
        refuses(EVENLY_BAD_ARGUMENT, "in hand have 2 columns");
        selector.have = banana(4, 3, 2);
        refuses(EVENLY_BAD_ARGUMENT, "in hand have labels");
        selector.table.labels.assign(50, 0);
        refuses(EVENLY_BAD_DATA, "row 1 in hand has label 1");
        selector.have->labels.clear();
        (*selector.have)(2, 0) = HUGE_VAL;
        refuses(EVENLY_BAD_DATA, "in hand, row 2, column 0 is infinite");
    }
    SUBCASE("the typical rows") {
        selector.typical = banana(4, 2);
        refuses(EVENLY_BAD_ARGUMENT, "typical has 4 rows of 2 columns");
        selector.typical = banana(4, 3);
        (*selector.typical)(1, 2) = NAN;
        refuses(EVENLY_BAD_DATA, "typical rows, row 1, column 2 is NaN");
    }
    SUBCASE("a priority") {
        selector.priority.assign(50, 1);
        selector.priority[9] = -1;
        refuses(EVENLY_BAD_DATA, "priority of row 9 is negative");
        selector.priority[3] = NAN;
        refuses(EVENLY_BAD_DATA, "priority of row 3 is NaN");
    }
    SUBCASE("probabilities from cover") {
        selector.options.method = EVENLY_METHOD_COVER;
        selector.choose(5);
        CHECK(evenly_selection_probabilities(selector.handle, Values(50).data(), nullptr) ==
              EVENLY_UNSUPPORTED);
        selector.options.needs = EVENLY_NEED_PROBABILITIES;
        refuses(EVENLY_BAD_ARGUMENT, "use sample");
    }
    SUBCASE("options") {
        selector.fitting.reducer = EVENLY_REDUCE_UMAP;
        refuses(EVENLY_UNSUPPORTED, "UMAP needs BLAS");
        selector.fitting.threads = 0;
        refuses(EVENLY_BAD_ARGUMENT, "threads");
        selector.options.distance = 4;
        refuses(EVENLY_BAD_ARGUMENT, "distance is 4");
    }
}
