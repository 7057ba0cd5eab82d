// The worst distribution tilts the rows' shares v to q = v exp(strength * loss) / Z. Its KL
// divergence rises with the strength (1 / lambda in the dual), so one equation finds it. Losses are
// measured in units of their range.
#include "risk/worst_case.hpp"

#include <algorithm>
#include <cmath>

#include "risk/root.hpp"

namespace evenly {
namespace {

struct Tilt {
    double strength = 0;
    double anchor = 0;      // the loss that offsets are measured from
    double tilted_mass = 0; // Z, times the total mass
    double mean = 0;        // of the offsets, under q
    double variance = 0;
    double kl = 0;
};

// Sums over rows, with e = exp(strength * offset). A weak tilt lives in the last digits of e, so
// e - 1 is summed apart.
struct Moments {
    double mass = 0;   // e
    double growth = 0; // e - 1
    double first = 0;  // e offset
    double second = 0; // e offset^2

    void add(const Moments &other) {
        mass += other.mass;
        growth += other.growth;
        first += other.first;
        second += other.second;
    }
};

Moments sum_rows(const Losses &losses, const Tilt &tilt, bool weak, int64_t begin, int64_t end) {
    const double range = losses.range();
    Moments sums;
    for (int64_t row = begin; row < end; ++row) {
        const double mass = losses.mass(row);
        if (mass == 0) continue;
        const double offset = (losses.values[row] - tilt.anchor) / range;
        const double exponent = tilt.strength * offset;
        if (weak) {
            // The offsets from the mean sum to 0, so the 1 in e adds nothing to `first`.
            const double growth = mass * std::expm1(exponent);
            sums.add({mass + growth, growth, growth * offset, (mass + growth) * offset * offset});
        } else {
            const double tilted = mass * std::exp(exponent);
            sums.add({tilted, tilted - mass, tilted * offset, tilted * offset * offset});
        }
    }
    return sums;
}

Tilt tilt_by(const Losses &losses, double strength) {
    constexpr int64_t block = 4096; // summing by blocks keeps the rounding small at any count
    // Offsets from the mean are the most precise; those from the highest loss cannot overflow.
    const bool centred = strength * ((losses.highest - losses.mean) / losses.range()) < 600;
    const bool weak = centred && strength * losses.deviation < 0.05;
    Tilt tilt;
    tilt.strength = strength;
    tilt.anchor = centred ? losses.mean : losses.highest;

    Moments sums;
    for (int64_t begin = 0; begin < losses.count(); begin += block)
        sums.add(sum_rows(losses, tilt, weak, begin, std::min(begin + block, losses.count())));

    const double log_z = weak ? std::log1p(sums.growth / losses.total_mass)
                              : std::log(sums.mass) - std::log(losses.total_mass);
    tilt.tilted_mass = sums.mass;
    tilt.mean = sums.first / sums.mass;
    tilt.variance = sums.second / sums.mass - tilt.mean * tilt.mean;
    tilt.kl = std::max(strength * tilt.mean - log_z, 0.0);
    return tilt;
}

// Solves log KL = log gamma for the log of the strength, where the curve is nearly straight.
Tilt solve_tilt(const Losses &losses, double gamma, double saturating_gamma) {
    const double range = losses.range();
    // By Hoeffding's lemma KL <= strength^2 / 8. At the other end, all but exp(-40) of the mass is
    // on the highest loss.
    const double low = std::log(8 * gamma) / 2;
    const double lead = (losses.highest - losses.runner_up) / range;
    const double high = std::max(low, std::min(std::log((saturating_gamma + 40) / lead), 700.0));
    // Right for normal losses, unless the highest loss takes over before then.
    const double guess = std::min(std::sqrt(2 * gamma) / losses.deviation,
                                  saturating_gamma * (range / (losses.highest - losses.mean)));
    Tilt tilt;
    const auto excess_kl = [&](double log_strength) {
        tilt = tilt_by(losses, std::exp(log_strength));
        return Tangent{std::log(tilt.kl / gamma),
                       tilt.strength * tilt.strength * tilt.variance / tilt.kl};
    };
    find_root(excess_kl, low, high, std::clamp(std::log(guess), low, high));
    return tilt;
}

// Gives each row its mass times `factor(loss)`, over `total`.
template <class Factor>
void distribute(const Losses &losses, const Factor &factor, double total, Span<double> shares) {
    for (int64_t row = 0; row < shares.size; ++row) {
        const double mass = losses.mass(row);
        shares[row] = mass > 0 ? mass * factor(losses.values[row]) / total : 0;
    }
}

} // namespace

WorstCase find_worst_case(const Losses &losses, double gamma, Span<double> probabilities) {
    if (gamma == 0) {
        const auto unchanged = [](double) { return 1.0; };
        distribute(losses, unchanged, losses.total_mass, probabilities);
        return {losses.mean, losses.range() == 0};
    }
    const double saturating_gamma = -std::log(losses.mass_at_highest / losses.total_mass);
    if (gamma >= saturating_gamma) {
        const auto only_highest = [&](double loss) { return loss == losses.highest ? 1.0 : 0.0; };
        distribute(losses, only_highest, losses.mass_at_highest, probabilities);
        return {losses.highest, true};
    }
    const Tilt tilt = solve_tilt(losses, gamma, saturating_gamma);
    const auto tilted = [&](double loss) {
        return std::exp(tilt.strength * ((loss - tilt.anchor) / losses.range()));
    };
    distribute(losses, tilted, tilt.tilted_mass, probabilities);
    // The dual's value, which an error in the strength moves only to second order.
    const double offset = tilt.mean + (gamma - tilt.kl) / tilt.strength;
    return {std::clamp(tilt.anchor + losses.range() * offset, losses.mean, losses.highest), false};
}

} // namespace evenly
