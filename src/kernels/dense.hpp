// The dense product of dots.hpp, with the summed index across the lanes.
#pragma once

#include "kernels/tiles.hpp"

namespace evenly::kernel {

template <class Set, int Rows, int Outputs>
void dots_tile(const float *rows, const float *matrix, int64_t outputs, int64_t length,
               float *out) {
    typename Set::Vec sums[Rows][Outputs];
    for (auto &row : sums)
        for (auto &sum : row) sum = Set::splat(0);
    const int64_t whole = length - length % Set::lanes;
    for (int64_t j = 0; j < whole; j += Set::lanes) {
        EVENLY_UNROLL
        for (int o = 0; o < Outputs; ++o) {
            const auto weights = Set::load(matrix + o * length + j);
            EVENLY_UNROLL
            for (int r = 0; r < Rows; ++r)
                sums[r][o] = Set::fma(Set::load(rows + r * length + j), weights, sums[r][o]);
        }
    }
    EVENLY_UNROLL
    for (int r = 0; r < Rows; ++r) {
        EVENLY_UNROLL
        for (int o = 0; o < Outputs; ++o) {
            float total = Set::sum(sums[r][o]);
            for (int64_t j = whole; j < length; ++j)
                total += rows[r * length + j] * matrix[o * length + j];
            out[r * outputs + o] = total;
        }
    }
}

template <class Set>
void dots(const float *rows, int64_t count, const float *matrix, int64_t outputs, int64_t length,
          float *out) {
    constexpr int most_rows = Set::lanes == 1 ? 1 : 3;
    constexpr int most_outputs = 4;
    for (int64_t o = 0; o < outputs; o += most_outputs)
        for (int64_t r = 0; r < count; r += most_rows)
            with_count<most_rows>(count - r < most_rows ? count - r : most_rows, [&](auto high) {
                with_count<most_outputs>(
                    outputs - o < most_outputs ? outputs - o : most_outputs, [&](auto wide) {
                        dots_tile<Set, decltype(high)::value, decltype(wide)::value>(
                            rows + r * length, matrix + o * length, outputs, length,
                            out + r * outputs + o);
                    });
            });
}

} // namespace evenly::kernel
