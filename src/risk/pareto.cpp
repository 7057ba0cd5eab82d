#include "risk/pareto.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace evenly {
namespace {

constexpr int64_t least_rows = 25; // which have a tail of five

// The likeliest shape of a generalised Pareto law whose shape over scale is `ratio`.
double shape_given(Span<const double> excesses, double ratio) {
    double sum = 0;
    for (const double excess : excesses) sum += std::log1p(ratio * excess);
    return sum / excesses.size;
}

// Zhang and Stephens (2009): average the ratio over a grid, weighted by its profile likelihood.
// The largest excess comes first.
double fit_shape(Span<const double> excesses, double lower_quartile) {
    const int points = 30 + static_cast<int>(std::sqrt(excesses.size));
    double best = -HUGE_VAL;
    double total = 0;
    double weighted_ratio = 0;
    for (int i = 0; i < points; ++i) {
        const double ratio =
            (std::sqrt(points / (i + 0.5)) - 1) / (3 * lower_quartile) - 1 / excesses[0];
        if (ratio == 0) continue;
        const double shape = shape_given(excesses, ratio);
        const double log_likelihood = excesses.size * (std::log(ratio / shape) - shape - 1);
        const double new_best = std::max(best, log_likelihood);
        const double rescale = std::exp(best - new_best);
        const double likelihood = std::exp(log_likelihood - new_best);
        total = total * rescale + likelihood;
        weighted_ratio = weighted_ratio * rescale + likelihood * ratio;
        best = new_best;
    }
    return shape_given(excesses, weighted_ratio / total);
}

} // namespace

ParetoTail ParetoTail::layout(Arena &arena, int64_t rows) {
    const auto length =
        std::min(divide_up(rows, 5), static_cast<int64_t>(std::ceil(3 * std::sqrt(rows))));
    ParetoTail tail;
    tail.largest_ = arena.take<double>(rows < least_rows ? 0 : length + 1);
    return tail;
}

double ParetoTail::shape_of_weights(Span<const double> weights) {
    keep_largest(weights);
    for (double &value : largest_) value = std::log(value);
    return fit_logarithms();
}

double ParetoTail::shape_of_log_weights(Span<const double> log_weights) {
    keep_largest(log_weights);
    return fit_logarithms();
}

void ParetoTail::keep_largest(Span<const double> values) {
    std::partial_sort_copy(values.begin(), values.end(), largest_.begin(), largest_.end(),
                           std::greater<>());
}

double ParetoTail::fit_logarithms() {
    if (largest_.empty()) return NAN;
    const Span<double> tail = largest_.first(largest_.size - 1);
    const double top = tail[0];
    const double threshold = largest_[tail.size];
    const int64_t quartile = tail.size - (tail.size + 2) / 4;
    if (tail[quartile] == threshold || tail[quartile] == top) return NAN;

    for (double &value : tail)
        value = value > threshold ? -std::exp(value - top) * std::expm1(threshold - value) : 0;
    if (tail[quartile] < 1e-300) return HUGE_VAL; // the tail spans more than a double can
    // A prior worth ten rows, at 0.5, steadies short tails.
    return (tail.size * fit_shape(tail, tail[quartile]) + 10 * 0.5) / (tail.size + 10);
}

double pareto_k_limit(int64_t rows) {
    return rows < least_rows ? NAN : std::min(1 - 1 / std::log10(rows), 0.7);
}

} // namespace evenly
