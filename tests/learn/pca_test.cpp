#include <doctest/doctest.h>

#include <cmath>

#include "learn/fitted_reducer.hpp"

using namespace evenly;
using namespace evenly::testing;

namespace {

constexpr double pi = 3.141592653589793;

std::vector<const ReducerFitter *> fitters() {
#if EVENLY_HAVE_BLAS
    return {&plain_reducer_fitter, &blas_reducer_fitter};
#else
    return {&plain_reducer_fitter};
#endif
}

// The cosine basis: waves of different k are orthonormal, and from k = 1 each sums to zero.
double wave(int64_t k, int64_t i, int64_t length) {
    const auto size = static_cast<double>(length);
    return std::sqrt(2 / size) *
           std::cos(pi * static_cast<double>(k) * (static_cast<double>(i) + 0.5) / size);
}

// Rows whose principal component k is exactly score(k, row), of deviation deviations[k].
struct Planted {
    int64_t rows;
    int64_t columns;
    std::vector<double> deviations;
    std::vector<double> values;

    Planted(int64_t row_count, int64_t column_count, std::vector<double> spreads, double offset = 1)
        : rows(row_count), columns(column_count), deviations(std::move(spreads)),
          values(rows * columns, offset) {
        std::vector<double> direction(columns);
        for (int64_t k = 0; k < static_cast<int64_t>(deviations.size()); ++k) {
            for (int64_t j = 0; j < columns; ++j) direction[j] = wave(k + 1, j, columns);
            for (int64_t i = 0; i < rows; ++i)
                add_scaled(score(k, i), all_of(direction), all_of(values).row(i, columns));
        }
    }
    double score(int64_t k, int64_t row) const {
        return deviations[k] * std::sqrt(static_cast<double>(rows)) * wave(k + 1, row, rows);
    }
    MatrixView view() const { return evenly_matrix_f64(values.data(), rows, columns); }

    // The worst error of a fit's coordinates, in deviations, whatever each one's sign.
    double error_of(FittedReducer &fitted) const {
        const std::vector<float> out = fitted.apply(view());
        const int64_t dimensions = fitted.reducer.dimensions;
        double worst = 0;
        for (int64_t k = 0; k < dimensions; ++k) {
            const double sign = out[k] * score(k, 0) > 0 ? 1 : -1;
            for (int64_t i = 0; i < rows; ++i) {
                const double error = std::abs(sign * out[i * dimensions + k] - score(k, i));
                worst = std::max(worst, error / deviations[k]);
            }
        }
        return worst;
    }
};

std::vector<double> falling(int count) {
    std::vector<double> deviations;
    for (int k = 1; k <= count; ++k) deviations.push_back(8.0 / k);
    return deviations;
}

// Few columns, many rows and columns, and fewer rows than columns: each takes another route.
constexpr std::pair<int64_t, int64_t> shapes[] = {{300, 20}, {1100, 60}, {40, 1500}};

} // namespace

TEST_CASE("PCA recovers planted components, centred and unwhitened") {
    for (const auto &[rows, columns] : shapes) {
        const Planted data(rows, columns, falling(19));
        for (const ReducerFitter *fitter : fitters()) {
            for (const int64_t spare : {0, 7}) {
                ReducerRequest request;
                request.fitter = fitter;
                request.spare = spare;
                FittedReducer fitted(data.view(), request);
                CHECK(fitted.reducer.dimensions == 4);
                CHECK(data.error_of(fitted) < 1e-3);
                CHECK(std::is_sorted(fitted.fractions.begin(), fitted.fractions.end()));
            }
        }
    }
}

TEST_CASE("PCA is cut to the rank, and keeps a direction 10,000 times fainter than the first") {
    for (const auto &[rows, columns] : shapes) {
        const Planted data(rows, columns, {10, 1, 1e-3}, 0.1);
        for (const ReducerFitter *fitter : fitters()) {
            ReducerRequest request;
            request.fitter = fitter;
            request.dimensions = 6;
            FittedReducer fitted(data.view(), request);
            REQUIRE(fitted.reducer.dimensions == 3);
            CHECK(data.error_of(fitted) < 1e-2);
        }
    }
}

