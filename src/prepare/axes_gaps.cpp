// A flow needs a value on every axis. A gap gets one from q, the Gaussian that the whitening stands
// for, given the row's other values. A flow that is trained on draws from q, and told which values
// were gaps, learns p(others) q(drawn | others); so dividing by q leaves the density of the others.
#include <algorithm>
#include <cmath>

#include "prepare/axes.hpp"

namespace evenly {
namespace {

constexpr double half_log_two_pi = 0.9189385332046727;

constexpr int64_t packed(int64_t row, int64_t column) { return row * (row + 1) / 2 + column; }

} // namespace

// With the gaps' values m, the whitened point is r + A m. So q has the precision A'A = L L', and
// the mean that solves A'A m = -A'r.
double Axes::fill_gaps(Span<double> point, const Random *noise) const {
    double minus_log_q = 0;
    const auto draw = [&](int64_t axis) {
        const double normal = noise != nullptr ? noise->normal(axis) : 0;
        minus_log_q += normal * normal / 2 + half_log_two_pi;
        return normal;
    };
    if (whitening.empty() || dimensions() > most_shaped) {
        for (int64_t axis = 0; axis < dimensions(); ++axis)
            if (std::isnan(point[axis])) point[axis] = draw(axis);
        return minus_log_q;
    }

    int32_t gaps[most_shaped];
    int64_t count = 0;
    for (int32_t axis = 0; axis < dimensions(); ++axis) {
        if (!std::isnan(point[axis])) continue;
        gaps[count++] = axis;
        point[axis] = 0;
    }
    double lower[packed(most_shaped, 0)];
    double values[most_shaped] = {};
    std::fill_n(lower, packed(count, 0), 0.0);
    for (int64_t axis = 0; axis < dimensions(); ++axis) {
        const Span<const double> row = whitening_row(axis);
        const double rest = whitened(axis, point);
        for (int64_t i = 0; i < count && gaps[i] <= axis; ++i) {
            values[i] -= row[gaps[i] + 1] * rest;
            for (int64_t j = 0; j <= i; ++j)
                lower[packed(i, j)] += row[gaps[i] + 1] * row[gaps[j] + 1];
        }
    }
    for (int64_t i = 0; i < count; ++i) {
        for (int64_t j = 0; j <= i; ++j) {
            double &own = lower[packed(i, j)];
            for (int64_t k = 0; k < j; ++k) own -= lower[packed(i, k)] * lower[packed(j, k)];
            own = j < i ? own / lower[packed(j, j)] : std::sqrt(std::fmax(own, 1e-20));
            values[i] = j < i ? values[i] - own * values[j] : values[i] / own;
        }
        minus_log_q -= std::log(lower[packed(i, i)]);
    }
    for (int64_t i = count - 1; i >= 0; --i) {
        values[i] += draw(gaps[i]);
        for (int64_t k = i + 1; k < count; ++k) values[i] -= lower[packed(k, i)] * values[k];
        values[i] /= lower[packed(i, i)];
        point[gaps[i]] = std::fmin(std::fmax(values[i], -1e12), 1e12);
    }
    return minus_log_q;
}

} // namespace evenly
