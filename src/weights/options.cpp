#include "evenly/model.h"
#include "weights/calibration.hpp"

namespace evenly {
namespace {

constexpr double largest_tau = 100;
constexpr double largest_junk_fraction = 0.5;

// Microcontrollers' printf often lacks %g, so the messages give the range and not the value.
Status require(bool holds, const char *message, Error *error) {
    if (holds) return EVENLY_OK;
    return fail(error, EVENLY_BAD_ARGUMENT, "%s", message);
}

} // namespace

WeightOptions weight_preset(int32_t preset) {
    const bool paper = preset == EVENLY_PRESET_PAPER;
    WeightOptions options{};
    options.struct_size = sizeof options;
    options.label_rule = paper ? EVENLY_LABELS_PAPER : EVENLY_LABELS_BALANCED;
    options.tau = paper ? 1 : EVENLY_TAU_AUTO;
    options.ess_fraction = 0.7;
    options.cap_quantile = 0.99;
    return options;
}

// In a table's own columns, low density marks rare kinds of row. Under a reducer it also marks odd
// members of common kinds, and a full temperature keeps too many of those.
WeightOptions selection_preset(int32_t reducer) {
    WeightOptions options = weight_preset(EVENLY_PRESET_DEFAULT);
    options.tau = reducer == EVENLY_REDUCE_NONE ? 1 : 0.3;
    return options;
}

Status check_weight_options(const WeightOptions &options, Error *error) {
    if (options.label_rule < EVENLY_LABELS_BALANCED || options.label_rule > EVENLY_LABELS_RATIO)
        return fail(error, EVENLY_BAD_ARGUMENT, "label_rule is %lld; use one of EVENLY_LABELS_*",
                    lld(options.label_rule));
    EVENLY_TRY(
        require(options.tau == EVENLY_TAU_AUTO || (options.tau >= 0 && options.tau <= largest_tau),
                "tau must be from 0 to 100, or automatic (EVENLY_TAU_AUTO)", error));
    EVENLY_TRY(require(options.ess_fraction > 0 && options.ess_fraction <= 1,
                       "ess_fraction must be above 0 and at most 1, such as 0.7", error));
    EVENLY_TRY(require(options.cap_quantile > 0 && options.cap_quantile <= 1,
                       "cap_quantile must be above 0 and at most 1, such as 0.99", error));
    return require(options.junk_fraction >= 0 && options.junk_fraction <= largest_junk_fraction,
                   "junk_fraction must be from 0 to 0.5, such as 0.05", error);
}

} // namespace evenly
