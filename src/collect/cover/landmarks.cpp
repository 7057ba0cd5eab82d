#include "collect/cover/landmarks.hpp"

#include <array>

namespace evenly {

Landmarks Landmarks::layout(Arena &arena, int64_t count, int64_t numbers, int64_t codes) {
    Landmarks landmarks;
    landmarks.count_ = round_up(count, block);
    landmarks.width_ = numbers + codes;
    landmarks.values_ = take_zeros<float>(arena, landmarks.count_ * landmarks.width_);
    return landmarks;
}

// Each point has a sum of its own, so the loops vectorise and every processor gives the same bits.
float Landmarks::nearest(Span<const float> point, Span<const float> gains,
                         Span<const float> codes) const {
    std::array<float, block> least{};
    least.fill(1e30F);
    for (const float *held = values_.begin(); held != values_.end();) {
        std::array<float, block> sums{};
        const float *gain = gains.begin();
        for (const float value : point) {
            const float factor = *gain++;
#ifdef __OPTIMIZE_SIZE__
#pragma GCC unroll 16 // which keeps the sums in registers
#else
#pragma GCC unroll 4 // in full, GCC would vectorise the outer loop instead
#endif
            for (int k = 0; k < block; ++k) {
                const float apart = (held[k] - value) * factor;
                sums[k] += apart * apart;
            }
            held += block;
        }
        for (const float code : codes) {
            for (int k = 0; k < block; ++k) sums[k] += held[k] != code ? between_levels : 0.0F;
            held += block;
        }
        for (int k = 0; k < block; ++k) least[k] = std::min(least[k], sums[k]);
    }
    return *std::min_element(least.begin(), least.end());
}

// The first fills every slot.
void Landmarks::add(Span<const float> point, Span<const float> codes) {
    const int64_t first = added_ % count_;
    for (int64_t slot = first; slot < (empty() ? count_ : first + 1); ++slot)
        for (int64_t j = 0; j < width_; ++j)
            at(slot, j) = j < point.size ? point[j] : codes[j - point.size];
    ++added_;
}

void Landmarks::shift(int64_t number, float by) {
    for (int64_t slot = 0; slot < count_; ++slot)
        at(slot, number) = std::clamp(at(slot, number) - by, -1e19F, 1e19F);
}

} // namespace evenly
