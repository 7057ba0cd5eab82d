#include "collect/options.hpp"

#include "collect/runs.hpp"

namespace evenly {

Status check_collector_options(CollectorOptions options, bool has_model, Error *error) {
    if (options.keep != 0) options.rate = 1; // a reservoir has no use for it
    EVENLY_TRY(check_options(options, error));
    const auto refuse = [&](const char *why) {
        return fail(error, EVENLY_BAD_ARGUMENT, "%s", why);
    };
    if (options.window > 1 && (has_model || learns(options)))
        return refuse("a window needs the method cover, with no model and no densities");
    if (options.keep % options.window != 0) return refuse("keep must be a multiple of window");
    if (options.keep != 0 && (options.before > 0 || options.after > 0 || options.max_gap > 0))
        return refuse("before, after and max_gap need a rate, as a reservoir overwrites its rows");
    if (options.max_gap == 0) return EVENLY_OK;
    if (options.max_gap < options.window) return refuse("max_gap must be at least window");
    const double needed = Runs(options).forced_share();
    if (needed <= options.rate * (1 + 1e-9)) return EVENLY_OK;
    return fail(error, EVENLY_BAD_ARGUMENT,
                "a max_gap of %lld alone keeps %g of the rows; raise it, or the rate of %g",
                lld(options.max_gap), needed, options.rate);
}

} // namespace evenly
