#include "audit/evidence.hpp"

#include "base/sort.hpp"
#include "risk/root.hpp"

namespace evenly {
namespace {

constexpr double knee_in_sizes = 2; // of the mean distance from the median
constexpr double farthest = 6;      // in knees, after drawing in
constexpr double largest_share = 0.9;

} // namespace

LossScale::LossScale(Span<double> sample) {
    sort(sample);
    median_ = sample[sample.size / 2];
    for (double &value : sample) value = std::fabs(value - median_);
    sort(sample);
    const int64_t differing = sample.end() - std::upper_bound(sample.begin(), sample.end(), 0.0);
    const double cap = sample[sample.size - 1 - std::min(divide_up(differing, 100), differing / 2)];
    for (const double size : sample) knee_ += std::min(size, cap);
    knee_ *= knee_in_sizes / static_cast<double>(sample.size);
}

double LossScale::operator()(double loss) const {
    if (loss == median_) return 0;
    return std::clamp(std::asinh((loss - median_) / knee_), -farthest, farthest);
}

void LossSpread::add(double value) {
    const double place = steps * std::clamp((value - low_) / width_, 0.0, 1.0);
    const int64_t i = std::min(static_cast<int64_t>(place), steps - 1);
    const double beyond = place - static_cast<double>(i);
    mass_[i] += 1 - beyond;
    mass_[i + 1] += beyond;
    total_.add(value);
}

// I(m) is the largest t m - log E exp(t x). Places are counted from the last one with any mass on
// the side of m, so that no exponential overflows.
LossSpread::Rate LossSpread::rate(double mean) const {
    constexpr double steepest = 40; // then a step of the grid outweighs any count
    const int64_t side = mean >= total_.mean() ? 1 : -1;
    int64_t last = side > 0 ? steps : 0;
    while (mass_[last] == 0) last -= side;
    const double target = std::min(static_cast<double>(side) *
                                       (steps * (mean - low_) / width_ - static_cast<double>(last)),
                                   0.0);
    double log_mass = 0;
    const auto excess_mean = [&](double tilt) {
        const double decay = std::exp(-tilt);
        double mass = 0, first = 0, second = 0, factor = 1, place = 0;
        for (int64_t i = last; i >= 0 && i <= steps && factor > 1e-100; i -= side) {
            mass += factor * mass_[i];
            first += factor * mass_[i] * place;
            second += factor * mass_[i] * place * place;
            factor *= decay;
            place -= 1;
        }
        log_mass = std::log(mass / total_.count);
        return Tangent{first / mass - target, second / mass - (first / mass) * (first / mass)};
    };
    const double tilt = excess_mean(0).value < 0 ? find_root(excess_mean, 0, steepest, 0) : 0;
    return {std::max(tilt * target - log_mass, 0.0),
            static_cast<double>(side) * tilt * steps / width_};
}

double LossSpread::evidence(const Tally &part) const {
    const Tally rest = total_ - part;
    if (part.count == 0 || rest.count == 0 || part.mean() <= rest.mean()) return 0;
    return part.count * rate(part.mean()).value + rest.count * rate(rest.mean()).value;
}

void EvidenceTable::Side::fill(const LossSpread &spread, double reach) {
    per_shift = 1 / std::fabs(reach);
    for (int32_t i = 1; i <= steps; ++i) {
        const double shift = reach * i * i / (steps * steps);
        curvature[i] = spread.rate(spread.total().mean() + shift).value / (shift * shift);
    }
    curvature[0] = curvature[1];
    curvature[steps + 1] = curvature[steps];
}

EvidenceTable::EvidenceTable(const LossSpread &spread, int64_t least_rows)
    : mean_(spread.total().mean()), rows_(spread.total().count),
      least_rows_(static_cast<double>(least_rows)), most_rows_(largest_share * rows_) {
    above_.fill(spread, spread.high() - mean_);
    below_.fill(spread, spread.low() - mean_);
}

} // namespace evenly
