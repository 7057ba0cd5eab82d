// Estimates of gamma, on sets whose KL divergence has a closed form.
#include "risk/calls.hpp"
#include "support/api.hpp"

using testing::Buffer;
using testing::Checked;
using testing::normal_table;
using testing::Table;
using testing::Values;

namespace {

struct Request {
    evenly_matrix rows, compared;
    Values weights = {};
    int64_t max_rows = 0;
    uint64_t seed = 0;
    const evenly_parallel *parallel = nullptr;

    evenly_status run(evenly_gamma_estimate &found, evenly_error *error) const {
        size_t size = 0;
        evenly_status status = evenly_comparison_size(&rows, &compared, max_rows, &size, error);
        if (status != EVENLY_OK) return status;
        const Buffer memory(size);
        evenly_comparison *job = nullptr;
        status =
            evenly_comparison_init(&rows, weights.empty() ? nullptr : weights.data(), &compared,
                                   max_rows, seed, memory.data(), size, &job, error);
        found = testing::sized<evenly_gamma_estimate>();
        auto progress = testing::sized<evenly_progress>();
        bool in_order = true;
        while (status == EVENLY_OK && progress.done == 0) {
            const double before = progress.fraction;
            in_order =
                in_order && evenly_comparison_describe(job, &found, nullptr) == EVENLY_NOT_READY;
            status = evenly_comparison_step(job, parallel, &progress, error);
            in_order = in_order && progress.fraction >= before;
        }
        CHECK(in_order);
        if (status == EVENLY_OK) return evenly_comparison_describe(job, &found, error);
        CHECK(evenly_comparison_step(job, parallel, &progress, nullptr) == status);
        return status;
    }
    evenly_gamma_estimate estimate() const {
        evenly_gamma_estimate found;
        Checked ok;
        ok(run(found, &ok));
        return found;
    }
    Checked refusal(evenly_status expected = EVENLY_BAD_DATA) const {
        evenly_gamma_estimate found;
        Checked error;
        CHECK(run(found, &error) == expected);
        return error;
    }
};

evenly_gamma_estimate compare(const Table &rows, const Table &compared, Values weights = {}) {
    return Request{rows.matrix(), compared.matrix(), std::move(weights)}.estimate();
}

Table moved(Table table, double scale, double shift) {
    for (double &value : table.values) value = scale * value + shift;
    return table;
}

template <class Test> Table rows_where(const Table &all, Test passes) {
    Table some(0, all.columns);
    for (int64_t i = 0; i < all.rows; ++i) {
        if (!passes(i)) continue;
        ++some.rows;
        for (int64_t j = 0; j < all.columns; ++j) some.values.push_back(all(i, j));
    }
    return some;
}

} // namespace

TEST_CASE("Two samples of one distribution lie near gamma 0, at any width") {
    for (const int64_t columns : {1, 8, 300}) {
        const auto found = compare(normal_table(600, columns), normal_table(300, columns, 1));
        CHECK(found.gamma < 0.03);
        CHECK(found.cautions == 0);
        CHECK(found.outside_share == 0);
        CHECK(found.column == -1);
        CHECK(found.kind == EVENLY_RISK_LOWER_ESTIMATE);
    }
}

TEST_CASE("A shift or a narrowing that is spread over many columns has its closed form") {
    for (const double columns : {2.0, 24.0}) {
        const Table rows = normal_table(2000, columns), other = normal_table(1000, columns, 1);
        const auto shifted = compare(rows, moved(other, 1, 1 / std::sqrt(columns)));
        CHECK(std::fabs(shifted.gamma - 0.5) < 0.12);
        CHECK(shifted.standard_error > 0.02);
        CHECK(shifted.standard_error < 0.08);
        const double scale = 1 - 0.7 / std::sqrt(columns);
        const double truth = columns * (scale * scale / 2 - 0.5 - std::log(scale));
        CHECK(std::fabs(compare(rows, moved(other, scale, 0)).gamma - truth) < 0.12);
    }
}

TEST_CASE("A slice lies at minus the logarithm of its share, also when it is among the rows") {
    const Table rows = normal_table(2000, 6), other = normal_table(2400, 6, 1);
    for (const Table *source : {&other, &rows}) {
        const Table &all = *source;
        const auto corner =
            rows_where(all, [&](int64_t i) { return all(i, 1) > 0 && all(i, 4) < 0; });
        CHECK(std::fabs(compare(rows, corner).gamma - std::log(4)) < 0.15);
        const auto found =
            compare(rows, rows_where(all, [&](int64_t i) { return all(i, 3) > 0.8416; }));
        CHECK(std::fabs(found.gamma - std::log(5)) < 0.15);
        CHECK(found.column == 3);
        CHECK(found.cautions == 0);
    }
    CHECK(compare(rows, rows).gamma < 0.01);
}

TEST_CASE("A difference that shows in no single column is found in part, and not overstated") {
    const Table all = normal_table(2400, 6, 1);
    const auto crossed = rows_where(all, [&](int64_t i) { return all(i, 1) * all(i, 4) > 0; });
    const double gamma = compare(normal_table(2000, 6), crossed).gamma;
    CHECK(gamma > std::log(2) / 3);
    CHECK(gamma < std::log(2) + 0.05);
}

