#include "risk/gamma/bins.hpp"

#include "base/cycles.hpp"
#include "base/sort.hpp"

namespace evenly {

using Of = BinnedColumns::Feature::Of;

BinnedColumns BinnedColumns::layout(Arena &arena, const MatrixView &pooled) {
    int64_t count = pooled.columns;
    for (int64_t column = 0; column < pooled.columns; ++column)
        count += pooled.schema.kind(column) == EVENLY_KIND_TIME ? 1 : 0;
    BinnedColumns binned;
    binned.features_ = arena.take<Feature>(count);
    binned.codes_ = {arena.take<uint8_t>(times(count, pooled.rows)), count, pooled.rows};
    binned.values_ = arena.take<double>(pooled.rows);
    binned.sorted_ = arena.take<double>(pooled.rows);
    binned.levels_ = LevelMap::layout(arena, bins - 1);
    for (int64_t column = 0, next = 0; arena.placing() && column < pooled.columns; ++column) {
        const int32_t kind = pooled.schema.kind(column);
        if (kind == EVENLY_KIND_TIME) binned.features_[next++] = {column, Of::part_of_day};
        binned.features_[next++] = {column, kind == EVENLY_KIND_TIME       ? Of::day_of_week
                                            : kind == EVENLY_KIND_CATEGORY ? Of::level
                                                                           : Of::number};
    }
    return binned;
}

void BinnedColumns::fill(int64_t feature, const RowPool &pool) {
    const Feature &own = features_[feature];
    const Span<uint8_t> codes = codes_[feature];
    Span<double> sorted = sorted_.first(0);
    for (int64_t i = 0; i < pool.size(); ++i) {
        double &value = values_[i] = pool.value(i, own.column);
        if (std::isnan(value)) continue;
        if (own.of == Of::part_of_day) value = part_of_day(value);
        if (own.of == Of::day_of_week) value = day_of_week(value);
        sorted[sorted.size++] = value;
    }
    if (!own.is_ordered()) {
        levels_.clear();
        for (int64_t i = 0; i < pool.size(); ++i) {
            const int32_t level = levels_.add(values_[i]);
            codes[i] = static_cast<uint8_t>(level < 0 ? bins - 1 : level);
        }
        return;
    }
    // By the middle of a value's ranks, so that a rare value beside a common one is set apart.
    sort(sorted);
    for (int64_t i = 0; i < pool.size(); ++i) {
        codes[i] = 0;
        if (std::isnan(values_[i])) continue;
        const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), values_[i]);
        const int64_t twice_rank = (first - sorted.begin()) + (end - sorted.begin());
        codes[i] = static_cast<uint8_t>(1 + twice_rank * (bins - 1) / (2 * sorted.size));
    }
}

} // namespace evenly
