#include "collect/rarity.hpp"

namespace evenly {
namespace {

double typical_density(const Profile &profile, int64_t rank) {
    return profile.at((rank + 0.5) / Rarity::typical_rows);
}

} // namespace

Rarity::Rarity(const Profile &profile, double tau, double junk_density,
               const CollectorOptions &options)
    : uniform_share_(options.uniform_share) {
    curve_.tau = tau;
    curve_.junk_density = std::min(junk_density, profile.at(0.5)); // at most half are junk
    const auto typical_sums = [&] {
        WeightCurve::Sums sums;
        for (int64_t rank = 0; rank < typical_rows; ++rank)
            curve_.add(typical_density(profile, rank), sums);
        return sums;
    };
    // As in a model, the cap is a quantile of the rows that are not junk.
    const double junk = typical_sums().junk / typical_rows;
    const double capped = std::max(1 - options.cap_quantile, 1 / most_weight);
    curve_.cap_density = profile.at(junk + (1 - junk) * capped);
    const WeightCurve::Sums sums = typical_sums();
    curve_.scale(sums, typical_rows / sums.weights);
}

double Rarity::blend(double weight) const {
    const double blended = uniform_share_ + (1 - uniform_share_) * std::fmin(weight, most_weight);
    return std::fmax(blended, least_weight);
}

double Rarity::typical_weight(const Profile &profile, int64_t rank) const {
    return weight(typical_density(profile, rank));
}

} // namespace evenly
