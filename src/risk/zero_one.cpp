#include "risk/zero_one.hpp"

#include <algorithm>
#include <cmath>

#include "risk/root.hpp"

namespace evenly {
namespace {

// a log(a / b) - (a - b), which is never negative. `excess` is a - b, free of a's and b's rounding.
double deviance(double a, double b, double excess) {
    if (a == 0) return b;
    if (std::fabs(excess) >= 0.1 * b) return a * (std::log(a) - std::log(b)) - excess;
    // The two terms nearly cancel. With x = excess / b, they leave b sum (-x)^k / (k (k - 1)).
    const double x = excess / b;
    double series = 0;
    for (int k = 17; k >= 2; --k) series = 1.0 / (k * (k - 1)) - x * series;
    return excess * x * series;
}

} // namespace

double bernoulli_kl(double a, double b) {
    return deviance(a, b, a - b) + deviance(1 - a, 1 - b, b - a);
}

double zero_one_dd_risk(double risk, double gamma) {
    if (risk == 0 || gamma == 0) return risk;
    if (gamma >= -std::log(risk)) return 1;
    return last_where([&](double worst) { return bernoulli_kl(worst, risk) <= gamma; }, risk, 1);
}

double tangent_bound(double risk, double gamma, double alpha) {
    if (risk == 0) return 0;
    // log((1 - risk) / (1 - alpha)) and log(alpha / risk), neither of which may round to 0.
    const double fall = std::log1p((alpha - risk) / (1 - alpha));
    const double rise =
        alpha < 2 * risk ? std::log1p((alpha - risk) / risk) : std::log(alpha) - std::log(risk);
    return std::min(1.0, (gamma + fall) / (rise + fall));
}

double additive_bound(double risk, double gamma) {
    return std::min(1.0, risk + std::sqrt(gamma / 2));
}

double simplified_bound(double risk, double gamma) {
    if (risk == 0 || risk == 1) return risk;
    return std::min((gamma + std::log(2.0)) / -std::log(risk), additive_bound(risk, gamma));
}

double risk_budget(double target, double gamma) {
    return last_where([&](double risk) { return zero_one_dd_risk(risk, gamma) <= target; }, 0,
                      target);
}

double gamma_budget(double target, double risk) {
    return risk == 0 || target == 1 ? HUGE_VAL : bernoulli_kl(target, risk);
}

} // namespace evenly
