#include <doctest/doctest.h>

#include <cmath>
#include <set>

#include "base/random.hpp"
#include "learn/fitted_reducer.hpp"

using namespace evenly;
using namespace evenly::testing;

namespace {

constexpr int64_t columns = 12;

// Row i is in cluster i % clusters: a standard normal, `apart` along that cluster's own axis.
struct Clusters {
    std::vector<double> values;

    Clusters(int64_t rows, int64_t clusters, double apart, uint64_t seed) : values(rows * columns) {
        for (int64_t i = 0; i < rows * columns; ++i) values[i] = Random(seed).normal(i);
        for (int64_t i = 0; i < rows; ++i) values[i * columns + i % clusters] += apart;
    }
    MatrixView view() const {
        return evenly_matrix_f64(values.data(), static_cast<int64_t>(values.size()) / columns,
                                 columns);
    }
};

ReducerRequest umap(int64_t dimensions = 2) {
    ReducerRequest request;
    request.fitter = &blas_reducer_fitter;
    request.kind = EVENLY_REDUCE_UMAP;
    request.dimensions = dimensions;
    return request;
}

using Points = std::vector<float>; // in the plane

float gap(const Points &a, size_t i, const Points &b, size_t j) {
    const float x = a[2 * i] - b[2 * j];
    const float y = a[2 * i + 1] - b[2 * j + 1];
    return std::sqrt(x * x + y * y);
}

size_t nearest(const Points &from, size_t i, const Points &among) {
    size_t best = 0;
    float least = INFINITY;
    for (size_t j = 0; j < among.size() / 2; ++j) {
        const float distance = gap(from, i, among, j);
        if (distance < least && (&from != &among || i != j)) least = distance, best = j;
    }
    return best;
}

double cluster_accuracy(const Points &fresh, const Points &fitted, size_t clusters) {
    const size_t count = fresh.size() / 2;
    double right = 0;
    for (size_t i = 0; i < count; ++i)
        right += nearest(fresh, i, fitted) % clusters == i % clusters ? 1 : 0;
    return right / static_cast<double>(count);
}

// The two-sample Kolmogorov-Smirnov statistic, for samples of one size.
double largest_cdf_gap(std::vector<float> a, std::vector<float> b) {
    std::sort(a.begin(), a.end());
    std::sort(b.begin(), b.end());
    int64_t largest = 0;
    for (int64_t i = 0; i < static_cast<int64_t>(a.size()); ++i) {
        const int64_t below = std::lower_bound(b.begin(), b.end(), a[i]) - b.begin();
        largest = std::max(largest, std::abs(below - i));
    }
    return static_cast<double>(largest) / static_cast<double>(a.size());
}

bool all_finite(const std::vector<float> &values) {
    return std::all_of(values.begin(), values.end(), [](float v) { return std::isfinite(v); });
}

size_t distinct(const Points &points) {
    std::set<std::pair<float, float>> seen;
    for (size_t i = 0; i < points.size(); i += 2) seen.emplace(points[i], points[i + 1]);
    return seen.size();
}

} // namespace

TEST_CASE("UMAP keeps apart ten clusters that PCA overlays in the plane") {
    const Clusters rows(500, 10, 7, 1);
    const Clusters fresh(300, 10, 7, 2);
    const auto accuracy = [&](int32_t kind) {
        ReducerRequest request = umap();
        request.kind = kind;
        FittedReducer fitted(rows.view(), request);
        CHECK(std::is_sorted(fitted.fractions.begin(), fitted.fractions.end()));
        return cluster_accuracy(fitted.apply(fresh.view()), fitted.apply(rows.view()), 10);
    };
    CHECK(accuracy(EVENLY_REDUCE_UMAP) > 0.98);
    CHECK(accuracy(EVENLY_REDUCE_PCA) < 0.85);
}

TEST_CASE("Fitted rows and new rows land in the same distribution, without atoms") {
    constexpr int64_t count = 1000;
    const Clusters rows(count, 3, 4, 1);
    FittedReducer fitted(rows.view(), umap());
    const Points old_points = fitted.apply(rows.view());
    const Points new_points = fitted.apply(Clusters(count, 3, 4, 2).view());
    CHECK(distinct(old_points) == count);
    CHECK(distinct(new_points) == count);

    // The distance to a third sample measures the density at a point.
    const Points third = fitted.apply(Clusters(count, 3, 4, 3).view());
    const auto statistics = [&](const Points &points) {
        std::vector<std::vector<float>> lists(3);
        for (size_t i = 0; i < count; ++i) {
            lists[0].push_back(points[2 * i]);
            lists[1].push_back(points[2 * i + 1]);
            lists[2].push_back(gap(points, i, third, nearest(points, i, third)));
        }
        return lists;
    };
    const auto old_lists = statistics(old_points);
    const auto new_lists = statistics(new_points);
    const double critical = 1.63 * std::sqrt(2.0 / count); // at the 1% level
    for (int k = 0; k < 3; ++k) CHECK(largest_cdf_gap(old_lists[k], new_lists[k]) < critical);
}

