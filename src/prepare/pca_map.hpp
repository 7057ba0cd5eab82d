// A fitted PCA: coordinate k of a row x is direction k . x - offset k. Saved as float32
// offsets[dimensions], then directions[dimensions][columns].
#pragma once

#include <algorithm>
#include <cmath>

#include "base/bytes.hpp"
#include "base/dense.hpp"
#include "kernels/dots.hpp"

namespace evenly {

// False for NaN too.
inline bool all_within(Span<const float> values, float limit) {
    return std::all_of(values.begin(), values.end(), [=](float v) { return std::abs(v) <= limit; });
}

struct PcaMap {
    Span<const float> offsets;
    Dense<const float> directions;

    static int64_t saved_floats(int64_t columns, int64_t dimensions) {
        return times(dimensions, columns + 1);
    }

    static PcaMap read(Reader &reader, int64_t columns, int64_t dimensions) {
        const Span<const float> offsets = reader.array<float>(dimensions);
        return {offsets, {reader.array<float>(times(dimensions, columns)), dimensions, columns}};
    }

    // Within these limits no standardised row can overflow.
    bool valid() const { return all_within(offsets, 1e20F) && all_within(directions.values, 1); }

    void apply(DotsKernel dots, Dense<const float> rows, Dense<float> out) const {
        dots(rows.values.data, rows.rows, directions.values.data, directions.rows,
             directions.columns, out.values.data);
        for (int64_t i = 0; i < rows.rows; ++i) add_scaled(-1.0F, offsets, out[i]);
    }
};

} // namespace evenly
