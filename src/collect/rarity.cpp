#include "collect/rarity.hpp"

#include <algorithm>

namespace evenly {
namespace {

double typical_density(const Profile &profile, int64_t rank) {
    return profile.at((rank + 0.5) / Rarity::typical_rows);
}

} // namespace

Rarity::Rarity(const Profile &profile, double tau, const CollectorOptions &options)
    : tau_(tau), capped_below_(profile.at(std::max(1 - options.cap_quantile, 1 / most_weight))),
      uniform_share_(options.uniform_share) {
    double sum = 0;
    for (int64_t rank = 0; rank < typical_rows; ++rank)
        sum += tempered(typical_density(profile, rank));
    scale_ = typical_rows / sum;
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

double Rarity::typical_weight(const Profile &profile, int64_t rank) const {
    return weight(typical_density(profile, rank));
}

} // namespace evenly
