// The kernel templates with AVX-512's lanes and register tile, on plain arrays, so that its tile
// edges are tested on every processor.
#include <cmath>

#include "kernels/table.hpp"

namespace {

struct Sixteen {
    float lane[16];
};

template <class Rule> [[gnu::noinline]] Sixteen each(Rule rule) {
    Sixteen out;
    for (int i = 0; i < 16; ++i) out.lane[i] = rule(i);
    return out;
}

using In = const Sixteen &;
Sixteen operator+(In a, In b) {
    return each([&](int i) { return a.lane[i] + b.lane[i]; });
}
Sixteen operator-(In a, In b) {
    return each([&](int i) { return a.lane[i] - b.lane[i]; });
}
Sixteen operator*(In a, In b) {
    return each([&](int i) { return a.lane[i] * b.lane[i]; });
}
Sixteen operator/(In a, In b) {
    return each([&](int i) { return a.lane[i] / b.lane[i]; });
}

struct Wide {
    using Vec = Sixteen;
    static constexpr int lanes = 16;
    static constexpr int tile_outputs = 8;
    static constexpr int tile_vectors = 3;

    static Vec load(const float *from) {
        return each([&](int i) { return from[i]; });
    }
    static Vec load_counts(const int32_t *from) {
        return each([&](int i) { return float(from[i]); });
    }
    static Vec load_halves(const evenly::Half *from) {
        return each([&](int i) { return evenly::from_half(from[i]); });
    }
    [[gnu::noinline]] static void store(float *to, In x) {
        for (int i = 0; i < lanes; ++i) to[i] = x.lane[i];
    }
    static Vec splat(float x) {
        return each([&](int) { return x; });
    }
    static float sum(In x) {
        float total = 0;
        for (const float value : x.lane) total += value;
        return total;
    }
    [[gnu::noinline]] static Vec fma(In a, In b, In c) { return a * b + c; }
    static Vec min(In a, In b) {
        return each([&](int i) { return std::fmin(a.lane[i], b.lane[i]); });
    }
    static Vec max(In a, In b) {
        return each([&](int i) { return std::fmax(a.lane[i], b.lane[i]); });
    }
    static Vec abs(In x) {
        return each([&](int i) { return std::fabs(x.lane[i]); });
    }
    static Vec sqrt(In x) {
        return each([&](int i) { return std::sqrt(x.lane[i]); });
    }
    static Vec exp(In x) {
        return each([&](int i) { return std::exp(x.lane[i]); });
    }
    static Vec if_positive(In test, In x) {
        return each([&](int i) { return test.lane[i] > 0 ? x.lane[i] : 0; });
    }
    static void transpose4(const float *const (&in)[lanes], float *out, int64_t stride) {
        for (int i = 0; i < 4; ++i)
            for (int j = 0; j < lanes; ++j) out[i * stride + j] = in[j][i];
    }

    struct Whole {
        struct Sums {
            int32_t lane[lanes];
        };
        struct Pairs {
            const int16_t *first;
            int64_t stride;
        };

        static Sums zero() { return {}; }
        static Vec to_floats(const Sums &sums) { return load_counts(sums.lane); }
        static Pairs load(const int16_t *from) { return {from, 2}; }
        static Pairs splat(const int16_t *from) { return {from, 0}; }
        [[gnu::noinline]] static Sums add_products(Sums sums, Pairs a, Pairs b) {
            for (int i = 0; i < lanes; ++i, a.first += a.stride, b.first += b.stride)
                sums.lane[i] += a.first[0] * b.first[0] + a.first[1] * b.first[1];
            return sums;
        }
    };
};

} // namespace

extern const evenly::Kernels wide_kernels = evenly::kernel::table<Wide>(-1);
