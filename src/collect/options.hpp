// A collector's options.
#pragma once

#include "options/option.hpp"

namespace evenly {

using CollectorOptions = evenly_collector_options;

// Each by itself, and that they suit one another. The method must have been chosen.
[[nodiscard]] Status check_collector_options(CollectorOptions options, bool has_model,
                                             Error *error);

// With `method` in the place of EVENLY_COLLECT_AUTO.
inline CollectorOptions by_default(CollectorOptions options, int32_t method) {
    if (options.method == EVENLY_COLLECT_AUTO) options.method = method;
    return options;
}

inline bool covers(const CollectorOptions &options) {
    return options.method == EVENLY_COLLECT_COVER;
}
// Whether it fits models, when it is given none.
inline bool learns(const CollectorOptions &options) {
    return !covers(options) || options.densities != 0;
}

// The names of the seed's independent random streams.
enum : uint64_t {
    budget_stream = 1,
    sample_stream = 2,
    fit_stream = 3,
    drift_stream = 4,
    event_stream = 5,
    merge_stream = 6
};

} // namespace evenly
