#include "collect/options.hpp"

#include "collect/archive.hpp"

namespace evenly {
namespace {

Status require(bool holds, const char *name, double value, const char *range, Error *error) {
    if (holds) return EVENLY_OK;
    return fail(error, EVENLY_BAD_ARGUMENT, "%s is %g; it must be %s", name, value, range);
}

Status require_share(const char *name, double value, Error *error) {
    return require(value > 0 && value <= 1, name, value, "above 0 and at most 1", error);
}

} // namespace

CollectorOptions default_collector_options() {
    CollectorOptions options{};
    options.struct_size = sizeof options;
    options.sample_rows = 4096;
    options.rate = 0.01;
    options.tau = EVENLY_TAU_AUTO;
    options.cap_quantile = 0.99;
    options.uniform_share = 0.1;
    options.novel_share = 0.25;
    options.repeat_distance = 0.1;
    options.false_alarm_rows = 1e6;
    return options;
}

Status check_collector_options(const CollectorOptions &options, Error *error) {
    EVENLY_TRY(check_count(options.sample_rows, EVENLY_COLLECT_ROUND, EVENLY_MAX_SLOTS,
                           "sample_rows", error));
    EVENLY_TRY(check_count(options.keep, 0, EVENLY_MAX_SLOTS, "keep", error));
    if (options.keep == 0) EVENLY_TRY(require_share("rate", options.rate, error));
    EVENLY_TRY(require(options.tau == EVENLY_TAU_AUTO || within(options.tau, 0.0, 16.0), "tau",
                       options.tau, "from 0 to 16, or -1 for the default", error));
    EVENLY_TRY(require_share("cap_quantile", options.cap_quantile, error));
    EVENLY_TRY(require(within(options.uniform_share, 0.0, 1.0), "uniform_share",
                       options.uniform_share, "from 0 to 1", error));
    EVENLY_TRY(require_share("novel_share", options.novel_share, error));
    EVENLY_TRY(require(options.repeat_distance == -1 || within(options.repeat_distance, 0.0, 1.0),
                       "repeat_distance", options.repeat_distance,
                       "from 0 to 1, or -1 to ignore repeats", error));
    return require(within(options.false_alarm_rows, 10.0, 1e18), "false_alarm_rows",
                   options.false_alarm_rows, "from 10 to 1e18", error);
}

} // namespace evenly
