// The weight that a row's density earns it, before any flood is taken into account.
#pragma once

#include <array>

#include "collect/options.hpp"
#include "collect/profile.hpp"

namespace evenly {

// Every weight lies between these, except a stuck row's. That bounds how far the rate can stray.
constexpr double least_weight = 0.002;
constexpr double most_weight = 256;

class Rarity {
  public:
    Rarity() = default;
    Rarity(const Profile &profile, double tau, const CollectorOptions &options);

    double tau() const { return tau_; }

    // min(p^-tau, cap), scaled to mean 1 on the calibration rows, and blended.
    double weight(double log_density) const;
    // Mixes in the uniform share.
    double blend(double weight) const;

    // One weight for each 64th of the calibration rows.
    std::array<double, Profile::steps> typical_weights(const Profile &profile) const;

  private:
    double tempered(double log_density) const;

    double tau_ = 0;
    double capped_below_ = 0; // a log-density
    double scale_ = 1;
    double uniform_share_ = 1;
};

} // namespace evenly
