#include "collect/cover/scales.hpp"

#include <limits>

namespace evenly {
namespace {

constexpr float largest = 1e18F;     // of a value or a gain, so that their product is finite
constexpr int64_t warm_up_rows = 16; // which a sensor may spend on nonsense, and are forgotten
constexpr int64_t horizon = 65536;
constexpr float recent_pace = 1.0F / 128;
constexpr float deviations_per_spread = 0.8F; // in a normal distribution
constexpr float usual_deviations = 4;         // which are no surprise
constexpr float most_deviations = 5;          // that count towards remoteness

float bounded(float value) { return std::clamp(value, -largest, largest); }

} // namespace

Scales Scales::layout(Arena &arena, int64_t numbers) {
    Scales scales;
    scales.origins_ = arena.take<double>(numbers);
    scales.factors_ = take_zeros<double>(arena, numbers);
    scales.lines_ = take_zeros<float>(arena, numbers * line_count);
    if (arena.placing())
        std::fill_n(scales.origins_.data, numbers, std::numeric_limits<double>::quiet_NaN());
    return scales;
}

void Scales::place(Span<const double> numbers) {
    placed_ = numbers;
    const Span<float> point = line(present);
    for (int64_t j = 0; j < numbers.size; ++j) {
        if (!std::isfinite(numbers[j])) continue;
        if (std::isnan(origins_[j])) origins_[j] = numbers[j];
        const double offset = std::clamp(numbers[j] - origins_[j], -1e300, 1e300);
        if (factors_[j] == 0 && offset != 0) factors_[j] = 1 / std::max(std::fabs(offset), 1e-300);
        point[j] = static_cast<float>(std::clamp<double>(offset * factors_[j], -largest, largest));
    }
}

void Scales::learn(Landmarks &landmarks) {
    const int64_t counted = rows_ < warm_up_rows ? rows_ : rows_ - warm_up_rows;
    const auto weight = static_cast<float>(static_cast<int32_t>(std::min(counted + 1, horizon)));
    const float pace = 1 / weight;
    ++rows_;
    const Span<float> point = line(present), lasts = line(last), means = line(mean),
                      recents = line(recent), spreads = line(spread), steps = line(step),
                      gains = line(gain);
    for (int64_t j = 0; j < point.size; ++j) {
        const float x = point[j];
        if (counted == 0) {
            lasts[j] = means[j] = recents[j] = x;
            spreads[j] = steps[j] = 0;
        }
        const float most = spreads[j] > 0 ? std::min(spreads[j] * (weight + 1), largest) : largest;
        const float deviation = std::clamp(x - means[j], -most, most);
        means[j] = bounded(means[j] + pace * deviation);
        spreads[j] += pace * (std::fabs(deviation) - spreads[j]);
        steps[j] += pace * (std::min(std::fabs(x - lasts[j]), most) - steps[j]);
        if (spreads[j] < 1 / largest) spreads[j] = steps[j] = 0;
        const float pull = std::clamp(x - recents[j], -32 * spreads[j], 32 * spreads[j]);
        recents[j] = bounded(recents[j] + std::max(pace, recent_pace) * pull);
        gains[j] = spreads[j] > 0 ? deviations_per_spread / spreads[j] : largest;
        lasts[j] = x;
        if (std::fabs(means[j]) > 64 * spreads[j] && std::fabs(deviation) <= 4 * spreads[j])
            move_origin(j, landmarks);
    }
}

// Far from the origin, a float would not resolve the column's spread.
void Scales::move_origin(int64_t j, Landmarks &landmarks) {
    if (!std::isfinite(placed_[j])) return;
    const float by = line(present)[j];
    origins_[j] = placed_[j];
    for (const Line which : {present, last, mean, recent, centre})
        line(which)[j] = bounded(line(which)[j] - by);
    landmarks.shift(j, by);
}

float Scales::surprise() const {
    const Span<const float> point = line(present), recents = line(recent), gains = line(gain);
    float sum = 0;
    for (int64_t j = 0; j < point.size; ++j) {
        const float deviations = (point[j] - recents[j]) * gains[j];
        sum = std::max(sum, deviations * deviations - usual_deviations * usual_deviations);
    }
    return sum;
}

float Scales::remoteness() const {
    const Span<const float> point = line(present), means = line(mean), gains = line(gain);
    float sum = 0;
    for (int64_t j = 0; j < point.size; ++j) {
        const float deviations = (point[j] - means[j]) * gains[j];
        sum += std::min(deviations * deviations, most_deviations * most_deviations);
    }
    return point.empty() ? 0 : sum / static_cast<float>(static_cast<int32_t>(point.size));
}

float Scales::waves() const {
    const Span<const float> spreads = line(spread), steps = line(step);
    float sum = 0, moving = 0;
    for (int64_t j = 0; j < spreads.size; ++j) {
        if (spreads[j] == 0) continue;
        sum += steps[j] / spreads[j];
        ++moving;
    }
    return moving > 0 ? std::clamp(2 * (1 - sum / moving), 0.0F, 1.0F) : 0;
}

void Scales::freeze() {
    std::copy_n(line(recent).data, origins_.size, line(centre).data);
    std::copy_n(line(gain).data, origins_.size, line(centre_gain).data);
}

float Scales::from_frozen() const {
    const Span<const float> point = line(present), centres = line(centre),
                            gains = line(centre_gain);
    float sum = 0;
    for (int64_t j = 0; j < point.size; ++j) {
        const float deviations = (point[j] - centres[j]) * gains[j];
        sum += std::min(deviations * deviations, 1e6F);
    }
    return sum;
}

bool Scales::valid() const {
    const auto are_sizes = [&](Line which) { return all_within(line(which), 0.0F, 2 * largest); };
    return is_count(rows_) && all_within(factors_, 0.0, 2e300) &&
           all_within(lines_, -2 * largest, 2 * largest) && are_sizes(spread) && are_sizes(step) &&
           std::none_of(origins_.begin(), origins_.end(), [](double x) { return std::isinf(x); });
}

} // namespace evenly
