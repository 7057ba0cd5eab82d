#include "select/levels.hpp"

#include "base/cycles.hpp"

namespace evenly {
namespace {

// More levels than this get random corners of a cube, which lie nearly equally far apart.
constexpr int64_t widest_code = 16;
constexpr int64_t time_dimensions = 4;
constexpr double full_turn = 6.283185307179586;

// Room for the levels of a category, or 2 for the gaps of another column. Otherwise 0.
int64_t capacity_of(const MatrixView &rows, int64_t column) {
    if (rows.schema.kind(column) != EVENLY_KIND_CATEGORY)
        return rows.schema.has_gaps(column) ? 2 : 0;
    return rows.schema.most_levels(column, std::min<int64_t>(rows.rows, EVENLY_MAX_LEVELS));
}

int64_t code_width(int64_t capacity) { return capacity == 2 ? 1 : std::min(capacity, widest_code); }

} // namespace

int64_t LevelCoder::dimensions(const MatrixView &rows) {
    int64_t total = 0;
    for (int64_t column = 0; column < rows.schema.traits.size; ++column)
        total += code_width(capacity_of(rows, column)) +
                 (rows.schema.kind(column) == EVENLY_KIND_TIME ? time_dimensions : 0);
    return total;
}

LevelCoder LevelCoder::layout(Arena &arena, const MatrixView &rows) {
    const int64_t columns = rows.schema.traits.size;
    const Span<Factor> factors = arena.take<Factor>(columns);
    const Span<int64_t> times = arena.take<int64_t>(columns);
    LevelCoder coder;
    coder.factors_ = factors.first(0);
    coder.times_ = times.first(0);
    for (int64_t column = 0; column < columns; ++column) {
        const int32_t kind = rows.schema.kind(column);
        if (kind == EVENLY_KIND_TIME && arena.placing()) times[coder.times_.size++] = column;
        const int64_t capacity = capacity_of(rows, column);
        if (capacity == 0) continue;
        Factor factor{column, kind != EVENLY_KIND_CATEGORY, LevelMap::layout(arena, capacity),
                      arena.take<int64_t>(capacity), 0};
        if (!arena.placing()) continue;
        factor.map.clear();
        std::fill(factor.counts.begin(), factor.counts.end(), 0);
        factors[coder.factors_.size++] = factor;
    }
    return coder;
}

void LevelCoder::count(Span<const double> values) {
    ++rows_;
    for (Factor &factor : factors_)
        if (const int32_t level = factor.map.add(factor.key(values[factor.column])); level >= 0)
            ++factor.counts[level];
}

void LevelCoder::finish() {
    variance_ = static_cast<double>(times_.size);
    for (Factor &factor : factors_) {
        variance_ += 1;
        for (const int64_t count : factor.counts.first(factor.map.size())) {
            const double share = static_cast<double>(count) / static_cast<double>(rows_);
            variance_ -= share * share;
            factor.entropy -= share * std::log(share);
        }
    }
}

void LevelCoder::encode(Span<const double> values, double scale, Span<float> out) const {
    std::fill(out.begin(), out.end(), 0.0F);
    float *next = out.data;
    const double half = scale * std::sqrt(0.5);
    for (const Factor &factor : factors_) {
        const int32_t level = factor.map.find(factor.key(values[factor.column]));
        const int64_t capacity = factor.counts.size;
        if (level >= 0 && capacity == 2) {
            next[0] = static_cast<float>(level == 0 ? half : -half);
        } else if (level >= 0 && capacity <= widest_code) {
            next[level] = static_cast<float>(scale);
        } else if (level >= 0) {
            const uint64_t corner = Random(factor.column).bits(level);
            for (int64_t j = 0; j < widest_code; ++j)
                next[j] = static_cast<float>((corner >> j & 1) != 0 ? scale / 4 : -scale / 4);
        }
        next += code_width(capacity);
    }
    for (const int64_t column : times_) {
        const double time = values[column];
        for (const double turns : {part_of_day(time), day_of_week(time) / 7}) {
            *next++ = std::isnan(time) ? 0 : static_cast<float>(half * std::cos(full_turn * turns));
            *next++ = std::isnan(time) ? 0 : static_cast<float>(half * std::sin(full_turn * turns));
        }
    }
}

double LevelCoder::deviations(int64_t column, double value) const {
    const Factor *factor = std::partition_point(
        factors_.begin(), factors_.end(), [&](const Factor &own) { return own.column < column; });
    if (factor == factors_.end() || factor->column != column) return 0;
    const int32_t level = factor->map.find(factor->key(value));
    const double count = level >= 0 ? static_cast<double>(factor->counts[level]) : 1;
    const double surprise = std::log(static_cast<double>(rows_) / count) - factor->entropy;
    return std::sqrt(2 * std::max(surprise, 0.0));
}

} // namespace evenly
