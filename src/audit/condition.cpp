#include "audit/condition.hpp"

namespace evenly {
namespace {

void set_levels(Condition &condition, const BinTest &bins, const BinnedColumn &binned,
                const Attributes &attributes, Span<const int64_t> searched) {
    condition.level_count = bins.level_count;
    for (int32_t k = 0; k < bins.level_count; ++k) {
        const uint16_t *holder = std::find(binned.bins.begin(), binned.bins.end(), bins.levels[k]);
        condition.level_rows[k] = searched[holder - binned.bins.begin()];
        condition.keys[k] = attributes(condition.level_rows[k], bins.column);
    }
}

// A range that holds just one whole number, such as a class or a flag, becomes that number.
void set_range(Condition &condition, const BinTest &bins, const BinnedColumn &binned,
               const Attributes &attributes, Span<const int64_t> searched) {
    constexpr double day = 86400;
    if (bins.first > 1) {
        condition.low = binned.cuts[bins.first - 2].value;
        condition.includes_low = binned.cuts[bins.first - 2].ties_above;
    }
    if (bins.last < binned.bin_count - 1) {
        condition.high = binned.cuts[bins.last - 1].value;
        condition.includes_high = !binned.cuts[bins.last - 1].ties_above;
    }
    if (attributes.kind(bins.column) == EVENLY_KIND_TIME) {
        condition.is_clock = binned.cuts[0].value >= 0 && binned.cuts.end()[-1].value < day;
        return;
    }
    double only = NAN;
    for (int64_t i = 0; i < searched.size; ++i) {
        if (!bins.passes(binned.bins[i])) continue;
        const double value = attributes(searched[i], bins.column);
        if (value != std::floor(value) || (!std::isnan(only) && value != only)) return;
        only = value;
    }
    condition.low = condition.high = only + 0.0;
    condition.includes_low = condition.includes_high = true;
}

} // namespace

Condition Condition::of(const BinTest &bins, const BinnedColumn &binned,
                        const Attributes &attributes, Span<const int64_t> searched) {
    Condition condition = {bins.column, bins.test};
    if (bins.test == EVENLY_TEST_RANGE)
        set_range(condition, bins, binned, attributes, searched);
    else
        set_levels(condition, bins, binned, attributes, searched);
    return condition;
}

bool Condition::passes(double value) const {
    if (test == EVENLY_TEST_RANGE)
        return (includes_low ? value >= low : value > low) &&
               (includes_high ? value <= high : value < high);
    if (level_count == 0) return std::isnan(value) == (test == EVENLY_TEST_MISSING);
    const auto *end = keys.begin() + level_count;
    return (std::find(keys.begin(), end, value) != end) == (test == EVENLY_TEST_IN);
}

} // namespace evenly
