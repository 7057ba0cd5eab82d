// A condition in terms of the user's values, which any row can be tested against.
#pragma once

#include "audit/scan.hpp"

namespace evenly {

struct Condition {
    int32_t column = 0; // among the attributes; past them for a cluster
    int32_t test = EVENLY_TEST_RANGE;
    double low = -HUGE_VAL, high = HUGE_VAL;
    bool includes_low = false, includes_high = false;
    bool is_clock = false; // its column holds times of day, without dates
    int32_t level_count = 0;
    std::array<double, most_listed_levels> keys{};
    std::array<int64_t, most_listed_levels> level_rows{}; // one that holds each

    // It passes the same `searched` rows as `bins` does.
    static Condition of(const BinTest &bins, const BinnedColumn &binned,
                        const Attributes &attributes, Span<const int64_t> searched);

    // Not for a cluster.
    bool passes(double value) const;
};

} // namespace evenly
