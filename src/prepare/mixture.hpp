// An affine flow cannot give one coordinate two modes on its own. Where a coordinate needs that, a
// Gaussian mixture is fitted to it, and y = Phi^-1(F(u)) turns it into a standard normal first.
#pragma once

#include "base/span.hpp"

namespace evenly {

struct MappedValue {
    double value;
    double log_slope;
    double curvature; // the derivative of log_slope
};

struct Mixture {
    static constexpr int64_t components = 7;
    static constexpr int64_t doubles = 3 * components;

    // Weight, mean and deviation of each component; unused ones have weight 0. The first is faint
    // and broad, so that the map rises even between modes. If its weight is 0 the map is the
    // identity.
    Span<const double> parts;

    bool used() const { return parts[0] > 0; }
    bool valid() const;
    MappedValue map(double u) const;
    double inverse(double y) const;
};

} // namespace evenly
