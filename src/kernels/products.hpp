// The staircase products: forward, forward for one row, backward, and the weights' gradient.
// kernels.hpp has their contracts.
#pragma once

#include "kernels/tiles.hpp"

namespace evenly::kernel {

template <class Set, int Vectors, Finish finish>
[[gnu::noinline]] void forward_tile(const Stairs &stairs, const float *parameters, int first,
                                    int last, const float *in, float *out) {
    constexpr int lanes = Set::lanes;
    const float *matrix = parameters + stairs.offset;
    for (int o = first; o < last; o += Set::tile_outputs, out += at<Set>(Set::tile_outputs, 0)) {
        const float *weights = matrix + stairs.panel_start[o / lanes] + o % lanes;
        RegisterTile<Set, Vectors> tile;
        tile.each([&](int i, int v, auto &sum) {
            sum = Set::splat(weights[i]);
            if (finish == Finish::add_then_relu) sum = sum + Set::load(out + at<Set>(i, v));
        });
        const float *end = in + at<Set>(stairs.reach[o + Set::tile_outputs - 1], 0);
        _Pragma("GCC unroll 2") for (const float *x = in; x != end; x += tile_rows<Set>) {
            weights += lanes;
            tile.add(weights, 1, x, lanes);
        }
        tile.each([&](int i, int v, auto &sum) {
            Set::store(out + at<Set>(i, v),
                       finish == Finish::linear ? sum : Set::max(sum, Set::splat(0)));
        });
    }
}

template <class Set>
void forward(const Stairs &stairs, const float *parameters, int32_t first, int32_t last,
             Finish finish, const float *in, int32_t rows, float *out) {
    with_count<Set::tile_vectors>(vectors<Set>(rows), [&](auto count) {
        constexpr int used = decltype(count)::value;
        const auto run = finish == Finish::linear ? forward_tile<Set, used, Finish::linear>
                         : finish == Finish::relu ? forward_tile<Set, used, Finish::relu>
                                                  : forward_tile<Set, used, Finish::add_then_relu>;
        run(stairs, parameters, first, last, in, out);
    });
}

// One row puts the outputs across the lanes. Several panels advance together to hide the latency of
// their sums, and each drops out where its stair ends.
template <class Set, int Panels>
void forward_panels(const Stairs &stairs, const float *parameters, int first, Finish finish,
                    const float *in, float *out) {
    constexpr int lanes = Set::lanes;
    const float *weights[Panels];
    typename Set::Vec sums[Panels];
    EVENLY_UNROLL
    for (int p = 0; p < Panels; ++p) {
        weights[p] = parameters + stairs.offset + stairs.panel_start[first + p];
        sums[p] = Set::load(weights[p]);
        if (finish == Finish::add_then_relu) sums[p] = sums[p] + Set::load(out + p * lanes);
    }
    int64_t k = 0;
    EVENLY_UNROLL
    for (int done = 0; done < Panels; ++done) {
        for (const int64_t reach = panel_reach<Set>(stairs, first + done); k < reach; ++k) {
            const auto x = Set::splat(in[k]);
            EVENLY_UNROLL
            for (int p = done; p < Panels; ++p)
                sums[p] = Set::fma(Set::load(weights[p] + (k + 1) * lanes), x, sums[p]);
        }
        Set::store(out + done * lanes,
                   finish == Finish::linear ? sums[done] : Set::max(sums[done], Set::splat(0)));
    }
}

template <class Set>
void forward_row(const Stairs &stairs, const float *parameters, Finish finish, const float *in,
                 float *out) {
    constexpr int together = Set::lanes == 1 ? 2 : 8;
    const int panels = vectors<Set>(stairs.outputs);
    for (int first = 0; first < panels; first += together)
        with_count<together>(panels - first, [&](auto count) {
            forward_panels<Set, decltype(count)::value>(stairs, parameters, first, finish, in,
                                                        out + first * Set::lanes);
        });
}

// Input i is read by a suffix of the outputs, so the transposed product is a staircase too.
template <class Set, int Vectors>
[[gnu::noinline]] void backward_tile(const Stairs &stairs, const float *parameters,
                                     const float *delta_out, const float *activations,
                                     float *delta_in) {
    constexpr int lanes = Set::lanes;
    int first = 0;
    for (int input = 0; input < stairs.inputs; input += Set::tile_outputs) {
        while (first < stairs.outputs && stairs.reach[first] <= input) ++first;
        RegisterTile<Set, Vectors> tile;
        tile.clear();
        const float *block = parameters + stairs.offset + int64_t{input + 1} * lanes;
        const float *delta = delta_out + at<Set>(first, 0);
        for (int o = first; o < stairs.outputs;) {
            const float *weights = block + stairs.panel_start[o / lanes] + o % lanes;
            for (int line = 0; line < Set::tile_outputs * lanes; line += 16) // the next block's
                __builtin_prefetch(weights + Set::tile_outputs * lanes + line);
            const int panel_end = (o / lanes + 1) * lanes;
            const int end = panel_end < stairs.outputs ? panel_end : stairs.outputs;
            for (; o < end; ++o, delta += tile_rows<Set>) tile.add(weights++, lanes, delta, lanes);
        }
        tile.each([&](int i, int v, auto &sum) {
            const int64_t place = at<Set>(input + i, v);
            Set::store(delta_in + place, activations != nullptr
                                             ? Set::if_positive(Set::load(activations + place), sum)
                                             : sum + Set::load(delta_in + place));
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

// The gradient of `Panels` panels for one block of inputs. Outputs lie across the lanes, as they do
// in the packed matrix, so no sum crosses lanes.
template <class Set, int Panels>
[[gnu::noinline]] float gradient_tile(const Stairs &stairs, int first, int input, const float *in,
                                      int64_t tile_stride, const float *deltas,
                                      int64_t panel_stride, int rows, float *gradient) {
    constexpr int lanes = Set::lanes;
    RegisterTile<Set, Panels> tile;
    tile.clear();
    in += at<Set>(input, 0);
    deltas += first * panel_stride;
    for (int left = rows; left > 0; left -= tile_rows<Set>, in += tile_stride) {
        for (int line = 0; line < at<Set>(Set::tile_outputs, 0); line += 16) // the next block's
            __builtin_prefetch(in + at<Set>(Set::tile_outputs, 0) + line, 0, 2);
        const float *end = in + (left < tile_rows<Set> ? left : tile_rows<Set>);
        for (const float *x = in; x != end; ++x, deltas += lanes)
            tile.add(x, tile_rows<Set>, deltas, panel_stride);
    }
    auto squares = Set::splat(0);
    tile.each([&](int i, int p, auto &sum) {
        const auto reach = Set::load_counts(stairs.reach + (first + p) * lanes);
        sum = Set::if_positive(reach - Set::splat(static_cast<float>(input + i)), sum);
        Set::store(gradient + stairs.panel_start[first + p] + int64_t{input + i + 1} * lanes, sum);
        squares = Set::fma(sum, sum, squares);
    });
    return Set::sum(squares);
}

template <class Set, int Panels>
float bias_gradient(const Stairs &stairs, int first, const float *deltas, int64_t panel_stride,
                    int rows, float *gradient) {
    typename Set::Vec sums[Panels];
    for (auto &sum : sums) sum = Set::splat(0);
    for (int64_t row = 0; row < rows; ++row) {
        EVENLY_UNROLL
        for (int p = 0; p < Panels; ++p)
            sums[p] = sums[p] + Set::load(deltas + (first + p) * panel_stride + row * Set::lanes);
    }
    float squares = 0;
    for (int p = 0; p < Panels; ++p) {
        Set::store(gradient + stairs.panel_start[first + p], sums[p]);
        squares += Set::sum(sums[p] * sums[p]);
    }
    return squares;
}

template <class Set>
float gradient(const Stairs &stairs, int32_t group, const float *in, int64_t tile_stride,
               const float *deltas, int64_t panel_stride, int32_t rows, float *gradient) {
    int first = group * Set::tile_vectors;
    const int panels = vectors<Set>(stairs.outputs);
    const int last = first + Set::tile_vectors < panels ? first + Set::tile_vectors : panels;
    gradient += stairs.offset;
    float squares = 0;
    with_count<Set::tile_vectors>(last - first, [&](auto count) {
        squares += bias_gradient<Set, decltype(count)::value>(stairs, first, deltas, panel_stride,
                                                              rows, gradient);
    });
    for (int input = 0; input < panel_reach<Set>(stairs, last - 1); input += Set::tile_outputs) {
        while (panel_reach<Set>(stairs, first) <= input) ++first;
        with_count<Set::tile_vectors>(last - first, [&](auto count) {
            squares += gradient_tile<Set, decltype(count)::value>(
                stairs, first, input, in, tile_stride, deltas, panel_stride, rows, gradient);
        });
    }
    return squares;
}

} // namespace evenly::kernel
