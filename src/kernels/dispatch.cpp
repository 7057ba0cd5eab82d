#include "evenly/base.h"
#include "kernels/kernels.hpp"

namespace evenly {

extern const Kernels scalar_kernels, sse2_kernels, avx2_kernels, avx512_kernels, neon_kernels;

const Kernels *find_kernels(int32_t id) {
    [[maybe_unused]] const auto wanted = [id](int32_t set) {
        return id == set || id == EVENLY_KERNELS_AUTO;
    };
#if defined(__x86_64__)
    // Every processor with these two has F16C, which clang cannot ask for before version 19.
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    // And every one with AVX-512's BW has its F, CD and DQ.
    if (wanted(EVENLY_KERNELS_AVX512) && avx2 && __builtin_cpu_supports("avx512bw"))
        return &avx512_kernels;
    if (wanted(EVENLY_KERNELS_AVX2) && avx2) return &avx2_kernels;
    if (wanted(EVENLY_KERNELS_SSE2)) return &sse2_kernels;
#elif defined(__aarch64__)
    if (wanted(EVENLY_KERNELS_NEON)) return &neon_kernels;
#endif
    return wanted(EVENLY_KERNELS_SCALAR) ? &scalar_kernels : nullptr;
}

DotsKernel find_dots(int32_t kernels) {
    const Kernels *table = find_kernels(kernels);
    return table != nullptr ? table->dots : nullptr;
}

} // namespace evenly
