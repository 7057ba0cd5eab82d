// The weight that a row's density earns it, before any flood is taken into account.
#pragma once

#include "collect/ledger.hpp"
#include "collect/options.hpp"
#include "collect/profile.hpp"
#include "weights/curve.hpp"

namespace evenly {

// With `least_weight`, this bounds how far the rate can stray.
constexpr double most_weight = 256;

class Rarity {
  public:
    Rarity() = default;
    Rarity(const Profile &profile, double tau, double junk_density,
           const CollectorOptions &options);

    double tau() const { return curve_.tau; }

    // By the curve, scaled to mean 1 on the calibration rows, and blended.
    double weight(double log_density) const { return blend(curve_.weight(log_density)); }
    // Mixes in the uniform share.
    double blend(double weight) const;

    // The weights of this many rows, evenly spaced in rank, stand for those of the calibration
    // rows.
    static constexpr int64_t typical_rows = 256;
    double typical_weight(const Profile &profile, int64_t rank) const;

  private:
    WeightCurve curve_;
    double uniform_share_ = 1;
};

} // namespace evenly
