// A collector's options.
#pragma once

#include "options/option.hpp"

namespace evenly {

using CollectorOptions = evenly_collector_options;

// A reservoir has no use for the rate.
[[nodiscard]] inline Status check_collector_options(CollectorOptions options, Error *error) {
    if (options.keep != 0) options.rate = 1;
    return check_options(options, error);
}

// The names of the seed's independent random streams.
enum : uint64_t { budget_stream = 1, sample_stream = 2, fit_stream = 3, drift_stream = 4 };

} // namespace evenly
