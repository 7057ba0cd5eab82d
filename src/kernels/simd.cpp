// The kernels on xsimd. This file is built once for each instruction set; meson.build gives the
// table's name and the register tile, and renames xsimd's namespace so that no two builds share
// code.
#include <xsimd/xsimd.hpp>

#include "evenly/base.h"
#include "kernels/simd_whole.hpp"
#include "kernels/table.hpp"

namespace evenly {
namespace {

// For each byte, the places of the bits that are set.
struct SetBits {
    uint8_t places[256][8] = {};

    constexpr SetBits() {
        for (int byte = 0; byte < 256; ++byte)
            for (int bit = 0, found = 0; bit < 8; ++bit)
                if ((byte >> bit & 1) != 0) places[byte][found++] = bit;
    }
};
[[maybe_unused]] constexpr SetBits set_bits;

struct Simd {
    using Vec = xsimd::batch<float, xsimd::EVENLY_SIMD_ARCH>;
    using Counts = xsimd::batch<int32_t, xsimd::EVENLY_SIMD_ARCH>;
    using Whole = SimdWhole;
    static constexpr int lanes = Vec::size;
    static constexpr int tile_outputs = EVENLY_TILE_OUTPUTS;
    static constexpr int tile_vectors = EVENLY_TILE_VECTORS;

    static Vec load(const float *from) { return Vec::load_unaligned(from); }
    static Vec load_counts(const int32_t *from) {
        return xsimd::to_float(Counts::load_unaligned(from));
    }
#if defined(__AVX512F__)
    static Vec load_halves(const Half *from) {
        return _mm512_cvtph_ps(_mm256_loadu_si256(reinterpret_cast<const __m256i *>(from)));
    }
#elif defined(__AVX2__)
    static Vec load_halves(const Half *from) {
        return _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i *>(from)));
    }
#elif defined(__aarch64__)
    static Vec load_halves(const Half *from) {
        return vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(from)));
    }
#endif
#if defined(__AVX512F__)
    static int list_nonzero(const float *in, int32_t first, int32_t *list) {
        const __mmask16 nonzero = _mm512_cmp_ps_mask(load(in), splat(0), _CMP_NEQ_UQ);
        const Counts places =
            _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        _mm512_storeu_si512(list, _mm512_maskz_compress_epi32(nonzero, places + first));
        return __builtin_popcount(nonzero);
    }
#elif defined(__AVX2__)
    static int list_nonzero(const float *in, int32_t first, int32_t *list) {
        const int nonzero = _mm256_movemask_ps(_mm256_cmp_ps(load(in), splat(0), _CMP_NEQ_UQ));
        const Counts places = _mm256_cvtepu8_epi32(_mm_loadu_si64(set_bits.places[nonzero]));
        (places + first).store_unaligned(list);
        return __builtin_popcount(nonzero);
    }
#endif
    static void store(float *to, Vec x) { x.store_unaligned(to); }
    static Vec splat(float x) { return Vec::broadcast(x); }
#ifdef __AVX512F__ // there xsimd 8.1 multiplies and then adds, at half the speed
    static Vec fma(Vec a, Vec b, Vec c) { return _mm512_fmadd_ps(a, b, c); }
#else
    static Vec fma(Vec a, Vec b, Vec c) { return xsimd::fma(a, b, c); }
#endif
    static Vec min(Vec a, Vec b) { return xsimd::min(a, b); }
    static Vec max(Vec a, Vec b) { return xsimd::max(a, b); }
    static Vec abs(Vec x) { return xsimd::abs(x); }
    static Vec sqrt(Vec x) { return xsimd::sqrt(x); }
    static Vec if_positive(Vec test, Vec value) {
        return xsimd::select(test > splat(0), value, splat(0));
    }

    // Halving, as xsimd's own sum has no one name across its versions.
    static float sum(Vec x) {
        float parts[lanes];
        store(parts, x);
        EVENLY_UNROLL
        for (int half = lanes / 2; half > 0; half /= 2) {
            EVENLY_UNROLL
            for (int i = 0; i < half; ++i) parts[i] += parts[i + half];
        }
        return parts[0];
    }

    // Only for |x| <= max_log_scale, which spares the range checks. With x = n log 2 + r,
    // exp(x) = 2^n exp(r), and Taylor's series to r^7 is exact in float for |r| <= log(2) / 2.
    static Vec exp(Vec x) {
        const Vec rounder = splat(0x1.8p23F + 127); // leaves n + 127 in the low bits
        const Vec shifted = fma(x, splat(1.44269504F), rounder);
        const Vec n = shifted - rounder;
        const Vec r = fma(n, splat(2.12194440e-4F), fma(n, splat(-0.693359375F), x));
        Vec series = splat(1.0F / 5040);
        EVENLY_UNROLL
        for (const float factorial : {720.0F, 120.0F, 24.0F, 6.0F, 2.0F, 1.0F, 1.0F})
            series = fma(series, r, splat(1 / factorial));
        return series * __builtin_bit_cast(Vec, __builtin_bit_cast(Counts, shifted) << 23);
    }

    // Vectors as groups of four lanes, which are cheap to load and to shuffle within. `quads` loads
    // group q from in[4 * q]. xsimd's own zips cross the groups in some of its versions.
#if defined(__AVX512F__)
    static Vec quads(const float *const *in) {
        __m512 x = _mm512_castps128_ps512(_mm_loadu_ps(in[0]));
        x = _mm512_insertf32x4(x, _mm_loadu_ps(in[4]), 1);
        x = _mm512_insertf32x4(x, _mm_loadu_ps(in[8]), 2);
        return _mm512_insertf32x4(x, _mm_loadu_ps(in[12]), 3);
    }
    static Vec zip_low(Vec a, Vec b) { return _mm512_unpacklo_ps(a, b); }
    static Vec zip_high(Vec a, Vec b) { return _mm512_unpackhi_ps(a, b); }
#elif defined(__AVX2__)
    static Vec quads(const float *const *in) { return _mm256_loadu2_m128(in[4], in[0]); }
    static Vec zip_low(Vec a, Vec b) { return _mm256_unpacklo_ps(a, b); }
    static Vec zip_high(Vec a, Vec b) { return _mm256_unpackhi_ps(a, b); }
#else
    static Vec quads(const float *const *in) { return load(in[0]); }
    static Vec zip_low(Vec a, Vec b) { return xsimd::zip_lo(a, b); }
    static Vec zip_high(Vec a, Vec b) { return xsimd::zip_hi(a, b); }
#endif

    [[gnu::always_inline]] static void transpose4(const float *const (&in)[lanes], float *out,
                                                  int64_t stride) {
        const Vec a = quads(in);
        const Vec b = quads(in + 1);
        const Vec c = quads(in + 2);
        const Vec d = quads(in + 3);
        const Vec ac_low = zip_low(a, c);
        const Vec bd_low = zip_low(b, d);
        const Vec ac_high = zip_high(a, c);
        const Vec bd_high = zip_high(b, d);
        store(out, zip_low(ac_low, bd_low));
        store(out + stride, zip_high(ac_low, bd_low));
        store(out + 2 * stride, zip_low(ac_high, bd_high));
        store(out + 3 * stride, zip_high(ac_high, bd_high));
    }
};

} // namespace

extern const Kernels EVENLY_TABLE = kernel::table<Simd>(EVENLY_TABLE_ID);

} // namespace evenly
