// Draws rows with replacement, in constant time each, by Walker's alias method.
#pragma once

#include "base/arena.hpp"
#include "base/random.hpp"

namespace evenly {

struct Sampler {
    static constexpr uint64_t valid_tag = 0x72656c706d617365U;

    // Every cell is equally likely. It gives its own row with probability `own`, or else `other`.
    struct Cell {
        double own;
        int64_t other;
    };

    uint64_t tag = valid_tag;
    Span<Cell> cells;

    // Null when counting.
    static Sampler *layout(Arena &arena, int64_t rows);

    // One finite weight a row, none negative and not all 0.
    void fill(Span<const double> weights);
    void draw(Random random, int64_t first, Span<int64_t> rows) const;
};

} // namespace evenly
