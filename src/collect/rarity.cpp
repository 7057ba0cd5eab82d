#include "collect/rarity.hpp"

#include <algorithm>

namespace evenly {
namespace {

double middle(const Profile &profile, int64_t step) {
    return profile.quantiles[step] / 2 + profile.quantiles[step + 1] / 2;
}

} // namespace

Rarity::Rarity(const Profile &profile, double tau, const CollectorOptions &options)
    : tau_(tau), uniform_share_(options.uniform_share) {
    const auto uncapped = static_cast<int64_t>(options.cap_quantile * Profile::steps);
    capped_below_ = profile.quantiles[std::max<int64_t>(Profile::steps - uncapped, 1)];
    double sum = 0;
    for (int64_t step = 0; step < Profile::steps; ++step) sum += tempered(middle(profile, step));
    scale_ = Profile::steps / sum;
}

double Rarity::tempered(double log_density) const {
    if (tau_ == 0 || log_density <= capped_below_) return 1;
    return std::exp(tau_ * (capped_below_ - log_density));
}

double Rarity::weight(double log_density) const { return blend(scale_ * tempered(log_density)); }

double Rarity::blend(double weight) const {
    const double blended = uniform_share_ + (1 - uniform_share_) * std::fmin(weight, most_weight);
    return std::fmax(blended, least_weight);
}

std::array<double, Profile::steps> Rarity::typical_weights(const Profile &profile) const {
    std::array<double, Profile::steps> weights{};
    for (int64_t step = 0; step < Profile::steps; ++step)
        weights[step] = weight(middle(profile, step));
    return weights;
}

} // namespace evenly
