#include "prepare/axes.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "kernels/kernels.hpp"

namespace evenly {
namespace {

bool all_within(Span<const double> values, double low, double high) {
    return std::all_of(values.begin(), values.end(),
                       [=](double x) { return x >= low && x <= high; });
}

double limit(double y) { return std::clamp<double>(y, -max_flow_value, max_flow_value); }

double expand_tails(double y, double knee) {
    const double excess = std::fabs(y) - knee;
    return excess <= 0 ? y : std::copysign(knee + std::sinh(std::min(excess, 340.0)), y);
}

} // namespace

MappedValue compress_tails(double u, double knee) {
    const double t = std::fabs(u) - knee;
    if (t <= 0) return {u, 0, 0};
    const double root = std::sqrt(1 + t * t);
    return {std::copysign(knee + std::log(t + root), u), -std::log(root),
            -std::copysign(t, u) / (root * root)};
}

bool Axes::sizes_valid(int64_t dimensions, int64_t classes) const {
    return center.size == dimensions && factor.size == dimensions && knee.size == dimensions &&
           (whitening.empty() || whitening.size == whitening_size(dimensions)) &&
           (mixtures.empty() || mixtures.size == dimensions * Mixture::doubles ||
            (dimensions == 1 && mixtures.size == classes * Mixture::doubles));
}

bool Axes::values_valid() const {
    for (int64_t i = 0; i < mixtures.size / Mixture::doubles; ++i)
        if (!Mixture{mixtures.row(i, Mixture::doubles)}.valid()) return false;
    for (int64_t axis = 0; !whitening.empty() && axis < dimensions(); ++axis)
        if (!(whitening_row(axis)[axis + 1] > 1e-30)) return false;
    return all_within(center, -DBL_MAX, DBL_MAX) && all_within(factor, 1e-307, 1e307) &&
           all_within(knee, 0, no_knee) && all_within(whitening, -1e30, 1e30);
}

Mixture Axes::mixture(int64_t axis, int32_t label) const {
    const bool by_class = dimensions() == 1 && mixtures.size > Mixture::doubles;
    return {mixtures.row(by_class ? label : axis, Mixture::doubles)};
}

inline MappedValue Axes::map_axis(int64_t axis, int32_t label, double x) const {
    const double u = std::clamp((x - center[axis]) * factor[axis], -1e150, 1e150);
    const MappedValue compressed = compress_tails(u, knee[axis]);
    if (mixtures.empty() || !mixture(axis, label).used()) return compressed;
    const MappedValue mapped = mixture(axis, label).map(compressed.value);
    return {mapped.value, compressed.log_slope + mapped.log_slope,
            compressed.curvature + mapped.curvature * std::exp(compressed.log_slope)};
}

double Axes::constant_log_jacobian() const {
    double sum = 0;
    for (int64_t axis = 0; axis < dimensions(); ++axis) {
        sum += std::log(factor[axis]);
        if (!whitening.empty()) sum += std::log(whitening_row(axis)[axis + 1]);
    }
    return sum;
}

double Axes::shape(int32_t label, Span<double> point, const Random *noise) const {
    double log_jacobian = 0;
    bool has_gaps = false;
    for (int64_t axis = 0; axis < dimensions(); ++axis) {
        if (std::isnan(point[axis])) {
            has_gaps = true;
            continue;
        }
        const MappedValue mapped = map_axis(axis, label, point[axis]);
        point[axis] = limit(mapped.value);
        log_jacobian += mapped.log_slope;
    }
    return has_gaps ? log_jacobian + fill_gaps(point, noise) : log_jacobian;
}

double Axes::to_flow(int32_t label, Span<double> point, const Random *noise) const {
    const double log_jacobian = shape(label, point, noise);
    for (int64_t axis = dimensions() - 1; !whitening.empty() && axis >= 0; --axis)
        point[axis] = limit(whitened(axis, point));
    return log_jacobian;
}

void Axes::from_flow(int32_t label, Span<double> point) const {
    for (int64_t axis = 0; !whitening.empty() && axis < dimensions(); ++axis) {
        const Span<const double> row = whitening_row(axis);
        double sum = point[axis] - row[0];
        for (int64_t j = 0; j < axis; ++j) sum -= row[j + 1] * point[j];
        point[axis] = sum / row[axis + 1];
    }
    for (int64_t axis = 0; axis < dimensions(); ++axis) {
        if (!mixtures.empty() && mixture(axis, label).used())
            point[axis] = mixture(axis, label).inverse(point[axis]);
        point[axis] = center[axis] + expand_tails(point[axis], knee[axis]) / factor[axis];
    }
}

void Axes::pull_back(int32_t label, Span<const double> coordinates, Span<double> gradient) const {
    for (int64_t axis = 0; axis < dimensions(); ++axis) {
        double at_mapped = whitening.empty() ? gradient[axis] : 0;
        for (int64_t later = axis; !whitening.empty() && later < dimensions(); ++later)
            at_mapped += whitening_row(later)[axis + 1] * gradient[later];
        const MappedValue mapped = map_axis(axis, label, coordinates[axis]);
        gradient[axis] = (at_mapped * std::exp(mapped.log_slope) + mapped.curvature) * factor[axis];
    }
}

} // namespace evenly
