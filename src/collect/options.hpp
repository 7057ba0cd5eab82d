// A collector's options: their defaults, their ranges and their saved form.
#pragma once

#include "base/status.hpp"
#include "evenly/collect.h"

namespace evenly {

using CollectorOptions = evenly_collector_options;

CollectorOptions default_collector_options();
[[nodiscard]] Status check_collector_options(const CollectorOptions &options, Error *error);

template <class Archive, class Options> void option_fields(Archive &archive, Options &options) {
    archive(options.keep, options.rate, options.seed, options.tau, options.cap_quantile,
            options.uniform_share, options.novel_share, options.repeat_distance,
            options.false_alarm_rows, options.sample_rows);
}

// The names of the seed's independent random streams.
enum : uint64_t { budget_stream = 1, sample_stream = 2, fit_stream = 3 };

} // namespace evenly
