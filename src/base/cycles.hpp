// A time's place in the day and in the week, in UTC.
#pragma once

#include <algorithm>
#include <cmath>

namespace evenly {

constexpr double day_length = 86400; // in seconds

// From 0 at midnight, and below 1.
inline double part_of_day(double seconds) {
    const double days = seconds / day_length;
    return std::min(days - std::floor(days), 1 - 0x1p-53);
}

// From 0 to 6.
inline double day_of_week(double seconds) {
    const double rest = std::fmod(std::floor(seconds / day_length), 7);
    return rest < 0 ? rest + 7 : rest;
}

// From 0 to 23.
inline double hour_of_day(double seconds) {
    const double rest = std::fmod(std::floor(seconds / 3600), 24);
    return rest < 0 ? rest + 24 : rest;
}

} // namespace evenly
