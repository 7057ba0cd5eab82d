// The most floating-point operations a second that one core does: independent FMA chains that touch
// no memory. It runs only for instruction sets that the library has accepted.
#include <immintrin.h>

#include <chrono>

#include "evenly/base.h"

namespace {

constexpr int chains = 12;
constexpr int64_t rounds = 4000000;

// The empty asm statements keep the compiler from folding or merging the chains.
#define EVENLY_FMA_CHAINS(splat, fma)                                                              \
    auto factor = splat(0.5F);                                                                     \
    decltype(factor) sums[chains];                                                                 \
    for (auto &sum : sums) sum = factor;                                                           \
    asm volatile("" : "+v"(factor));                                                               \
    for (int64_t round = 0; round < rounds; ++round) {                                             \
        _Pragma("GCC unroll 12") for (auto &sum : sums) {                                          \
            auto next = fma(sum, factor, factor);                                                  \
            asm volatile("" : "+v"(next));                                                         \
            sum = next;                                                                            \
        }                                                                                          \
    }

[[gnu::target("avx2,fma")]] void spin_avx2() { EVENLY_FMA_CHAINS(_mm256_set1_ps, _mm256_fmadd_ps) }
[[gnu::target("avx512f")]] void spin_avx512() { EVENLY_FMA_CHAINS(_mm512_set1_ps, _mm512_fmadd_ps) }

} // namespace

extern "C" double peak_flops(int32_t kernels) {
    const bool wide = kernels == EVENLY_KERNELS_AVX512;
    const auto start = std::chrono::steady_clock::now();
    (wide ? spin_avx512 : spin_avx2)();
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    return 2.0 * (wide ? 16 : 8) * chains * rounds / seconds.count();
}
