#include "prepare/mixture.hpp"

#include <algorithm>
#include <cmath>

namespace evenly {
namespace {

constexpr double root_two_pi = 2.5066282746310002;
// Beyond this many deviations of the broad component, F is too near 0 or 1, and the map goes on
// straight.
constexpr double curved_range = 5;

double normal_cdf(double t) { return 0.5 * std::erfc(-t * 0.7071067811865476); }

// Abramowitz and Stegun's 26.2.23, then two of Halley's steps.
double normal_quantile(double p) {
    const double tail = std::max(std::min(p, 1 - p), 1e-16);
    const double t = std::sqrt(-2 * std::log(tail));
    double y = (2.515517 + t * (0.802853 + t * 0.010328)) /
                   (1 + t * (1.432788 + t * (0.189269 + t * 0.001308))) -
               t;
    for (int i = 0; i < 2; ++i) {
        const double step = (normal_cdf(y) - tail) * root_two_pi * std::exp(0.5 * y * y);
        y -= step / (1 + 0.5 * y * step);
    }
    return p < 0.5 ? y : -y;
}

double cdf(Span<const double> parts, double u) {
    double sum = 0;
    for (int64_t k = 0; k < parts.size && parts[k] > 0; k += 3)
        sum += parts[k] * normal_cdf((u - parts[k + 1]) / parts[k + 2]);
    return sum;
}

} // namespace

bool Mixture::valid() const {
    double total = 0;
    for (int64_t k = 0; k < doubles && parts[k] != 0; k += 3) {
        if (!(parts[k] > 1e-12 && std::fabs(parts[k + 1]) < 1e15 && parts[k + 2] > 1e-15 &&
              parts[k + 2] < 1e15))
            return false;
        total += parts[k];
    }
    return !used() || std::fabs(total - 1) < 1e-9;
}

MappedValue Mixture::map(double u) const {
    const double reach = curved_range * parts[2];
    const double inside = std::clamp(u, parts[1] - reach, parts[1] + reach);
    double density = 0; // both without the factor 1 / sqrt(2 pi), which cancels
    double derivative = 0;
    for (int64_t k = 0; k < doubles && parts[k] > 0; k += 3) {
        const double t = (inside - parts[k + 1]) / parts[k + 2];
        const double term = parts[k] / parts[k + 2] * std::exp(-0.5 * t * t);
        density += term;
        derivative -= term * t / parts[k + 2];
    }
    const double y = normal_quantile(cdf(parts, inside));
    const double log_slope = std::log(density) + 0.5 * y * y;
    const double slope = std::exp(log_slope);
    return {y + (u - inside) * slope, log_slope,
            u == inside ? derivative / density + y * slope : 0};
}

double Mixture::inverse(double y) const {
    double low = parts[1] - curved_range * parts[2];
    double high = parts[1] + curved_range * parts[2];
    const double target = normal_cdf(y);
    for (int i = 0; i < 56; ++i) {
        const double middle = 0.5 * (low + high);
        (cdf(parts, middle) < target ? low : high) = middle;
    }
    const MappedValue there = map(low); // one Newton step covers the straight parts exactly
    return low + (y - there.value) * std::exp(-there.log_slope);
}

} // namespace evenly
