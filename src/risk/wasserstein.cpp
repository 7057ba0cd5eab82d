// Successive shortest augmenting paths, as in Jonker and Volgenant (1987). Throughout, each matched
// source has the target whose cost less price is lowest for it, so the matching stays optimal.
#include "risk/wasserstein.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.hpp"

namespace evenly {
namespace {

// Checks every row, and draws each subset of rows with equal chance.
Status draw_rows(const MatrixView &sample, Random random, Span<int64_t> drawn, Error *error) {
    int64_t taken = 0;
    for (int64_t row = 0; row < sample.rows; ++row) {
        EVENLY_TRY(sample.check_row(row, error));
        if (random.below(row, sample.rows - row) < drawn.size - taken) drawn[taken++] = row;
    }
    return EVENLY_OK;
}

} // namespace

Transport Transport::layout(Arena &arena, int64_t max_rows) {
    Transport transport;
    transport.source_rows_ = arena.take<int64_t>(max_rows);
    transport.target_rows_ = arena.take<int64_t>(max_rows);
    transport.costs_ = arena.take<double>(times(max_rows, max_rows));
    transport.prices_ = arena.take<double>(max_rows);
    transport.lengths_ = arena.take<double>(max_rows);
    transport.target_of_ = arena.take<int32_t>(max_rows);
    transport.source_of_ = arena.take<int32_t>(max_rows);
    transport.reached_from_ = arena.take<int32_t>(max_rows);
    transport.targets_ = arena.take<int32_t>(max_rows);
    return transport;
}

Status Transport::estimate(const MatrixView &first, const MatrixView &second, uint64_t seed,
                           evenly_estimate &result, Error *error) {
    count_ = static_cast<int32_t>(std::min({first.rows, second.rows, source_rows_.size}));
    EVENLY_TRY(draw_rows(first, Random(seed).stream(0), source_rows_.first(count_), error));
    EVENLY_TRY(draw_rows(second, Random(seed).stream(1), target_rows_.first(count_), error));
    EVENLY_TRY(fill_costs(first, second, error));

    std::fill(prices_.begin(), prices_.end(), 0);
    std::fill(target_of_.begin(), target_of_.end(), -1);
    std::fill(source_of_.begin(), source_of_.end(), -1);
    for (int32_t source = 0; source < count_; ++source) match(source);

    double total = 0;
    for (int32_t source = 0; source < count_; ++source)
        total += costs_.row(source, count_)[target_of_[source]];
    result.kind = EVENLY_RISK_UPPER_ESTIMATE;
    result.rows = count_;
    result.value = total / count_;
    return EVENLY_OK;
}

Status Transport::fill_costs(const MatrixView &first, const MatrixView &second, Error *error) {
    for (int32_t source = 0; source < count_; ++source) {
        const int64_t row = source_rows_[source];
        for (int32_t target = 0; target < count_; ++target) {
            double squares = 0;
            for (int64_t column = 0; column < first.columns; ++column) {
                const double step = first(row, column) - second(target_rows_[target], column);
                squares += step * step;
            }
            if (!std::isfinite(squares))
                return fail_at(error, EVENLY_BAD_DATA, row, -1,
                               "the distance from row %lld of first to row %lld of second "
                               "overflows; scale the columns down",
                               lld(row), lld(target_rows_[target]));
            costs_.row(source, count_)[target] = std::sqrt(squares);
        }
    }
    return EVENLY_OK;
}

// Dijkstra's search from an unmatched source to the nearest unmatched target, which it returns.
int32_t Transport::find_path(int32_t start) {
    std::fill_n(lengths_.begin(), count_, HUGE_VAL);
    std::iota(targets_.begin(), targets_.begin() + count_, 0);
    open_ = count_;
    int32_t source = start;
    double length_so_far = 0;
    for (;;) {
        const Span<double> costs = costs_.row(source, count_);
        int32_t nearest = 0;
        double shortest = HUGE_VAL;
        for (int32_t i = 0; i < open_; ++i) {
            const int32_t target = targets_[i];
            const double length = length_so_far + costs[target] - prices_[target];
            if (length < lengths_[target]) {
                lengths_[target] = length;
                reached_from_[target] = source;
            }
            // Among ties, as between repeated rows, an unmatched target ends the search at once.
            if (lengths_[target] < shortest ||
                (lengths_[target] == shortest && source_of_[target] < 0)) {
                shortest = lengths_[target];
                nearest = i;
            }
        }
        const int32_t target = targets_[nearest];
        std::swap(targets_[nearest], targets_[--open_]);
        source = source_of_[target];
        if (source < 0) return target;
        length_so_far = shortest - (costs_.row(source, count_)[target] - prices_[target]);
    }
}

void Transport::match(int32_t start) {
    const int32_t end = find_path(start);
    for (const int32_t settled : targets_.slice(open_, count_ - open_))
        prices_[settled] -= lengths_[end] - lengths_[settled];
    for (int32_t target = end; target >= 0;) {
        const int32_t source = reached_from_[target];
        source_of_[target] = source;
        std::swap(target_of_[source], target);
    }
}

} // namespace evenly
