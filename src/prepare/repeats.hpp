// Rows so often repeated that a flow would turn them into spikes. It trains on a few copies of
// each; scoring recognises them by their hash, and adds back the density that was taken away.
#pragma once

#include "base/random.hpp"

namespace evenly {

struct Repeats {
    static constexpr int64_t most = 32;

    Span<const uint64_t> hashes;
    Span<const uint64_t> rounded_hashes; // of the rows as float32; empty in a file of format 1
    Span<const double> log_boosts;

    // A row is recognised in either precision, whichever was fitted. Two float64 rows that only
    // round to the same float32 row stay apart, as close timestamps should.
    double log_boost(Span<const double> row) const {
        if (hashes.empty()) return 0;
        const uint64_t exact = hash_row(row);
        const uint64_t rounded = hash_rounded_row(row);
        for (int64_t i = 0; i < hashes.size; ++i)
            if (hashes[i] == exact || hashes[i] == rounded ||
                (!rounded_hashes.empty() && rounded_hashes[i] == exact))
                return log_boosts[i];
        return 0;
    }
};

} // namespace evenly
