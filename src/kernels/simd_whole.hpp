// Whole numbers in vectors, for simd.cpp alone. xsimd has no product that widens.
#pragma once

#include <cstring>
#include <xsimd/xsimd.hpp>

namespace evenly {
namespace { // keeps the builds for different instruction sets apart

struct SimdWhole {
    using Arch = xsimd::EVENLY_SIMD_ARCH;
    using Batch = xsimd::batch<int32_t, Arch>;
    // On x86 a batch is a vector of 64-bit numbers. GCC then holds each sum in both forms, and runs
    // out of registers.
    using Sums [[gnu::vector_size(sizeof(Batch))]] = int32_t;

    static Sums zero() { return Sums{}; }
    static xsimd::batch<float, Arch> to_floats(Sums sums) {
        return xsimd::to_float(__builtin_bit_cast(Batch, sums));
    }

#ifdef __aarch64__
    using Pairs = int16x4x2_t;

    static Pairs load(const int16_t *from) { return vld2_s16(from); }
    static Pairs splat(const int16_t *from) { return vld2_dup_s16(from); }
    static Sums add_products(Sums sums, Pairs a, Pairs b) {
        return vmlal_s16(vmlal_s16(sums, a.val[0], b.val[0]), a.val[1], b.val[1]);
    }
#else
    using Pairs = Batch;

    static Pairs load(const int16_t *from) {
        return xsimd::batch<int16_t, Arch>::load_unaligned(from).data;
    }
    static Pairs splat(const int16_t *from) {
        int32_t pair = 0;
        std::memcpy(&pair, from, sizeof pair);
        return Pairs::broadcast(pair);
    }
    static Sums add_products(Sums sums, Pairs a, Pairs b) {
#if defined(__AVX512BW__)
        return sums + Sums(_mm512_madd_epi16(a, b));
#elif defined(__AVX2__)
        return sums + Sums(_mm256_madd_epi16(a, b));
#else
        return sums + Sums(_mm_madd_epi16(a, b));
#endif
    }
#endif
};

} // namespace
} // namespace evenly
