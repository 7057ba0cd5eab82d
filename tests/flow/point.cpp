#include "flow/point.hpp"

#include <doctest/doctest.h>

#include "flow/reference.hpp"

using namespace evenly;
using namespace testing;

namespace {

// By Gaussian elimination with partial pivoting.
double log_abs_determinant(std::vector<std::vector<double>> matrix) {
    double sum = 0;
    for (size_t k = 0; k < matrix.size(); ++k) {
        for (size_t i = k + 1; i < matrix.size(); ++i)
            if (std::fabs(matrix[i][k]) > std::fabs(matrix[k][k])) std::swap(matrix[i], matrix[k]);
        sum += std::log(std::fabs(matrix[k][k]));
        for (size_t i = k + 1; i < matrix.size(); ++i)
            for (size_t j = matrix.size(); j-- > k;)
                matrix[i][j] -= matrix[i][k] / matrix[k][k] * matrix[k][j];
    }
    return sum;
}

struct AtAPoint {
    static constexpr int32_t label = 1;
    static constexpr double nudge = 1e-6;

    RandomFlow reference{{6, 2, 3, 2, {20, 11}}};
    PackedFlow packed{reference, *find_kernels(EVENLY_KERNELS_AUTO)};
    Flow flow{&packed.plan, packed.packed.data()};
    std::vector<uint8_t> memory;
    PointFlow maps =
        placed(memory, [this](Arena &a) { return PointFlow::layout(a, reference.shape); });
    std::vector<double> x{0.3, -1.2, 0.8, 2.0, -0.1, 0.5};
    std::vector<double> z = x;
    double log_density = maps.forward(flow, label, span_of(z));

    std::vector<double> moved(size_t j, double by) const {
        std::vector<double> point = x;
        point[j] += by;
        return point;
    }
};

} // namespace

TEST_CASE_FIXTURE(AtAPoint, "the forward map is the reference's") {
    CHECK(log_density == doctest::Approx(reference.log_density(x, label)).epsilon(1e-7));
    for (size_t j = 0; j < x.size(); ++j) CHECK(z[j] == doctest::Approx(x[j]).epsilon(1e-7));
}

TEST_CASE_FIXTURE(AtAPoint, "the log-determinant is that of the full Jacobian") {
    std::vector<std::vector<double>> jacobian;
    double base = 0;
    for (size_t j = 0; j < x.size(); ++j) {
        std::vector<double> above = moved(j, nudge);
        std::vector<double> below = moved(j, -nudge);
        maps.forward(flow, label, span_of(above));
        maps.forward(flow, label, span_of(below));
        for (size_t i = 0; i < x.size(); ++i) above[i] = (above[i] - below[i]) / (2 * nudge);
        jacobian.push_back(above);
        base -= 0.5 * (z[j] * z[j] + std::log(2 * M_PI));
    }
    CHECK(log_density - base == doctest::Approx(log_abs_determinant(jacobian)).epsilon(1e-7));
}

TEST_CASE_FIXTURE(AtAPoint, "the inverse returns the point") {
    maps.inverse(flow, label, span_of(z));
    for (size_t j = 0; j < x.size(); ++j) CHECK(z[j] == doctest::Approx(x[j]).epsilon(1e-12));
}

TEST_CASE_FIXTURE(AtAPoint, "the input gradient matches finite differences") {
    std::vector<double> gradient(x.size());
    maps.gradient(flow, span_of(gradient));
    for (size_t j = 0; j < x.size(); ++j) {
        std::vector<double> above = moved(j, nudge);
        std::vector<double> below = moved(j, -nudge);
        const double rise =
            reference.log_density(above, label) - reference.log_density(below, label);
        CHECK(gradient[j] == doctest::Approx(rise / (2 * nudge)).epsilon(1e-6));
    }
}

TEST_CASE("degrees reach the last input when there are more inputs than units") {
    const RandomFlow flow({300, 0, 1, 2, {10, 10}});
    CHECK(flow.structure.degree(0, 0, 0) == 1);
    CHECK(flow.structure.degree(0, 0, 9) == 270);
}
