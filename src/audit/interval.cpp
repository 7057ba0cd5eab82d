#include "audit/interval.hpp"

#include <algorithm>
#include <cmath>

#include "risk/root.hpp"

namespace evenly {
namespace {

double normal_tail(double z) { return 0.5 * std::erfc(z * 0.7071067811865476); }

// The z whose normal tail is this share of the tail beyond z - margin.
double deviations_for(double tail, double margin) {
    constexpr double most = 30; // further out, both tails round to 0
    return last_where([&](double z) { return normal_tail(z) >= tail * normal_tail(z - margin); }, 0,
                      most);
}

// The z at which a normal distribution has the same probability below it as Beta(a, b) has below x,
// by the saddlepoint formula r + log(u / r) / r. It needs no gamma function, and takes the same
// time for any count.
double beta_deviations(double a, double b, double x) {
    const double n = a + b, excess = x * n - a;
    const double half_square = -a * std::log1p(excess / a) - b * std::log1p(-excess / b);
    if (half_square < 1e-8) return 0;
    if (!std::isfinite(half_square)) return std::copysign(HUGE_VAL, excess);
    const double r = std::copysign(std::sqrt(2 * half_square), excess);
    return r + std::log(excess * std::sqrt(n / (a * b)) / r) / r;
}

double limit(LossMoments losses, double end, double deviations) {
    losses.add(end);
    const double mean = losses.mean, variance = losses.squares / losses.count / (losses.count + 1);
    if (!(variance > 0 && mean > 0 && mean < 1)) return mean;
    const double n = mean * (1 - mean) / variance - 1;
    const auto is_below = [&](double x) {
        return beta_deviations(n * mean, n * (1 - mean), x) <= deviations;
    };
    return last_where(is_below, 0, 1);
}

} // namespace

Interval mean_interval(const LossMoments &losses, double confidence, double margin) {
    const double tail = (1 - confidence) / 2;
    return {std::min(limit(losses, 0, -deviations_for(tail, margin)), losses.mean),
            std::max(limit(losses, 1, deviations_for(tail, HUGE_VAL)), losses.mean)};
}

} // namespace evenly
