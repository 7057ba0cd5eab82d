// The conditions on one column that best narrow a set of rows down to high losses.
#pragma once

#include "audit/bins.hpp"
#include "audit/evidence.hpp"
#include "evenly/audit.h"

namespace evenly {

constexpr int32_t most_listed_levels = 6;

// A condition, in terms of bins.
struct BinTest {
    int32_t column = 0;
    int32_t test = EVENLY_TEST_RANGE;
    int32_t first = 0, last = 0; // the bins that pass, unless it lists levels
    int32_t level_count = 0;
    std::array<uint16_t, most_listed_levels> levels{};
    double cost = 0; // the evidence that it must earn, for being one of so many like it

    bool passes(int32_t bin) const {
        if (level_count == 0) return bin >= first && bin <= last;
        const auto *end = levels.begin() + level_count;
        return (std::find(levels.begin(), end, bin) != end) == (test == EVENLY_TEST_IN);
    }
};

struct Narrowing {
    BinTest test;
    Tally rows;              // that pass it
    double gain = -HUGE_VAL; // their evidence, less its cost
};

// The best of each shape: above a cut, below one, between two, and by gaps. For a category: among
// some levels, and outside some.
using Narrowings = std::array<Narrowing, 4>;

// `tallies` has one for each bin, and is overwritten.
Narrowings scan_column(const BinnedColumn &column, Span<Tally> tallies,
                       const EvidenceTable &evidence);

} // namespace evenly
