// Joins saved reservoirs. Each held row stands for its weight over its probability, and a second
// reservoir chooses among the rows by that. A row's two probabilities multiply.
#pragma once

#include "base/span.hpp"
#include "base/status.hpp"
#include "evenly/collect.h"

namespace evenly {

struct MergeRequest {
    Span<const evenly_saved_state> states;
    int64_t keep = 0;
    uint64_t seed = 0;
};

// Checks the states' headers.
[[nodiscard]] Status merge_size(const MergeRequest &request, size_t &size, Error *error);
// `rows` has room for `keep`.
[[nodiscard]] Status merge(const MergeRequest &request, Span<uint8_t> memory,
                           evenly_merged_row *rows, int64_t &kept, Error *error);

} // namespace evenly
