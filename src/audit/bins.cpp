#include "audit/bins.hpp"

#include "base/sort.hpp"

namespace evenly {

Binner Binner::layout(Arena &arena, const Attributes &attributes, int64_t rows) {
    const bool plain = attributes.labels.empty() && attributes.rows.schema.traits.empty();
    const int64_t levels = plain ? 0 : std::min<int64_t>(rows, EVENLY_MAX_LEVELS + 1);
    Binner binner;
    binner.values_ = arena.take<double>(rows);
    binner.sorted_ = arena.take<double>(rows);
    binner.scratch_ = arena.take<double>(most_cuts);
    binner.levels_ = LevelMap::layout(arena, levels);
    binner.level_rows_ = arena.take<int32_t>(levels);
    return binner;
}

BinnedColumn Binner::layout_column(Arena &arena, const Attributes &attributes, int64_t column,
                                   int64_t rows) {
    const bool ordered = attributes.kind(column) != EVENLY_KIND_CATEGORY;
    return {BinnedColumn::Type::unused, 0, arena.take<uint16_t>(rows),
            arena.take<Cut>(ordered ? std::min(rows, most_cuts) : 0)};
}

void Binner::bin(const Attributes &attributes, int64_t column, Span<const int64_t> rows,
                 BinnedColumn &binned) {
    for (int64_t i = 0; i < rows.size; ++i) values_[i] = attributes(rows[i], column);
    const int32_t kind = attributes.kind(column);
    if (kind == EVENLY_KIND_CATEGORY) return bin_category(binned);
    bin_ordered(kind == EVENLY_KIND_TIME            ? Scale::times
                : attributes.rows.is_single(column) ? Scale::singles
                                                    : Scale::numbers,
                binned);
}

void Binner::bin_ordered(Scale scale, BinnedColumn &binned) {
    double *end = std::remove_copy_if(values_.begin(), values_.end(), sorted_.begin(),
                                      [](double value) { return std::isnan(value); });
    sort(sorted_.first(end - sorted_.begin()));
    const Span<Cut> cuts = binned.cuts.first(
        find_cuts(sorted_.first(end - sorted_.begin()), scale, binned.cuts, scratch_));
    for (int64_t i = 0; i < values_.size; ++i) {
        const Cut *above = std::partition_point(
            cuts.begin(), cuts.end(), [&](const Cut &cut) { return cut.is_below(values_[i]); });
        binned.bins[i] = std::isnan(values_[i]) ? 0 : 1 + (above - cuts.begin());
    }
    binned = {BinnedColumn::Type::ordered, static_cast<int32_t>(cuts.size) + 2, binned.bins, cuts};
}

// The commonest levels get a bin each.
void Binner::bin_category(BinnedColumn &binned) {
    levels_.clear();
    std::fill(level_rows_.begin(), level_rows_.end(), 0);
    for (const double value : values_)
        if (const int32_t level = std::isnan(value) ? -1 : levels_.add(value); level >= 0)
            ++level_rows_[level];
    const Span<int32_t> levels = level_rows_.first(levels_.size());
    int32_t least_rows = 2;
    while (std::count_if(levels.begin(), levels.end(),
                         [&](int32_t rows) { return rows >= least_rows; }) > most_levels)
        least_rows += 1 + least_rows / 4;
    binned.type = BinnedColumn::Type::category;
    binned.bin_count = BinnedColumn::rare_levels + 1;
    for (int32_t &level : levels) // from here on, its bin
        level = level >= least_rows ? binned.bin_count++ : BinnedColumn::rare_levels;
    for (int64_t i = 0; i < values_.size; ++i) {
        const int32_t level = levels_.find(values_[i]);
        binned.bins[i] = std::isnan(values_[i]) ? 0
                         : level < 0            ? BinnedColumn::rare_levels
                                                : levels[level];
    }
}

} // namespace evenly
