// The staircase products that only training needs: backward, and the weights' gradient. kernels.hpp
// has their contracts.
#pragma once

#include "kernels/tiles.hpp"

namespace evenly::kernel {

// Asks for the cache lines of `Count` floats. Small devices run one lane, and have no cache.
template <class Set, int Count> [[gnu::always_inline]] inline void prefetch(const float *from) {
    if constexpr (Set::lanes > 1) {
        _Pragma("GCC unroll 24") for (int i = 0; i < Count; i += 16) __builtin_prefetch(from + i);
    }
}

// Input i is read by a suffix of the outputs, so the transposed product is a staircase too. A block
// of inputs has a short run of weights in each panel, at steps that no processor foresees, so the
// runs of a later block and of a later panel are asked for early.
template <class Set, int Vectors>
[[gnu::noinline]] void backward_tile(const Stairs &stairs, const float *parameters,
                                     const float *delta_out, const float *activations,
                                     float *delta_in) {
    constexpr int lanes = Set::lanes;
    constexpr int block_floats = Set::tile_outputs * lanes;
    int first = 0;
    for (int input = 0; input < stairs.inputs; input += Set::tile_outputs) {
        while (first < stairs.outputs && stairs.reach[first] <= input) ++first;
        if (activations != nullptr)
            prefetch<Set, at<Set>(Set::tile_outputs, 0)>(activations + at<Set>(input, 0));
        RegisterTile<Set, Vectors> tile;
        tile.clear();
        const float *block = parameters + stairs.offset + int64_t{input + 1} * lanes;
        const float *delta = delta_out + at<Set>(first, 0);
        const int32_t *panel_start = stairs.panel_start + first / lanes;
        for (int lane = first % lanes, left = stairs.outputs - first; left > 0; lane = 0) {
            const float *weights = block + *panel_start++;
            prefetch<Set, block_floats>(weights + 2 * block_floats);
            if (left > 2 * lanes) prefetch<Set, block_floats + lanes>(block + panel_start[1]);
            const int count = left < lanes - lane ? left : lanes - lane;
            left -= count;
            weights += lane;
            for (const float *end = weights + count; weights != end; delta += tile_rows<Set>)
                tile.add(weights++, lanes, delta, lanes);
        }
        float *out = delta_in + at<Set>(input, 0);
        if (activations != nullptr)
            tile.each([&](int i, int v, auto &sum) {
                const auto active = Set::load(activations + at<Set>(input + i, v));
                Set::store(out + at<Set>(i, v), Set::if_positive(active, sum));
            });
        else
            tile.each([&](int i, int v, auto &sum) {
                Set::store(out + at<Set>(i, v), sum + Set::load(out + at<Set>(i, v)));
            });
    }
}

template <class Set>
void backward(const Stairs &stairs, const float *parameters, const float *delta_out,
              const float *activations, int32_t rows, float *delta_in) {
    with_count<Set::tile_vectors>(vectors<Set>(rows), [&](auto count) {
        backward_tile<Set, decltype(count)::value>(stairs, parameters, delta_out, activations,
                                                   delta_in);
    });
}

// The gradient of `Panels` panels for the inputs [from, to). Outputs lie across the lanes, as they
// do in the packed matrix, so no sum crosses lanes. Unrolling the inner loop, here or above, makes
// GCC 12 shuffle and reload AVX2's registers, all of which the tile needs.
template <class Set, int Panels>
[[gnu::noinline]] float gradient_tiles(const Stairs &stairs, int first, int from, int to,
                                       const GradientRows &rows, float *gradient) {
    constexpr int lanes = Set::lanes;
    constexpr int block_floats = Set::tile_outputs * lanes;
    const int64_t panel_stride = rows.panel_stride;
    auto squares = Set::splat(0);
    for (int input = from; input < to; input += Set::tile_outputs) {
        float *blocks[Panels];
        EVENLY_UNROLL
        for (int p = 0; p < Panels; ++p) {
            blocks[p] = gradient + stairs.panel_start[first + p] + int64_t{input + 1} * lanes;
            prefetch<Set, block_floats>(blocks[p] + block_floats);
        }
        RegisterTile<Set, Panels> tile;
        if (rows.opens)
            tile.clear();
        else
            tile.each([&](int i, int p, auto &sum) { sum = Set::load(blocks[p] + i * lanes); });
        const float *in = rows.in + at<Set>(input, 0);
        const float *deltas = rows.deltas + first * panel_stride;
        for (int left = rows.count; left > 0; left -= tile_rows<Set>, in += rows.tile_stride) {
            const float *end = in + (left < tile_rows<Set> ? left : tile_rows<Set>);
            const float *next_block = in + at<Set>(Set::tile_outputs, 0);
            for (const float *x = in; x != end;
                 ++x, deltas += lanes, next_block += Set::tile_outputs) {
                prefetch<Set, 1>(next_block);
                tile.add(x, tile_rows<Set>, deltas, panel_stride);
            }
        }
        if (rows.closes)
            tile.each([&](int i, int p, auto &sum) {
                const auto reach = Set::load_counts(stairs.reach + (first + p) * lanes);
                sum = Set::if_positive(reach - Set::splat(static_cast<float>(input + i)), sum);
                squares = Set::fma(sum, sum, squares);
            });
        tile.each([&](int i, int p, auto &sum) { Set::store(blocks[p] + i * lanes, sum); });
    }
    return Set::sum(squares);
}

template <class Set, int Panels>
float bias_gradient(const Stairs &stairs, int first, const GradientRows &rows, float *gradient) {
    typename Set::Vec sums[Panels];
    EVENLY_UNROLL
    for (int p = 0; p < Panels; ++p)
        sums[p] = rows.opens ? Set::splat(0) : Set::load(gradient + stairs.panel_start[first + p]);
    for (int64_t row = 0; row < rows.count; ++row) {
        EVENLY_UNROLL
        for (int p = 0; p < Panels; ++p)
            sums[p] = sums[p] +
                      Set::load(rows.deltas + (first + p) * rows.panel_stride + row * Set::lanes);
    }
    float squares = 0;
    EVENLY_UNROLL
    for (int p = 0; p < Panels; ++p) {
        Set::store(gradient + stairs.panel_start[first + p], sums[p]);
        squares += Set::sum(sums[p] * sums[p]);
    }
    return squares;
}

template <class Set>
float gradient(const Stairs &stairs, int32_t group, const GradientRows &rows, float *gradient) {
    const int last = vectors<Set>(stairs.outputs) - group * Set::tile_vectors;
    int first = last > Set::tile_vectors ? last - Set::tile_vectors : 0;
    gradient += stairs.offset;
    float squares = 0;
    with_count<Set::tile_vectors>(last - first, [&](auto count) {
        squares += bias_gradient<Set, decltype(count)::value>(stairs, first, rows, gradient);
    });
    for (int from = 0; first < last; ++first) { // each panel drops out where its stair ends
        constexpr int step = Set::tile_outputs;
        const int to = (panel_reach<Set>(stairs, first) + step - 1) / step * step;
        with_count<Set::tile_vectors>(last - first, [&](auto count) {
            squares += gradient_tiles<Set, decltype(count)::value>(stairs, first, from, to, rows,
                                                                   gradient);
        });
        from = to;
    }
    return squares;
}

} // namespace evenly::kernel
