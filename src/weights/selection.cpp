#include "weights/selection.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/sort.hpp"
#include "weights/sum.hpp"

namespace evenly {

Status check_keep(int64_t keep, int64_t rows, Error *error) {
    if (keep >= 0 && keep <= rows) return EVENLY_OK;
    return fail(error, EVENLY_BAD_ARGUMENT, "cannot keep %lld of %lld rows; ask for 0 to %lld",
                lld(keep), lld(rows), lld(rows));
}

void to_inclusion_probabilities(Span<double> values, int64_t keep, Span<double> work) {
    if (keep == 0) {
        std::fill(values.begin(), values.end(), 0.0);
        return;
    }
    // Only the `keep` heaviest rows can be certain.
    const int64_t lighter = values.size - keep;
    const Span<double> heaviest = work.slice(lighter, keep);
    std::copy(values.begin(), values.end(), work.begin());
    std::nth_element(work.begin(), heaviest.begin(), work.end());
    sort(heaviest);

    // With the lightest of those as the unit, c is at least 1 / rows. Any weight past the number of
    // rows is therefore certain, and cutting it short changes nothing.
    const double unit = heaviest[0];
    const auto weight = [unit](double value) { return std::exp(std::min(value - unit, 100.0)); };
    Sum uncertain;
    for (const double value : work.first(lighter)) uncertain.add(weight(value));
    double c = 0;
    for (int64_t i = 0; i < keep; ++i) {
        uncertain.add(weight(heaviest[i]));
        const double trial = static_cast<double>(i + 1) / uncertain.value();
        if (i > 0 && trial * weight(heaviest[i]) > 1) break;
        c = trial;
    }
    for (double &value : values) value = std::min(1.0, c * weight(value));
}

// The pivotal method (Deville and Tille, 1998). One row is open at a time. It and the next row pool
// their probabilities and one of the two is settled, with odds that leave both expectations as they
// were. The kept rows also come out evenly spread over the order of the input.
void draw_without_replacement(Span<const double> probabilities, Random random, Span<int64_t> rows) {
    int64_t kept = 0, open_row = 0;
    double open = 0;
    for (int64_t row = 0; row < probabilities.size; ++row) {
        const double next = probabilities[row];
        if (next == 0) continue;
        const double pooled = open + next;
        if (next == 1) {
            rows[kept++] = row;
        } else if (pooled < 1) {
            if (random.uniform(row) * pooled < next) open_row = row;
            open = pooled;
        } else {
            // At a pool of 1 both branches favour the same row, so rounding cannot decide.
            const bool keep_open = random.uniform(row) * (2 - pooled) >= 1 - open;
            rows[kept++] = keep_open ? open_row : row;
            if (keep_open) open_row = row;
            open = pooled - 1;
        }
    }
    if (kept < rows.size) rows[kept] = open_row; // rounding left it just short of certain
    sort(rows);
}

void list_heaviest(Span<const double> weights, Span<const double> log_density, Span<int64_t> rows) {
    if (rows.empty()) return;
    const auto heavier = [&](int64_t a, int64_t b) {
        if (weights[a] != weights[b]) return weights[a] > weights[b];
        if (!log_density.empty() && log_density[a] != log_density[b])
            return log_density[a] < log_density[b];
        return a < b;
    };
    // A heap with the lightest of the rows so far on top.
    std::iota(rows.begin(), rows.end(), int64_t{0});
    std::make_heap(rows.begin(), rows.end(), heavier);
    for (int64_t row = rows.size; row < weights.size; ++row) {
        if (!heavier(row, rows[0])) continue;
        std::pop_heap(rows.begin(), rows.end(), heavier);
        rows[rows.size - 1] = row;
        std::push_heap(rows.begin(), rows.end(), heavier);
    }
    std::sort_heap(rows.begin(), rows.end(), heavier);
}

} // namespace evenly
