#include <doctest/doctest.h>

#include "flow/reference.hpp"

using namespace evenly;
using namespace testing;

TEST_CASE("every kernel's distances and costs match a plain loop") {
    for (const Kernels *kernels : every_set())
        for (const int64_t length : {1, 7, 16, 37}) {
            constexpr int64_t count = 19; // whole tiles, and some over
            std::vector<float> values((count + panel_points) * length);
            for (size_t i = 0; i < values.size(); ++i) values[i] = Random(1).normal(i);
            const auto squared = [&](int64_t a, int64_t b) { // b = -1 is the origin
                double sum = 0;
                for (int64_t j = 0; j < length; ++j)
                    sum +=
                        std::pow(values[a * length + j] - (b < 0 ? 0 : values[b * length + j]), 2);
                return static_cast<float>(sum);
            };
            std::vector<Point> points;
            for (int64_t i = 0; i < count; ++i)
                points.push_back({squared(i, -1), float(length * (i % 4)), float(1 + i % 3)});
            std::vector<float> panel((1 + length) * panel_points);
            for (int64_t lane = 0; lane < panel_points; ++lane) {
                panel[lane] = squared(count + lane, -1);
                for (int64_t j = 0; j < length; ++j)
                    panel[(1 + j) * panel_points + lane] = -2 * values[(count + lane) * length + j];
            }
            const PointRun run{values.data(), points.data(), count, length};
            std::vector<float> costs(panel_points, 1), least(panel_points, 50), direct(count);
            kernels->costs(panel.data(), run, costs.data());
            kernels->nearest(panel.data(), run, least.data());
            kernels->distances(&values[2 * length], run, direct.data());

            for (int64_t lane = 0; lane < panel_points; ++lane) {
                double cost = 1;
                float nearest = 50;
                for (int64_t i = 0; i < count; ++i) {
                    cost += points[i].weight *
                            std::pow(std::min(points[i].gap, squared(i, count + lane)), 2);
                    nearest = std::min(nearest, squared(i, count + lane));
                }
                CHECK(costs[lane] == doctest::Approx(cost).epsilon(1e-4));
                CHECK(least[lane] == doctest::Approx(nearest).epsilon(1e-4));
            }
            for (int64_t i = 0; i < count; ++i) CHECK(direct[i] == doctest::Approx(squared(i, 2)));
            CHECK(direct[2] == 0);
        }
}

TEST_CASE("every kernel's distances and costs of whole numbers match a plain loop") {
    for (const Kernels *kernels : every_set())
        for (const int64_t length : {2, 14, 32, 74}) {
            constexpr int64_t count = 23, all = count + panel_points;
            std::vector<int16_t> numbers(all * length);
            std::vector<float> scales;
            // As long as they may be. Point 1 is a copy of point 0, and point 2 is one step off.
            const double most = 32000 / std::sqrt(length);
            for (int64_t i = 0; i < all * length; ++i)
                numbers[i] =
                    int16_t(most * (2 * Random(1).uniform(i < 3 * length ? i % length : i) - 1));
            ++numbers[2 * length];
            for (int64_t i = 0; i < all; ++i) scales.push_back(1e-4F * float(1 + i / 3 % 2));
            const auto value = [&](int64_t i, int64_t j) { // point -1 is the origin
                return i < 0 ? 0 : double{scales[i]} * numbers[i * length + j];
            };
            const auto squared = [&](int64_t a, int64_t b) {
                double sum = 0;
                for (int64_t j = 0; j < length; ++j) sum += std::pow(value(a, j) - value(b, j), 2);
                return static_cast<float>(sum);
            };
            std::vector<Point> points;
            for (int64_t i = 0; i < count; ++i)
                points.push_back({squared(i, -1), float(8 * (i % 4)), float(1 + i % 3)});
            std::vector<float> norms;
            std::vector<int16_t> pairs(length * panel_points);
            for (int64_t lane = 0; lane < panel_points; ++lane) {
                norms.push_back(squared(count + lane, -1));
                for (int64_t j = 0; j < length; ++j)
                    pairs[(j / 2 * panel_points + lane) * 2 + j % 2] =
                        numbers[(count + lane) * length + j];
            }
            WholeRun run{numbers.data(), scales.data(), points.data(), count, length}, first = run;
            first.count = 1;
            std::vector<float> costs(panel_points, 1), direct(count);
            kernels->whole_costs({norms.data(), &scales[count], pairs.data()}, run, costs.data());
            kernels->whole_distances(first, run, direct.data());

            for (int64_t lane = 0; lane < panel_points; ++lane) {
                double cost = 1;
                for (int64_t i = 0; i < count; ++i)
                    cost += points[i].weight *
                            std::pow(std::min(points[i].gap, squared(i, count + lane)), 2);
                CHECK(costs[lane] == doctest::Approx(cost).epsilon(1e-4));
            }
            CHECK(direct[1] == 0);
            for (int64_t i = 2; i < count; ++i)
                CHECK(direct[i] == doctest::Approx(squared(i, 0)).epsilon(0.01).scale(0));
        }
}