TEST_CASE("The rounding of float32 rows with a large offset does not count towards the rank") {
    for (const auto &[rows, columns] : shapes) {
        const Planted data(rows, columns, {4, 1}, 1e5);
        const std::vector<float> rounded(data.values.begin(), data.values.end());
        for (const ReducerFitter *fitter : fitters()) {
            ReducerRequest request;
            request.fitter = fitter;
            request.center = 1e5;
            const FittedReducer fitted(evenly_matrix_f32(rounded.data(), rows, columns), request);
            CHECK(fitted.reducer.dimensions == 2);
        }
    }
}

TEST_CASE("Equal rows have rank 0, and two distinct rows rank 1") {
    for (const auto &[rows, columns] : shapes) {
        for (const ReducerFitter *fitter : fitters()) {
            ReducerRequest request;
            request.fitter = fitter;
            for (const double value : {0.0, 0.1})
                CHECK(FittedReducer(Planted(rows, columns, {}, value).view(), request)
                          .reducer.dimensions == 0);
            CHECK(FittedReducer(Planted(2, columns, {1}).view(), request).reducer.dimensions == 1);
        }
    }
}

TEST_CASE("Signs do not depend on the seed or the fitter") {
    const Planted data(200, 60, falling(19));
    const std::vector<float> first = FittedReducer(data.view(), {}).apply(data.view());
    for (const ReducerFitter *fitter : fitters()) {
        for (uint64_t seed = 1; seed < 4; ++seed) {
            ReducerRequest request;
            request.fitter = fitter;
            request.seed = seed;
            const std::vector<float> out = FittedReducer(data.view(), request).apply(data.view());
            for (int k = 0; k < 4; ++k) CHECK(out[k] == doctest::Approx(first[k]).epsilon(1e-3));
        }
    }
}

TEST_CASE("PCA's memory is linear in the columns of wide rows, and tiny without BLAS") {
    const auto bytes = [](const ReducerFitter *fitter, int64_t rows, int64_t columns) {
        Arena counter;
        fitter->layout(counter, {EVENLY_REDUCE_PCA, rows, columns, 4, 1});
        return counter.needed();
    };
    for (const ReducerFitter *fitter : fitters()) {
        CHECK(bytes(fitter, 100000, EVENLY_MAX_COLUMNS) < 400 * EVENLY_MAX_COLUMNS);
        CHECK(bytes(fitter, 50, 1000) < 1000 * 1000);
    }
    CHECK(bytes(&plain_reducer_fitter, 100000, 32) < 11 * 1024);
}

TEST_CASE("The plain fitter refuses UMAP and says what to do") {
    Error error{};
    CHECK(plain_reducer_fitter.check({EVENLY_REDUCE_UMAP, 100, 20, 2, 1}, &error) ==
          EVENLY_UNSUPPORTED);
    CHECK(std::string(error.message).find("choose PCA") != std::string::npos);
}

TEST_CASE("A saved PCA is offsets then directions, and wrong sizes and values are refused") {
    std::vector<float> saved = {1, 0.6F, 0.8F};
    const Bytes bytes(reinterpret_cast<const uint8_t *>(saved.data()), 12);
    Reducer reducer;
    CHECK(Reducer::parse(bytes, EVENLY_REDUCE_PCA, 3, 1, reducer, nullptr) == EVENLY_BAD_FILE);
    CHECK(Reducer::parse(bytes, EVENLY_REDUCE_PCA, 1, 1, reducer, nullptr) == EVENLY_BAD_FILE);
    CHECK(Reducer::parse(bytes, EVENLY_REDUCE_NONE, 2, 1, reducer, nullptr) == EVENLY_BAD_FILE);
    REQUIRE(Reducer::parse(bytes, EVENLY_REDUCE_PCA, 2, 1, reducer, nullptr) == EVENLY_OK);
    CHECK(reducer.check_values(nullptr) == EVENLY_OK);
    std::vector<float> row = {3, 4};
    float out = 0;
    reducer.apply(plain_dots, all_of(row), 1, {}, {&out, 1});
    CHECK(out == doctest::Approx(4));
    for (const float bad : {NAN, INFINITY, 2.0F}) {
        saved[2] = bad;
        CHECK(reducer.check_values(nullptr) == EVENLY_BAD_FILE);
    }
}
