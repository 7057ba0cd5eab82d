// The affine step and its derivative, the changes of layout, and Adam. kernels.hpp has their
// contracts.
#pragma once

#include "kernels/tiles.hpp"

namespace evenly::kernel {

// a = s * damping, and da/ds = damping^2.
template <class Set> typename Set::Vec damping(typename Set::Vec s) {
    return Set::splat(max_log_scale) / (Set::splat(max_log_scale) + Set::abs(s));
}

template <class Set>
typename Set::Vec scale_and_shift(typename Set::Vec x, typename Set::Vec a, typename Set::Vec b) {
    const auto z = Set::fma(x, Set::exp(a), b);
    return Set::max(Set::min(z, Set::splat(max_flow_value)), Set::splat(-max_flow_value));
}

template <class Set>
void affine(const float *outputs, const float *x, const int32_t *slot, int32_t count, int32_t rows,
            float *z, double *log_determinant) {
    float sums[tile_rows<Set>];
    for (int v = 0; v < vectors<Set>(rows); ++v) {
        auto sum = Set::splat(0);
        for (int j = 0; j < count; ++j) {
            const auto b = Set::load(outputs + at<Set>(2 * j, v));
            const auto s = Set::load(outputs + at<Set>(2 * j + 1, v));
            const auto a = s * damping<Set>(s);
            Set::store(z + at<Set>(slot[j], v),
                       scale_and_shift<Set>(Set::load(x + at<Set>(j, v)), a, b));
            sum = sum + a;
        }
        Set::store(sums + v * Set::lanes, sum);
    }
    for (int r = 0; r < rows; ++r) log_determinant[r] += sums[r];
}

template <class Set>
void affine_row(const float *outputs, const float *x, const int32_t *slot, int32_t count, float *z,
                double *log_determinant) {
    float shifts[affine_chunk];
    float scales[affine_chunk];
    float values[affine_chunk];
    const int padded = vectors<Set>(count) * Set::lanes;
    const auto gather = [&](int used, int end) {
        for (int j = 0; j < end; ++j) {
            shifts[j] = j < used ? outputs[2 * j] : 0;
            scales[j] = j < used ? outputs[2 * j + 1] : 0;
            values[j] = j < used ? x[j] : 0;
        }
    };
    if (Set::lanes > 1 && count == affine_chunk)
        gather(affine_chunk, affine_chunk); // with constant bounds, compilers use vectors
    else
        gather(count, padded);
    for (int j = 0; j < padded; j += Set::lanes) {
        const auto s = Set::load(scales + j);
        const auto a = s * damping<Set>(s);
        Set::store(scales + j, a);
        Set::store(values + j,
                   scale_and_shift<Set>(Set::load(values + j), a, Set::load(shifts + j)));
    }
    float sum = 0;
    for (int j = 0; j < count; ++j) {
        z[slot[j]] = values[j];
        sum += scales[j];
    }
    *log_determinant += sum;
}

// The loss holds -a once, and a acts on it through z = x exp(a) + b.
template <class Set>
void affine_backward(const float *outputs, const float *x, const int32_t *slot, int32_t count,
                     int32_t rows, const float *delta_z, float *delta_outputs, float *delta_x) {
    for (int j = 0; j < count; ++j)
        for (int v = 0; v < vectors<Set>(rows); ++v) {
            const auto s = Set::load(outputs + at<Set>(2 * j + 1, v));
            const auto damp = damping<Set>(s);
            const auto at_z = Set::load(delta_z + at<Set>(slot[j], v));
            const auto at_x = at_z * Set::exp(s * damp);
            const auto at_a = Set::fma(at_x, Set::load(x + at<Set>(j, v)), Set::splat(-1));
            Set::store(delta_x + at<Set>(j, v), at_x);
            Set::store(delta_outputs + at<Set>(2 * j, v), at_z);
            Set::store(delta_outputs + at<Set>(2 * j + 1, v), at_a * damp * damp);
        }
}

template <class Set>
void rows_to_tile(const float *const *sources, int32_t units, int32_t rows, float *tile) {
    if constexpr (Set::lanes == 1) {
        for (int r = 0; r < rows; ++r)
            for (int u = 0; u < units; ++u) tile[at<Set>(u, r)] = sources[r][u];
    } else {
        for (int r = 0; r < rows; r += Set::lanes)
            for (int u = 0; u < units; u += 4) {
                const float *in[Set::lanes];
                EVENLY_UNROLL
                for (int j = 0; j < Set::lanes; ++j) in[j] = sources[r + j] + u;
                Set::transpose4(in, tile + at<Set>(u, 0) + r, tile_rows<Set>);
            }
    }
}

template <class Set>
void tile_to_panels(const float *tile, int32_t units, int32_t rows, float *panels,
                    int64_t panel_stride) {
    constexpr int lanes = Set::lanes;
    for (int p = 0; p < vectors<Set>(units); ++p, panels += panel_stride, tile += at<Set>(lanes, 0))
        if constexpr (lanes == 1) {
            for (int r = 0; r < rows; ++r) panels[r] = tile[r];
        } else {
            for (int r = 0; r < rows; r += 4) {
                const float *in[lanes];
                EVENLY_UNROLL
                for (int u = 0; u < lanes; ++u) in[u] = tile + at<Set>(u, 0) + r;
                Set::transpose4(in, panels + r * lanes, lanes);
            }
        }
}

template <class Set>
void add_by_label(const float *panels, int64_t panel_stride, const int32_t *labels, int64_t each,
                  int32_t rows, int64_t width, float *table) {
    for (int64_t row = 0; row < rows; ++row)
        for (int64_t k = 0; k < each; ++k) {
            float *sums = table + labels[row * each + k] * width;
            const float *delta = panels + row * Set::lanes;
            for (int64_t unit = 0; unit < width; unit += Set::lanes, delta += panel_stride)
                Set::store(sums + unit, Set::load(sums + unit) + Set::load(delta));
        }
}

template <class Set>
void adam(const AdamStep &step, const float *gradient, int64_t count, float *mean, float *variance,
          float *parameters) {
    const auto scale = Set::splat(step.gradient_scale);
    const auto descent = Set::splat(-step.rate);
    const auto factor = Set::splat(step.variance_factor);
    for (int64_t i = 0; i < count; i += Set::lanes) {
        const auto g = Set::load(gradient + i) * scale;
        const auto old_m = Set::load(mean + i);
        const auto old_v = Set::load(variance + i);
        const auto m = Set::fma(g - old_m, Set::splat(1 - adam_beta1), old_m);
        const auto v = Set::fma(g * g - old_v, Set::splat(1 - adam_beta2), old_v);
        const auto move = m / (Set::sqrt(v * factor) + Set::splat(adam_epsilon));
        Set::store(mean + i, m);
        Set::store(variance + i, v);
        Set::store(parameters + i, Set::fma(move, descent, Set::load(parameters + i)));
    }
}

} // namespace evenly::kernel
