// The two factors of a weight, shared by the map and by the search for it.
#pragma once

#include <algorithm>
#include <cmath>

namespace evenly {

// How far a row lies above the cap's log-density; finite even between the ends of a double's range.
inline double height(double log_density, double cap_density) {
    return std::clamp(log_density - cap_density, 0.0, 1e300);
}

// exp(-tau * height), held above the denormal numbers so that no weight is ever 0.
inline double tempered(double tau, double height) {
    return std::exp(-std::min(tau * height, 600.0));
}

// 1 for an ordinary row and 0 for junk. The edge is a short ramp, not a step, so that rounding in a
// log-density cannot flip a row between the two.
inline double trust(double log_density, double junk_density) {
    constexpr double ramp = 0.01; // nats
    if (log_density >= junk_density) return 1;
    return std::max(0.0, 1 - (junk_density - log_density) / ramp);
}

} // namespace evenly
