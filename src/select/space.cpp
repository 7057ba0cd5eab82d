#include "select/space.hpp"

#include <algorithm>
#include <cmath>

#include "evenly/selection.h"

namespace evenly {
namespace {

constexpr double ridge = 0.03; // added to each variance, so that exact dependence lifts no noise
constexpr double knee_per_tail = 0.15, least_knee = 0.5, most_knee = 4; // in deviations
constexpr double variety_power = 0.25;
constexpr double skew_power = 0.4;
constexpr double most_skew = 3;
constexpr double group_step = 1.5; // a little more than lies between two usual points
constexpr double radius_variance = 0.1, radius_weight = 0.6, most_radius_gain = 3;
// The variance of a category of many levels, where a column of numbers has 1.
constexpr double level_weight = 3;
constexpr double columns_of_embedding = 16; // what the numbers count for under other distances
constexpr double farthest = 1e6; // for a coordinate, so that no squared distance overflows

// Asinh is linear up to a knee, which lies further out the shorter the column's tails are. Drawing
// in a Gaussian column's tails would only hide the groups that lie there.
double compressed(const ColumnProfile &column, double value) {
    if (value == column.marker) return 0; // it only stands apart
    const double knee = std::clamp(knee_per_tail / (column.tail + 1e-9), least_knee, most_knee);
    return knee * std::asinh(column.deviations(value) / knee);
}

// Divides the values by their length, which it returns. Zeros stay as they are.
double normalise(Span<double> values) {
    double largest = 0;
    for (const double value : values) largest = std::max(largest, std::fabs(value));
    if (largest == 0) return 0;
    for (double &value : values) value /= largest;
    const double length = std::sqrt(dot(values, values));
    const double factor = 1 / length;
    for (double &value : values) value *= factor;
    return largest * length;
}

} // namespace

Space Space::layout(Arena &arena, const MatrixView &rows, int64_t threads) {
    const int64_t columns = rows.columns;
    const int64_t side = columns <= most_whitened ? columns : 0;
    Space space;
    space.axes_ = arena.take<Axis>(columns);
    space.correlations_ = {arena.take<double>(side * side), side, side};
    space.directions_ = {arena.take<double>(side * side), side, side};
    space.whitening_ = {arena.take<float>(side * side), side, side};
    const int64_t apart = round_up(columns, Arena::alignment); // threads share no cache line
    space.numbers_ = {arena.take_aligned<double>(threads * apart), threads, apart};
    space.values_ = {arena.take_aligned<double>(threads * apart), threads, apart};
    space.floats_ = {arena.take_aligned<float>(threads * apart), threads, apart};
    space.sample_point_ = arena.take<float>(dimensions(rows));
    return space;
}

void Space::start(const ColumnSurvey &survey, int32_t distance, DotsKernel dots) {
    survey_ = &survey;
    dots_ = dots;
    if (distance == EVENLY_DISTANCE_AUTO)
        distance = survey.looks_embedded() ? EVENLY_DISTANCE_COSINE : EVENLY_DISTANCE_TABLE;
    distance_ = distance;
    std::fill(axes_.begin(), axes_.end(), Axis{0, 1, 1, {}});
    if (distance != EVENLY_DISTANCE_TABLE)
        level_scale_ = std::sqrt(level_weight / columns_of_embedding);
    if (distance == EVENLY_DISTANCE_TABLE) {
        std::fill(correlations_.values.begin(), correlations_.values.end(), 0.0);
        stage_ = Stage::standardising;
    } else if (distance == EVENLY_DISTANCE_EUCLIDEAN) {
        const Span<double> spreads = values_[0].first(axes_.size);
        for (int64_t j = 0; j < spreads.size; ++j) spreads[j] = survey.profiles()[j].spread;
        unit_ = std::clamp(normalise(spreads), 1e-300, 1e300);
    }
}

void Space::tame(Span<const double> numbers, Span<double> values) const {
    const Span<const ColumnProfile> profiles = survey_->profiles();
    for (int64_t j = 0; j < values.size; ++j)
        values[j] = (compressed(profiles[j], numbers[j]) - axes_[j].mean) * axes_[j].factor;
}

float Space::map(const MatrixView &rows, int64_t row, int64_t worker, Span<float> whole) const {
    const Span<float> point = whole.first(axes_.size);
    const Span<double> numbers = numbers_[worker].first(point.size);
    const Span<double> values =
        distance_ == EVENLY_DISTANCE_TABLE ? values_[worker].first(point.size) : numbers;
    rows.read(row, numbers);
    survey_->levels().encode(numbers, level_scale_,
                             whole.slice(point.size + 1, whole.size - point.size - 1));
    if (!rows.schema.traits.empty()) survey_->keep_numbers(numbers);
    if (distance_ == EVENLY_DISTANCE_TABLE)
        tame(numbers, values);
    else if (distance_ == EVENLY_DISTANCE_COSINE)
        normalise(values);
    else
        for (int64_t j = 0; j < values.size; ++j)
            values[j] = (values[j] - survey_->profiles()[j].median) / unit_;
    const bool whitened = distance_ == EVENLY_DISTANCE_TABLE && whitens();
    const Span<float> floats = whitened ? floats_[worker] : point;
    for (int64_t j = 0; j < values.size; ++j)
        floats[j] = static_cast<float>(std::clamp(values[j], -farthest, farthest));
    if (whitened) dots_(floats.data, 1, whitening_.values.data, point.size, point.size, point.data);
    if (distance_ == EVENLY_DISTANCE_TABLE && stage_ > Stage::shaping) {
        for (int64_t j = 0; j < point.size; ++j)
            point[j] =
                static_cast<float>(point[j] * axes_[j].gain +
                                   group_step * survey_->profiles()[j].apartness(numbers[j]));
    }
    whole[point.size] = static_cast<float>(radius_gain_) * std::sqrt(dot(point, point));
    return dot(whole, whole);
}

void Space::step(int64_t budget) {
    if (stage_ == Stage::diagonalising) {
        if (jacobi_.sweep()) return;
        set_whitening();
        stage_ = Stage::shaping;
        return;
    }
    for (const int64_t end = std::min(survey_->sample_size(), position_ + divide_up(budget, 8));
         position_ < end; ++position_)
        add_sample_row(survey_->sample_row(position_));
    if (position_ == survey_->sample_size()) finish_pass();
}

void Space::add_sample_row(int64_t row) {
    const Span<double> values = values_[0].first(axes_.size);
    if (stage_ == Stage::measuring_radii) {
        map(survey_->typical(), row, 0, sample_point_);
        const Span<const float> point = sample_point_.first(values.size + 1);
        const double square = dot(point, point);
        radius_sums_[0] += std::sqrt(square);
        radius_sums_[1] += square;
        return;
    }
    if (stage_ == Stage::shaping) {
        map(survey_->typical(), row, 0, sample_point_);
        std::copy_n(sample_point_.begin(), values.size, values.begin());
    } else {
        survey_->typical().read(row, values);
        survey_->keep_numbers(values);
        tame(values, values);
    }
    if (stage_ == Stage::correlating) {
        for (int64_t j = 0; j < values.size; ++j)
            add_scaled(values[j], values, correlations_[j].first(j + 1));
        return;
    }
    for (int64_t j = 0; j < values.size; ++j) {
        axes_[j].sums[0] += values[j];
        axes_[j].sums[1] += values[j] * values[j];
        axes_[j].sums[2] += values[j] * values[j] * values[j];
    }
}

void Space::finish_pass() {
    const auto count = static_cast<double>(survey_->sample_size());
    position_ = 0;
    if (stage_ == Stage::standardising) {
        for (Axis &axis : axes_) {
            const double mean = axis.sums[0] / count;
            // A column that is constant in the sample varies, if at all, as little as one can.
            const double variance = std::max(axis.sums[1] / count - mean * mean, 1 / count);
            axis = {mean, 1 / std::sqrt(variance), 1, {}};
        }
        stage_ = whitens() ? Stage::correlating : Stage::shaping;
    } else if (stage_ == Stage::correlating) {
        for (int64_t j = 0; j < axes_.size; ++j) {
            for (double &sum : correlations_[j].first(j)) sum /= count;
            correlations_[j][j] = 1 + ridge;
        }
        jacobi_ = Jacobi(correlations_, directions_);
        stage_ = Stage::diagonalising;
    } else if (stage_ == Stage::shaping) {
        set_gains();
        stage_ = Stage::measuring_radii;
    } else {
        set_radius_gain();
        stage_ = Stage::done;
    }
}

// The correlations to the power -1/4. It is symmetric, so each coordinate stays near its column.
void Space::set_whitening() {
    const Span<double> sums = values_[0].first(axes_.size);
    for (int64_t k = 0; k < axes_.size; ++k)
        correlations_[k][k] = std::pow(std::max(correlations_[k][k], ridge), -0.25);
    for (int64_t j = 0; j < axes_.size; ++j) {
        std::fill(sums.begin(), sums.end(), 0.0);
        for (int64_t k = 0; k < axes_.size; ++k)
            add_scaled(correlations_[k][k] * directions_[k][j], directions_[k], sums);
        std::copy(sums.begin(), sums.end(), whitening_[j].begin());
    }
}

void Space::set_gains() {
    const auto count = static_cast<double>(survey_->sample_size());
    double total_variance = level_weight * survey_->levels().variance();
    for (int64_t j = 0; j < axes_.size; ++j) {
        Axis &axis = axes_[j];
        const double variance = axis.sums[1] / count; // the mean is 0 by now
        const double skew = std::fabs(axis.sums[2] / count) / std::pow(variance + 1e-12, 1.5);
        axis.gain = std::pow(survey_->profiles()[j].variety, variety_power) *
                    std::pow(1 + std::min(skew, most_skew), skew_power);
        total_variance += axis.gain * axis.gain * variance;
    }
    const double deviation = std::sqrt(std::max(total_variance, 1e-3));
    for (Axis &axis : axes_) axis.gain /= deviation;
    level_scale_ = std::sqrt(level_weight) / deviation;
}

// The other coordinates already hold the radius, so it gets more weight only where it varies
// little.
void Space::set_radius_gain() {
    const auto count = static_cast<double>(survey_->sample_size());
    const double mean = radius_sums_[0] / count;
    const double variance = std::max(radius_sums_[1] / count - mean * mean, 1e-12);
    const double square = std::max(radius_variance / variance - radius_weight, 0.0);
    radius_gain_ = std::min(std::sqrt(square), most_radius_gain);
}

} // namespace evenly
