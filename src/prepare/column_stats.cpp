#include "prepare/column_stats.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "prepare/axes.hpp"

namespace evenly {
namespace {

constexpr double quartiles_per_deviation = 1.349;

// Calls `visit(first, last)` for each run of equal values.
template <class Visit> void for_each_run(Span<const double> sorted, Visit visit) {
    for (int64_t first = 0, last = 0; first < sorted.size; first = last) {
        while (last < sorted.size && sorted[last] == sorted[first]) ++last;
        visit(first, last);
    }
}

double median_of(Span<double> values) {
    std::nth_element(values.begin(), values.begin() + values.size / 2, values.end());
    return values[values.size / 2];
}

// How far the typical row is from the nearest different value.
double typical_gap(Span<const double> sorted, Span<double> scratch) {
    for_each_run(sorted, [&](int64_t first, int64_t last) {
        const double below = first > 0 ? sorted[first] - sorted[first - 1] : DBL_MAX;
        const double above = last < sorted.size ? sorted[last] - sorted[first] : DBL_MAX;
        std::fill(scratch.begin() + first, scratch.begin() + last, std::min(below, above));
    });
    return median_of(scratch.first(sorted.size));
}

} // namespace

bool is_constant(double low, double high, bool single_precision) {
    const double rounding = single_precision ? 2 * double{FLT_EPSILON} : 64 * DBL_EPSILON;
    return high - low <= std::max(rounding * std::max(std::fabs(low), std::fabs(high)), 1e-300);
}

double dequantisation_step(Span<const double> sorted, Span<double> scratch) {
    int64_t distinct = 0;
    int64_t mode_first = 0;
    int64_t mode_size = 0;
    bool whole = true;
    for_each_run(sorted, [&](int64_t first, int64_t last) {
        ++distinct;
        whole = whole && sorted[first] == std::floor(sorted[first]);
        if (last - first > mode_size) {
            mode_first = first;
            mode_size = last - first;
        }
    });
    double step = 2 * distinct <= sorted.size ? typical_gap(sorted, scratch) : whole ? 1 : 0;
    // One much repeated value among spread-out ones, such as the zeros of a sparse column, would be
    // a spike however fine the others are. It gets a width in proportion to its share.
    if (mode_size >= 5 && 20 * mode_size >= sorted.size) {
        const int64_t others = sorted.size - mode_size;
        const auto other = [&](int64_t i) { return sorted[i < mode_first ? i : i + mode_size]; };
        const double share = static_cast<double>(mode_size) / static_cast<double>(sorted.size);
        step = std::max(step, 0.2 * share * (other(others * 3 / 4) - other(others / 4)));
    }
    return std::min(step, 1e300);
}

RobustScale robust_scale(Span<const double> sorted) {
    const int64_t count = sorted.size;
    const double center = sorted[count / 2];
    const int64_t few = std::min(std::max<int64_t>(1, count / 100), count / 2);
    const double usual = std::max(center - sorted[few], sorted[count - 1 - few] - center);
    double spread = (sorted[count * 3 / 4] - sorted[count / 4]) / quartiles_per_deviation;
    if (!(spread > 0)) spread = sorted[count - 1] - sorted[0];
    return {center, spread, outlier_ratio * std::max(usual, 2.5 * spread)};
}

double usual_size(Span<double> sizes) {
    const int64_t place =
        std::max<int64_t>(0, sizes.size - 1 - std::max<int64_t>(1, sizes.size / 100));
    std::nth_element(sizes.begin(), sizes.begin() + place, sizes.end());
    return sizes[place];
}

double choose_knee(Span<const double> points) {
    constexpr double margin = 0.02; // nats a value; a nearly Gaussian column stays linear
    const auto count = static_cast<double>(points.size);
    double best_knee = 0;
    double best = -DBL_MAX;
    for (const double knee : {4.0, 2.0, 1.0, 0.0}) {
        double sum = 0;
        double squares = 0;
        double log_slopes = 0;
        for (const double u : points) {
            const MappedValue compressed = compress_tails(u, knee);
            sum += compressed.value / count;
            squares += compressed.value * compressed.value / count;
            log_slopes += compressed.log_slope / count;
        }
        const double log_likelihood = log_slopes - 0.5 * std::log(squares - sum * sum);
        if (log_likelihood > best + margin) {
            best = log_likelihood;
            best_knee = knee;
        }
    }
    return best_knee;
}

double variance_of(Span<const double> values) {
    const auto count = static_cast<double>(values.size);
    double mean = 0;
    double variance = 0;
    for (const double value : values) mean += value / count;
    for (const double value : values) variance += (value - mean) * (value - mean) / count;
    return variance;
}

double factor_for(double spread) { return 1 / std::clamp(spread, 1e-300, 1e300); }

} // namespace evenly
