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

// Rust's linker takes fmod from an object that a program without std cannot link.
inline double place_in_cycle(double count, double length) {
    return std::clamp(count - length * std::floor(count / length), 0.0, length - 1);
}

inline double day_of_week(double seconds) {
    return place_in_cycle(std::floor(seconds / day_length), 7);
}
inline double hour_of_day(double seconds) { return place_in_cycle(std::floor(seconds / 3600), 24); }

} // namespace evenly
