// What one column's values say about how to scale it.
#pragma once

#include "base/random.hpp"
#include "base/span.hpp"

namespace evenly {

// So many columns of like width are taken for an embedding, and not for a table.
constexpr int64_t usual_embedding_columns = 96;

// The i-th of `count` indices spread over [0, total): one at random from each equal stretch, so
// that data with a period cannot line up with them. With count = total it is i.
inline int64_t spread_index(int64_t i, int64_t count, int64_t total) {
    const int64_t first = i * total / count;
    return first + Random(total).below(i, (i + 1) * total / count - first);
}

// Whether values from `low` to `high` differ only by the rounding of their type.
bool is_constant(double low, double high, bool single_precision);

// The width of the uniform noise that turns the column's ties into a density; 0 if it needs none.
// `sorted` is not constant. `scratch` is as long.
double dequantisation_step(Span<const double> sorted, Span<double> scratch);

struct RobustScale {
    double center; // the median
    double spread; // the deviation of a Gaussian with the same quartiles
    double fence;  // a value further than this from the centre is an outlier
};
RobustScale robust_scale(Span<const double> sorted);

// The size that all but about a hundredth of `sizes` stay within. It reorders them.
double usual_size(Span<double> sizes);
// Outliers lie this many times further out than that.
constexpr double outlier_ratio = 20;

// The knee for compress_tails() under which these quantiles of a scaled column look most Gaussian.
double choose_knee(Span<const double> points);

double variance_of(Span<const double> values);

// 1 / spread, kept where a model file accepts it.
double factor_for(double spread);

} // namespace evenly
