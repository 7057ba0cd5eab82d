// Sums over recent rows, which the flood guards keep by letting them fade.
#pragma once

#include <cstdint>

namespace evenly {

// A steady 1 a row sums to about this.
constexpr double recent_rows = 2048;
// No valid sum comes near this.
constexpr double most_recent = 1e9;

// To be called at every row. It works on every 64th, which is cheaper and as good.
template <class Sums> void fade(Sums &sums, int64_t row) {
    constexpr int64_t period = 64;
    if (row % period != 0) return;
    for (double &sum : sums) sum = sum > 1e-9 ? sum * (1 - period / recent_rows) : 0;
}

} // namespace evenly
