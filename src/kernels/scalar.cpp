// The kernels with one lane. They run anywhere, and read a model file's weights as they lie.
#include <cmath>

#include "evenly/base.h"
#include "kernels/table.hpp"

namespace evenly {
namespace {

struct Scalar {
    using Vec = float;
    static constexpr int lanes = 1;
    static constexpr int tile_outputs = 1;
    static constexpr int tile_vectors = 4;

    static Vec load(const float *from) { return *from; }
    static Vec load_counts(const int32_t *from) { return static_cast<float>(*from); }
    [[gnu::always_inline]] static Vec load_halves(const Half *from) { return from_half(*from); }
    static void store(float *to, Vec x) { *to = x; }
    static Vec splat(float x) { return x; }
    static float sum(Vec x) { return x; }
    static Vec fma(Vec a, Vec b, Vec c) { return a * b + c; }
    static Vec min(Vec a, Vec b) { return a < b ? a : b; }
    static Vec max(Vec a, Vec b) { return a > b ? a : b; }
    static Vec abs(Vec x) { return std::fabs(x); }
    static Vec sqrt(Vec x) { return std::sqrt(x); }
    static Vec exp(Vec x) { return std::exp(x); }
    static Vec if_positive(Vec test, Vec value) { return test > 0 ? value : 0; }

    struct Whole {
        using Sums = int32_t;

        static Sums zero() { return 0; }
        static Vec to_floats(Sums sum) { return static_cast<float>(sum); }
        static const int16_t *load(const int16_t *from) { return from; }
        static const int16_t *splat(const int16_t *from) { return from; }
        static Sums add_products(Sums sum, const int16_t *a, const int16_t *b) {
            return sum + a[0] * b[0] + a[1] * b[1];
        }
    };
};

} // namespace

extern const Kernels scalar_kernels = kernel::table<Scalar>(EVENLY_KERNELS_SCALAR);

} // namespace evenly
