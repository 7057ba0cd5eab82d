// IEEE 754's 16-bit numbers, in which a flow's weights may be stored.
#pragma once

#include <cstdint>

namespace evenly {

using Half = uint16_t; // its bits

constexpr float max_half = 65504;
// A panel of halves has this many outputs under every vector set: one cache line for each input.
constexpr int32_t half_panel = 32;

// The functions are static, as files for several instruction sets include them.
static constexpr bool half_is_finite(Half half) { return (half & 0x7c00) != 0x7c00; }

// Exact for a finite half, even while denormal floats count as zero.
[[gnu::always_inline]] static inline float from_half(Half half) {
#if defined(__arm__) && defined(__ARM_FP) && (__ARM_FP & 2) != 0
    float value = __builtin_bit_cast(float, uint32_t{half});
    asm("vcvtb.f32.f16 %0, %0" : "+t"(value));
    return value;
#else
    if (__builtin_expect((half & 0x7c00) == 0, 0))
        return static_cast<float>(half & 0x3ff) * (half < 0x8000 ? 0x1p-24F : -0x1p-24F);
    const auto spread = static_cast<uint32_t>(static_cast<int16_t>(half)) << 13;
    return __builtin_bit_cast(float, (spread & 0x8fffe000) + (112U << 23));
#endif
}

// The nearest half, with ties to even, for |value| <= max_half. In integers, so that every
// processor and rounding mode gives the same file.
static inline Half to_half(float value) {
    const auto bits = __builtin_bit_cast(uint32_t, value);
    const uint32_t sign = bits >> 16 & 0x8000;
    const uint32_t exponent = bits >> 23 & 0xff;
    if (exponent < 102) return static_cast<Half>(sign); // under 2^-25
    const bool normal = exponent > 112;
    const uint32_t size =
        normal ? (bits & 0x7fffffff) - (112U << 23) : (bits & 0x7fffff) | 1U << 23;
    const uint32_t dropped = normal ? 13 : 126 - exponent;
    const uint32_t rounding = (1U << (dropped - 1)) - 1 + (size >> dropped & 1);
    return static_cast<Half>(sign | (size + rounding) >> dropped);
}

} // namespace evenly