TEST_CASE("Rows with few distinct values give the divergence of their shares") {
    const Table rows(1000, 1, [](int64_t i, int64_t) { return i % 10 == 0 ? 1 : 0; });
    const Table even(1000, 1, [](int64_t i, int64_t) { return i % 2; });
    CHECK(std::fabs(compare(rows, even).gamma - (std::log(5) + std::log(5.0 / 9)) / 2) < 0.02);
    const Table constant(100, 3, [](int64_t, int64_t) { return 7; });
    CHECK(compare(constant, constant).gamma == 0);
    CHECK(std::isinf(compare(constant, moved(constant, 1, 1)).gamma));
}

TEST_CASE("Weights move the reference, also where only some rows are drawn") {
    const Table rows = normal_table(6000, 2), other = normal_table(700, 2, 1);
    const Table shifted = moved(other, 1, 0.7);
    Request request{rows.matrix(), shifted.matrix(), {}, 2100};
    // These turn the standard normal into the shifted one.
    for (int64_t i = 0; i < rows.rows; ++i)
        request.weights.push_back(1e300 * std::exp(0.7 * (rows(i, 0) + rows(i, 1))));
    const auto matched = request.estimate();
    CHECK(matched.gamma < 0.03);
    CHECK(matched.covers == EVENLY_RISK_COVERS_REWEIGHTED);
    CHECK(matched.rows == 1400);
    request.compared = other.matrix();
    CHECK(std::fabs(request.estimate().gamma - 0.49) < 0.12);
    for (int64_t i = 0; i < rows.rows; ++i) request.weights[i] = rows(i, 0) > 1 ? 1 : 0;
    CHECK(std::isinf(request.estimate().gamma));
}

TEST_CASE("No gamma covers rows where the data has none") {
    const Table rows = normal_table(1500, 4), other = normal_table(800, 4, 1);
    Table far = other, scattered = other;
    for (int64_t i = 0; i < 40; ++i) {
        far(i, 2) += 12;
        for (int64_t j = 0; j < 4; ++j) scattered(i, j) = 30 * other(i + 100, j);
    }
    const Table holed = rows_where(rows, [&](int64_t i) { return std::fabs(rows(i, 0)) > 0.25; });
    for (const auto &[found, share] :
         {std::pair(compare(rows, far), 0.05), std::pair(compare(rows, scattered), 0.05),
          std::pair(compare(holed, other), 0.2)}) {
        CHECK(std::isinf(found.gamma));
        CHECK(std::isnan(found.standard_error));
        CHECK(found.cautions == EVENLY_RISK_NO_GAMMA);
        CHECK(found.outside_share == risk_tests::near(share, 0.3));
    }
    const auto tail = compare(rows, moved(other, 1, 0.8));
    CHECK(std::isfinite(tail.gamma));
    CHECK(tail.cautions == EVENLY_RISK_SOME_OUTSIDE);
}

TEST_CASE("Small sets from one distribution are cautioned, and lie within their error of 0") {
    double total = 0, errors = 0;
    for (uint64_t seed = 0; seed < 20; ++seed) {
        const auto found = compare(normal_table(seed % 2 == 0 ? 10 : 150, 5, seed),
                                   normal_table(seed % 4 < 2 ? 10 : 40, 5, 100 + seed));
        CHECK(found.cautions == EVENLY_RISK_FEW_ROWS);
        total += found.gamma;
        errors += found.standard_error;
    }
    CHECK(total < errors);
}

TEST_CASE("Values that passed through float32 are the same values") {
    const Table tenths(400, 1, [](int64_t i, int64_t) { return 0.1 * static_cast<double>(i % 7); });
    const std::vector<float> singles(tenths.values.begin(), tenths.values.end());
    CHECK(Request{tenths.matrix(), evenly_matrix_f32(singles.data(), 400, 1)}.estimate().gamma ==
          0);
}

TEST_CASE("One seed gives the same estimate for any thread count") {
    const Table rows = normal_table(500, 3), other = moved(normal_table(300, 3, 1), 1, 0.4);
    Request request{rows.matrix(), other.matrix(), {}, 600, 5};
    const double alone = request.estimate().gamma;
    const evenly_parallel backwards = {[](void *, int32_t count, evenly_task task, void *argument) {
                                           while (count-- > 0) task(argument, count);
                                       },
                                       nullptr, 3};
    request.parallel = &backwards;
    CHECK(request.estimate().gamma == alone);
    request.seed = 6;
    CHECK(request.estimate().gamma != alone);
}

TEST_CASE("Sets that cannot be compared are refused, with the cause") {
    const Table rows = normal_table(50, 2), few = normal_table(9, 2), wider = normal_table(50, 3);
    Table spoiled = rows;
    spoiled(7, 1) = NAN;
    const evenly_matrix good = rows.matrix();
    CHECK(Request{good, few.matrix()}.refusal().says("the compared set has 9"));
    CHECK(Request{few.matrix(), good}.refusal().says("the data has 9"));
    CHECK(Request{good, wider.matrix()}.refusal().says("3 columns"));
    CHECK(Request{spoiled.matrix(), good}.refusal().row == 7);
    const Checked other = Request{good, spoiled.matrix()}.refusal();
    CHECK(other.says("among the compared rows, row 7, column 1"));
    CHECK(other.row == -1);
    CHECK(Request{good, good, Values(50, -1)}.refusal().says("negative"));
    CHECK(Request{good, good, Values(50, 0)}.refusal().says("0 effective rows"));
    CHECK(Request{good, good, {}, 5}.refusal(EVENLY_BAD_ARGUMENT).says("max_rows"));
}
