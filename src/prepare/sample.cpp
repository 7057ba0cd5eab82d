#include "prepare/sample.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

#include "base/sort.hpp"
#include "evenly/fit.h"
#include "prepare/column_stats.hpp"

namespace evenly {
namespace {

enum Stream : uint64_t { picks, splits, folds };

constexpr int64_t grid_probe_rows = 512;

} // namespace

TrainingSample TrainingSample::layout(Arena &arena, int64_t rows, int64_t columns, int64_t classes,
                                      int64_t capacity, int64_t folds) {
    TrainingSample s;
    s.folds_ = folds;
    s.low = arena.take<double>(columns);
    s.high = arena.take<double>(columns);
    s.values_ = arena.take<double>(std::max(columns, std::min(capacity, grid_probe_rows)));
    s.fold = arena.take<uint8_t>(folds > 0 ? rows : 0);
    s.rows = arena.take<int64_t>(capacity);
    s.labels = arena.take<int32_t>(classes > 0 ? capacity : 0);
    s.roles = arena.take<uint8_t>(capacity);
    s.order = arena.take<int32_t>(capacity);
    s.hashes_ = arena.take<uint64_t>(capacity);
    s.wanted_ = arena.take<int64_t>(std::max<int64_t>(classes, 1));
    s.remaining_ = arena.take<int64_t>(s.wanted_.size);
    s.repeat_hashes_ = arena.take<uint64_t>(Repeats::most);
    s.rounded_hashes_ = arena.take<uint64_t>(Repeats::most);
    s.repeat_boosts_ = arena.take<double>(Repeats::most);
    return s;
}

void TrainingSample::start(const MatrixView &all_rows, Labels all_labels,
                           Span<const int64_t> class_rows, const Random &random) {
    source = all_rows;
    source_labels_ = all_labels;
    random_ = random;
    std::fill(low.begin(), low.end(), DBL_MAX);
    std::fill(high.begin(), high.end(), -DBL_MAX);
    set_quotas(class_rows.empty() ? Span<const int64_t>(&source.rows, 1) : class_rows);
}

// Every class gets the same quota, or all its rows if it has fewer: p(x|y) is as hard to learn for
// a rare class as for a common one.
void TrainingSample::set_quotas(Span<const int64_t> class_rows) {
    const auto total = [&](int64_t quota) {
        int64_t sum = 0;
        for (const int64_t count : class_rows) sum += std::min(count, quota);
        return sum;
    };
    int64_t quota = 0;
    for (int64_t step = int64_t{1} << 31; step > 0; step /= 2)
        if (total(quota + step) <= rows.size) quota += step;
    for (int64_t label = 0; label < class_rows.size; ++label) {
        remaining_[label] = class_rows[label];
        wanted_[label] = std::min(class_rows[label], quota);
    }
    const int64_t size = total(quota);
    rows.size = roles.size = order.size = hashes_.size = size;
    labels.size = std::min(labels.size, size);
}

// Copies share a key, and so a side of the split and a fold; but in a grid, which has few possible
// rows, copies are how density shows, and are dealt out like any others.
uint64_t TrainingSample::key(int64_t row, uint64_t hash) const { return grid_ ? row : hash; }

// A row without numbers can make no spike, and its copies are how the chance of its levels shows.
// So it counts as no other's copy.
uint64_t TrainingSample::hash_of(Span<const double> values) const {
    for (int64_t j = 0; j < values.size; ++j)
        if (source.schema.is_number(j) && !std::isnan(values[j])) return hash_row(values);
    return mix(position);
}

Status TrainingSample::scan(int64_t budget, Error *error) {
    const Span<double> values = values_.first(source.columns);
    const Random draws = random_.stream(picks);
    for (const int64_t end = std::min(source.rows, position + budget); position < end; ++position) {
        if (!source.read(position, values)) return source.check_row(position, error);
        for (int64_t j = 0; j < values.size; ++j) {
            low[j] = values[j] < low[j] ? values[j] : low[j];
            high[j] = values[j] > high[j] ? values[j] : high[j];
        }
        if (folds_ > 0) fold[position] = random_.stream(folds).below(hash_of(values), folds_);
        const int32_t label = source_labels_.empty() ? 0 : source_labels_[position];
        if (draws.below(position, remaining_[label]--) >= wanted_[label]) continue;
        --wanted_[label];
        if (!labels.empty()) labels[taken_] = label;
        hashes_[taken_] = hash_of(values);
        rows[taken_++] = position;
    }
    return EVENLY_OK;
}

bool TrainingSample::constant(int64_t column) const {
    return !source.schema.is_number(column) || low[column] > high[column] ||
           is_constant(low[column], high[column], source.is_single(column));
}

// Calls `visit` with each set of copies, once `order` is sorted by hash.
template <class Visit> void TrainingSample::for_each_distinct(Visit visit) const {
    for (int64_t first = 0, last = 0; first < order.size; first = last) {
        while (last < order.size && hashes_[order[last]] == hashes_[order[first]]) ++last;
        visit(order.slice(first, last - first));
    }
}

// Whether the rows fill a fair part of all the combinations of their columns' values. With one
// column that is always so, and then only its share of ties tells. Rows in which only levels vary
// always do.
bool TrainingSample::is_grid(int64_t distinct_rows) {
    bool only_levels = !source.schema.is_plain();
    for (int64_t column = 0; column < source.columns; ++column)
        only_levels = only_levels && constant(column);
    if (only_levels) return true;
    if (4 * distinct_rows > rows.size) return false;
    const Span<double> values = values_.first(std::min(rows.size, grid_probe_rows));
    int64_t cells = 1;
    for (int64_t column = 0; column < source.columns && cells <= 20 * distinct_rows; ++column) {
        for (int64_t i = 0; i < values.size; ++i)
            values[i] = std::fmin(source(rows[spread_index(i, values.size, rows.size)], column),
                                  DBL_MAX); // a gap too
        sort(values);
        if (!constant(column) || !source.schema.is_number(column))
            cells *= std::unique(values.begin(), values.end()) - values.begin();
    }
    return cells <= 20 * distinct_rows;
}

void TrainingSample::thin_repeats() {
    std::fill(roles.begin(), roles.end(), EVENLY_ROW_TRAINING);
    for (int64_t i = 0; i < order.size; ++i) order[i] = static_cast<int32_t>(i);
    std::sort(order.begin(), order.end(), [this](int32_t a, int32_t b) {
        return hashes_[a] != hashes_[b] ? hashes_[a] < hashes_[b] : a < b;
    });
    int64_t distinct = 0;
    std::array<int64_t, Repeats::most + 1> top{}; // the largest numbers of copies, falling
    for_each_distinct([&](Span<int32_t> copies) {
        ++distinct;
        if (copies.size > top[0]) most_repeated_row = rows[copies[0]];
        int64_t carried = copies.size;
        if (carried > top.back())
            for (int64_t &place : top)
                if (carried > place) std::swap(carried, place);
    });
    most_copies = top[0];
    grid_ = is_grid(distinct);
    for (int64_t row = 0; grid_ && row < fold.size; ++row)
        fold[row] = random_.stream(folds).below(row, folds_);

    const int64_t ordinary = std::max<int64_t>(top.back(), 1);
    int64_t found = 0;
    for_each_distinct([&](Span<int32_t> copies) {
        if (grid_ || copies.size <= std::max(10 * ordinary, rows.size / 200)) return;
        for (int64_t i = ordinary; i < copies.size; ++i) roles[copies[i]] = EVENLY_ROW_UNUSED;
        repeat_hashes_[found] = hashes_[copies[0]];
        source.read(rows[copies[0]], values_);
        rounded_hashes_[found] = hash_rounded_row(values_.first(source.columns));
        repeat_boosts_[found++] =
            std::log(static_cast<double>(copies.size) / static_cast<double>(ordinary));
    });
    repeats = {repeat_hashes_.first(found), rounded_hashes_.first(found),
               repeat_boosts_.first(found)};
}

void TrainingSample::hold_out(double fraction) {
    const Random draws = random_.stream(splits);
    const auto rank = [&](int32_t i) { return draws.bits(key(rows[i], hashes_[i])); };
    const Span<int32_t> usable = list(EVENLY_ROW_TRAINING, -1, order);
    const auto wanted =
        static_cast<int64_t>(std::ceil(fraction * static_cast<double>(usable.size)));
    if (wanted == 0 || wanted >= usable.size) return;
    std::nth_element(usable.begin(), usable.begin() + wanted, usable.end(),
                     [&](int32_t a, int32_t b) { return rank(a) < rank(b); });
    const uint64_t threshold = rank(usable[wanted]);
    // A class that would be held out whole stays in training, unless such classes have most of the
    // rows to hold out. Too few would then be left to stop the flow from learning each row by
    // heart.
    const auto trained = [&](int32_t i) -> int64_t & {
        return wanted_[labels.empty() ? 0 : labels[i]];
    };
    for (const int32_t i : usable) trained(i) += rank(i) >= threshold;
    const bool are_most = 2 * std::count_if(usable.begin(), usable.end(),
                                            [&](int32_t i) { return trained(i) == 0; }) >
                          wanted;
    for (const int32_t i : usable)
        if (rank(i) < threshold && (are_most || trained(i) > 0)) roles[i] = EVENLY_ROW_HELD_OUT;
}

void TrainingSample::mark_outliers(Span<const uint8_t> is_outlier) {
    int64_t found = 0;
    for (int64_t i = 0; i < roles.size; ++i)
        found += is_outlier[i] && roles[i] != EVENLY_ROW_UNUSED;
    const int64_t training = count(EVENLY_ROW_TRAINING);
    if (found > std::max<int64_t>(1, training / 20) || training - found < 3) return;
    for (int64_t i = 0; i < roles.size; ++i)
        if (is_outlier[i] && roles[i] != EVENLY_ROW_UNUSED) roles[i] = EVENLY_ROW_OUTLIER;
}

int64_t TrainingSample::count(uint8_t role) const {
    return std::count(roles.begin(), roles.end(), role);
}

Span<int32_t> TrainingSample::list(uint8_t role, int64_t without, Span<int32_t> out) const {
    int64_t size = 0;
    for (int64_t i = 0; i < roles.size; ++i)
        if (roles[i] == role && (without < 0 || fold[rows[i]] != without))
            out[size++] = static_cast<int32_t>(i);
    return out.first(size);
}

} // namespace evenly
