#include "select/columns.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/dense.hpp"
#include "base/sort.hpp"
#include "prepare/column_stats.hpp"

namespace evenly {
namespace {

// A corrupt value counts as at most this many times a column's usual distance from its median.
constexpr double wildest_ratio = 1000;
constexpr double varied = 0.7; // the variety of a column that has more than a few values

// In deviations of a column's body. A group stands apart if it is beyond the second, and far fewer
// rows lie between the two than a long tail would put there.
constexpr double body_end = 4, group_start = 5.5;

void find_groups(Span<const double> sorted, ColumnProfile &profile) {
    constexpr int64_t least_rows = 4, least_ratio = 3;
    constexpr double quartiles_apart = 1.349; // in a Gaussian
    const double scale = (sorted[sorted.size * 3 / 4] - sorted[sorted.size / 4]) / quartiles_apart;
    if (!(scale > 0 && profile.variety > varied)) return;
    for (const int side : {0, 1}) {
        const auto beyond = [&](double deviations) {
            return std::count_if(sorted.begin(), sorted.end(), [&](double value) {
                return (value - profile.median) * (2 * side - 1) > deviations * scale;
            });
        };
        const int64_t apart = beyond(group_start);
        if (apart >= std::max(least_rows, least_ratio * (beyond(body_end) - apart)))
            profile.group_scale[side] = scale;
    }
}

double chance_to_differ(Span<const double> sorted) {
    double same = 0;
    for (const double *run = sorted.begin(); run != sorted.end();) {
        const double *end = run + 1;
        while (end != sorted.end() && *end == *run) ++end;
        same += static_cast<double>(end - run) * static_cast<double>(end - run);
        run = end;
    }
    return 1 - same / static_cast<double>(sorted.size * sorted.size);
}

// Such as -9999 among temperatures. In the column's spread it would leave the others no width.
Span<double> without_marker(Span<double> sorted, ColumnProfile &profile) {
    constexpr int64_t least_rows = 3;
    constexpr double least_ranges = 4; // of the other values, between them and it
    const double low = sorted[0], high = sorted[sorted.size - 1];
    const int64_t lows = std::upper_bound(sorted.begin(), sorted.end(), low) - sorted.begin();
    const int64_t highs = sorted.end() - std::lower_bound(sorted.begin(), sorted.end(), high);
    for (const bool at_low : {true, false}) {
        const int64_t count = at_low ? lows : highs;
        if (count < least_rows || 2 * count > sorted.size) continue;
        const Span<double> others = sorted.slice(at_low ? count : 0, sorted.size - count);
        const double first = others[0], last = others[others.size - 1];
        if ((at_low ? first - low : high - last) > least_ranges * (last - first) &&
            chance_to_differ(others) > varied) {
            profile.marker = at_low ? low : high;
            return others;
        }
    }
    return sorted;
}

// The geometric mean of two estimates. Long tails inflate the root mean square until the body of a
// column has no width, while the mean size alone lets the tails outweigh every other column.
void measure_spread(Span<double> sizes, ColumnProfile &profile) {
    const double usual = usual_size(sizes);
    const double largest = *std::max_element(sizes.begin(), sizes.end());
    const double limit = usual > 0 ? std::min(largest, wildest_ratio * usual) : largest;
    double sum = 0, squares = 0;
    for (const double size : sizes) {
        const double share = std::min(size / limit, 1.0);
        sum += share;
        squares += share * share;
    }
    const auto count = static_cast<double>(sizes.size);
    constexpr double gaussian_ratio = 1.2533; // of the deviation to the mean size
    const double by_sizes = gaussian_ratio * sum / count, by_squares = std::sqrt(squares / count);
    profile.spread = limit * std::sqrt(by_sizes * by_squares);
    profile.tail = std::max(by_squares / by_sizes - 1, 0.0);
}

} // namespace

Status check_other_row(const MatrixView &rows, int64_t row, const char *name, Span<double> values,
                       Error *error) {
    if (rows.read(row, values)) return EVENLY_OK;
    Error cause{};
    const Status status = rows.check_row(row, &cause);
    return fail_at(error, status, -1, cause.column, "among %s, %s", name, cause.message);
}

double ColumnProfile::deviations(double value) const {
    return spread > 0 ? std::clamp((value - median) / spread, -1e150, 1e150) : 0;
}

double ColumnProfile::apartness(double value) const {
    if (value == marker) return value > median ? 1 : -1;
    const double scale = group_scale[value > median ? 1 : 0];
    if (scale == 0) return 0;
    const double along = (std::fabs(value - median) / scale - body_end) / (group_start - body_end);
    return std::copysign(std::clamp(along, 0.0, 1.0), value - median);
}

ColumnSurvey ColumnSurvey::layout(Arena &arena, const MatrixView &rows, const MatrixView &typical,
                                  int64_t threads) {
    ColumnSurvey survey;
    survey.rows_ = rows;
    survey.typical_ = typical;
    survey.profiles_ = arena.take<ColumnProfile>(rows.columns);
    survey.levels_ = LevelCoder::layout(arena, rows);
    const int64_t affordable = std::clamp<int64_t>((1 << 20) / rows.columns, 512, 16384);
    survey.desks_ = arena.take<Desk>(threads);
    for (int64_t i = 0; i < threads; ++i) {
        const auto row = [&] { return arena.take_aligned<double>(rows.columns); };
        const Desk desk = {
            row(), row(), row(), arena.take<double>(std::min(typical.rows, affordable)), 0, -1};
        if (arena.placing()) survey.desks_[i] = desk;
    }
    return survey;
}

int64_t ColumnSurvey::sample_row(int64_t i) const {
    return spread_index(i, sample_size(), typical_.rows);
}

Status ColumnSurvey::step(int64_t budget, const Parallel &parallel, Error *error) {
    const Parallel crew = parallel.at_most(desks_.size);
    if (row_ < rows_.rows) return scan(budget, crew, error);
    const int64_t count = std::min(profiles_.size - column_,
                                   round_up(divide_up(8 * budget, sample_size()), crew.threads()));
    crew.split(count, [&](int64_t worker, int64_t first, int64_t end) {
        for (int64_t j = first; j < end; ++j) profile(column_ + j, desks_[worker].sample);
    });
    column_ += count;
    return EVENLY_OK;
}

void ColumnSurvey::scan_rows(int64_t first, int64_t end, Desk &desk) {
    const auto [values, lows, highs] = std::tuple(desk.values, desk.lows, desk.highs);
    std::fill(lows.begin(), lows.end(), HUGE_VAL);
    std::fill(highs.begin(), highs.end(), -HUGE_VAL);
    const bool plain = rows_.schema.is_plain();
    int64_t row = first, unit_rows = 0;
    for (; row < end && rows_.read(row, values); ++row) {
        if (!plain) {
            levels_.count(values);
            for (int64_t j = 0; j < values.size; ++j)
                if (!rows_.schema.is_number(j)) values[j] = 0;
        }
        for (int64_t j = 0; j < values.size; ++j) { // a gap changes neither
            lows[j] = std::min(lows[j], values[j]);
            highs[j] = std::max(highs[j], values[j]);
        }
        unit_rows += std::fabs(dot(values, values) - 1) < 0.02 ? 1 : 0;
    }
    desk.unit_rows = unit_rows;
    desk.bad_row = row < end ? row : -1;
}

Status ColumnSurvey::scan(int64_t budget, const Parallel &parallel, Error *error) {
    if (row_ == 0)
        std::fill(profiles_.begin(), profiles_.end(),
                  ColumnProfile{HUGE_VAL, -HUGE_VAL, 0, 0, 0, 0, {}, NAN});
    const int64_t count = std::min(budget, rows_.rows - row_);
    // Levels are numbered as they come, so one thread counts them.
    const Parallel crew = parallel.at_most(rows_.schema.is_plain() ? count : 1);
    crew.split(count, [&](int64_t worker, int64_t first, int64_t end) {
        scan_rows(row_ + first, row_ + end, desks_[worker]);
    });
    for (const Desk &desk : desks_.first(crew.threads())) {
        if (desk.bad_row >= 0) return rows_.check_row(desk.bad_row, error);
        unit_rows_ += desk.unit_rows;
        for (int64_t j = 0; j < profiles_.size; ++j) {
            profiles_[j].low = std::min(profiles_[j].low, desk.lows[j]);
            profiles_[j].high = std::max(profiles_[j].high, desk.highs[j]);
        }
    }
    row_ += count;
    if (row_ < rows_.rows) return EVENLY_OK;
    levels_.finish();
    return check_sample(error);
}

void ColumnSurvey::keep_numbers(Span<double> values) const {
    for (int64_t j = 0; j < values.size; ++j)
        if (std::isnan(values[j]) || !rows_.schema.is_number(j)) values[j] = profiles_[j].median;
}

double ColumnSurvey::deviations(int64_t column, double value) const {
    const bool as_number = rows_.schema.is_number(column) && !std::isnan(value);
    return as_number ? profiles_[column].deviations(value) : levels_.deviations(column, value);
}

Status ColumnSurvey::check_sample(Error *error) {
    for (int64_t i = 0; i < sample_size(); ++i)
        EVENLY_TRY(
            check_other_row(typical_, sample_row(i), "the typical rows", desks_[0].values, error));
    return EVENLY_OK;
}

void ColumnSurvey::profile(int64_t column, Span<double> room) {
    ColumnProfile &found = profiles_[column];
    const bool single = rows_.is_single(column);
    found.median = found.low <= found.high ? found.low : 0;
    if (found.low > found.high || is_constant(found.low, found.high, single)) return;
    Span<double> sample = room.first(0);
    for (int64_t i = 0; i < room.size; ++i)
        if (const double value = typical_(sample_row(i), column); !std::isnan(value))
            sample[sample.size++] = value;
    while (sample.size < std::min<int64_t>(2, room.size)) sample[sample.size++] = found.low;
    sort(sample);
    double &last = sample[sample.size - 1];
    if (is_constant(sample[0], last, single)) { // it varies only in rows that the sample missed
        sample[0] = found.low;
        last = found.high;
    }
    sample = without_marker(sample, found);
    found.median = sample[sample.size / 2];
    found.variety = chance_to_differ(sample);
    find_groups(sample, found);
    for (double &value : sample) value = std::min(std::fabs(value - found.median), 1e300);
    measure_spread(sample, found);
}

// Either the rows have length 1 already, or there are very many columns of like spread. Columns of
// a few values each, as from one-hot encoding, are a table in any case.
bool ColumnSurvey::looks_embedded() const {
    constexpr double like_ratio = 4;
    const int64_t columns = rows_.schema.numbers(profiles_.size);
    const auto varying = std::count_if(profiles_.begin(), profiles_.end(),
                                       [](const ColumnProfile &p) { return p.variety > varied; });
    if (2 * varying < columns) return false;
    if (may_be_embedded(rows_) && 10 * unit_rows_ >= 9 * rows_.rows) return true;
    if (columns < usual_embedding_columns) return false;
    const Span<double> all = desks_[0].values;
    for (int64_t j = 0; j < all.size; ++j) all[j] = profiles_[j].spread;
    sort(all);
    const Span<double> spreads = all.slice(all.size - columns, columns);
    return spreads[columns - 1 - columns / 10] <= like_ratio * spreads[columns / 10];
}

} // namespace evenly