TEST_CASE("A UMAP is the same for any thread count, and a row's image for any batch") {
    const Clusters rows(150, 3, 5, 1);
    FittedReducer alone(rows.view(), umap(8));
    CHECK(alone.apply(rows.view(), 1) == alone.apply(rows.view(), 100));

    const evenly_parallel backwards = {[](void *, int32_t count, evenly_task task, void *argument) {
                                           while (count > 0) task(argument, --count);
                                       },
                                       nullptr, 3};
    ReducerRequest request = umap(8);
    request.parallel = Parallel(&backwards);
    CHECK(FittedReducer(rows.view(), request).bytes == alone.bytes);
}

TEST_CASE("Clusters stay apart, finite and spread out, however far from each other") {
    for (const double apart : {1e2, 1e4, 1e6}) {
        const Clusters rows(240, 4, apart, 1);
        FittedReducer fitted(rows.view(), umap());
        const Points points = fitted.apply(rows.view());
        CHECK(all_finite(points));
        CHECK(distinct(points) == 240);
        CHECK(cluster_accuracy(fitted.apply(Clusters(80, 4, apart, 2).view()), points, 4) == 1);
    }
}

TEST_CASE("Copies of a row share one image and do not disturb the other rows") {
    Clusters rows(600, 3, 8, 1);
    for (int64_t i = 300 * columns; i < 600 * columns; ++i)
        rows.values[i] = rows.values[i % columns];
    FittedReducer fitted(rows.view(), umap());
    Points points = fitted.apply(rows.view());
    CHECK(all_finite(points));
    CHECK(distinct(points) == 300);
    points.resize(600);
    CHECK(cluster_accuracy(fitted.apply(Clusters(90, 3, 8, 2).view()), points, 3) == 1);
}

TEST_CASE("UMAP of a few distinct rows is cut to their rank") {
    for (const int64_t different : {1, 2, 3, 17}) {
        Clusters rows(40, 1, 0, 1);
        for (int64_t i = 0; i < 40 * columns; ++i)
            rows.values[i] = rows.values[i % (different * columns)];
        ReducerRequest request = umap(8);
        request.spare = 2;
        FittedReducer fitted(rows.view(), request);
        CHECK(fitted.reducer.dimensions == std::min<int64_t>(different - 1, 8));
        CHECK(all_finite(fitted.apply(rows.view())));
    }
}

TEST_CASE("A row far from all fitted rows lands far away, and stays finite") {
    const Clusters rows(100, 1, 0, 1);
    FittedReducer fitted(rows.view(), umap());
    const Points points = fitted.apply(rows.view());
    for (const double apart : {1e4, 1e300}) {
        const Points far = fitted.apply(Clusters(1, 1, apart, 2).view());
        CHECK(all_finite(far));
        CHECK(gap(far, 0, points, nearest(far, 0, points)) > 20);
    }
}

TEST_CASE("A saved UMAP that is cut short is refused, and a changed one is refused or finite") {
    const Clusters rows(20, 2, 5, 1);
    FittedReducer fitted(rows.view(), umap());
    const Span<uint8_t> bytes = all_of(fitted.bytes);
    const auto parse = [&](int64_t size) {
        return Reducer::parse(bytes.first(size), EVENLY_REDUCE_UMAP, columns, 2, fitted.reducer,
                              nullptr);
    };
    for (int64_t size = 0; size < bytes.size; ++size) CHECK(parse(size) == EVENLY_BAD_FILE);
    for (uint8_t &byte : bytes) {
        for (const int flip : {0x01, 0x20, 0xff}) {
            byte ^= flip;
            if (parse(bytes.size) == EVENLY_OK && fitted.reducer.check_values(nullptr) == EVENLY_OK)
                CHECK(all_finite(fitted.apply(rows.view().slice(0, 2), 2)));
            byte ^= flip;
        }
    }
}
