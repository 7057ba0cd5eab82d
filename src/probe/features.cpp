#include "probe/features.hpp"

#include <algorithm>
#include <cmath>

#include "weights/selection.hpp"

namespace evenly {
namespace {

constexpr int64_t step_products = int64_t{1} << 26;
constexpr double widest_feature = 1e18; // squares of it still fit a float

} // namespace

ValueRange bulk_of(Span<double> values) {
    const int64_t tail = values.size / 100;
    std::nth_element(values.begin(), values.begin() + tail, values.end());
    const double low = values[tail];
    std::nth_element(values.begin(), values.end() - 1 - tail, values.end());
    const double high = values[values.size - 1 - tail];
    if (low < high) return {low, high};
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    return {*least, *most};
}

ProbeFeatures::ProbeFeatures(Arena &arena, const MatrixView &rows, int64_t classes,
                             int64_t components, int64_t most_rows)
    : rows_(rows) {
    const int64_t dimensions = components + LevelCoder::dimensions(rows);
    const int64_t picked = std::min(rows.rows, most_rows);
    class_rows_ = arena.take<int64_t>(classes);
    picked_ = arena.take<int64_t>(picked);
    stands_for_ = arena.take<double>(picked);
    sample_ = {arena.take_aligned<float>(times(picked, dimensions + 1)), picked, dimensions + 1};
    scales_ = arena.take<Scale>(dimensions);
    penalties_ = arena.take<double>(dimensions + 1);
    levels_ = LevelCoder::layout(arena, rows);
    row_ = arena.take<double>(rows.columns);
    coordinates_ = arena.take<double>(components);
    column_ = arena.take<double>(picked);
}

// Classes share the sample equally as far as their rows reach, so a rare class is kept whole.
void ProbeFeatures::draw(Labels labels, uint64_t seed, Span<double> values, Span<double> work) {
    std::fill(class_rows_.begin(), class_rows_.end(), 0);
    for (const int32_t label : labels) ++class_rows_[label];
    for (int64_t i = 0; i < values.size; ++i)
        values[i] = -std::log(static_cast<double>(class_rows_[labels[i]]));
    to_inclusion_probabilities(values, picked_.size, work);
    draw_without_replacement(values, Random(seed), picked_);
    for (int64_t i = 0; i < picked_.size; ++i) stands_for_[i] = 1 / values[picked_[i]];
    if (rows_.schema.is_plain()) return;
    for (const int64_t row : picked_) {
        rows_.read(row, row_);
        levels_.count(row_);
    }
}

int64_t ProbeFeatures::step_rows() const {
    return divide_up(step_products, (rows_.columns + 256) * sample_.columns);
}

void ProbeFeatures::reduce(const MatrixView &rows, int64_t row, const Components &pca,
                           Span<float> out) const {
    rows.read(row, row_);
    pca.project(row_, coordinates_);
    for (int64_t j = 0; j < coordinates_.size; ++j)
        out[j] = static_cast<float>(std::clamp(coordinates_[j], -widest_feature, widest_feature));
    levels_.encode(row_, std::clamp(pca.unit(), 1 / widest_feature, widest_feature),
                   out.slice(coordinates_.size, scales_.size - coordinates_.size));
    out[scales_.size] = 1;
}

bool ProbeFeatures::project(const Components &pca) {
    const int64_t end = std::min(picked_.size, projected_ + step_rows());
    for (; projected_ < end; ++projected_)
        reduce(rows_, picked_[projected_], pca, sample_[projected_]);
    if (projected_ == picked_.size) finish();
    return projected_ == picked_.size;
}

void ProbeFeatures::encode(const MatrixView &rows, int64_t row, const Components &pca,
                           Span<float> out) const {
    reduce(rows, row, pca, out);
    for (int64_t j = 0; j < scales_.size; ++j) out[j] = scales_[j].apply(out[j]);
}

float ProbeFeatures::Scale::apply(float value) const {
    return static_cast<float>((std::clamp<double>(value, kept.low, kept.high) - mean) * factor);
}

// Draws in a column's outliers, gives it mean 0 and variance 1, and returns the variance it had.
double ProbeFeatures::standardize(int64_t column) {
    for (int64_t i = 0; i < picked_.size; ++i) column_[i] = sample_[i][column];
    const ValueRange bulk = bulk_of(column_);
    const double reach = 2 * (bulk.high - bulk.low);
    const ValueRange kept = {bulk.low - reach, bulk.high + reach};
    for (double &value : column_) value = std::clamp(value, kept.low, kept.high);

    const auto rows = static_cast<double>(picked_.size);
    double mean = 0, variance = 0;
    for (const double value : column_) mean += value / rows;
    for (const double value : column_) variance += (value - mean) * (value - mean) / rows;
    scales_[column] = {kept, mean, reach > 0 ? 1 / std::sqrt(variance) : 0};
    for (int64_t i = 0; i < picked_.size; ++i)
        sample_[i][column] = scales_[column].apply(sample_[i][column]);
    return reach > 0 ? variance : 0;
}

// Whitened features make the training quick, and the penalties undo what that does to a ridge.
void ProbeFeatures::finish() {
    const Span<double> variances = penalties_.first(scales_.size);
    double total = 0, varying = 0;
    for (int64_t j = 0; j < variances.size; ++j) {
        variances[j] = standardize(j);
        total += variances[j];
        varying += variances[j] > 0 ? 1 : 0;
    }
    const auto strongest = static_cast<double>(picked_.size); // more would only slow the training
    for (double &value : variances)
        value = value > 0 ? std::min(total / varying / value, strongest) : 1;
    penalties_[variances.size] = 0;
}

} // namespace evenly
