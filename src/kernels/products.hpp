// The forward staircase products, for a tile and for one row. kernels.hpp has their contracts.
#pragma once

#include "kernels/active.hpp"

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
                    const float *in, ActiveInputs<Set> active, float *out) {
    constexpr int lanes = Set::lanes;
    const float *weights[Panels];
    typename Set::Vec sums[Panels];
    EVENLY_UNROLL
    for (int p = 0; p < Panels; ++p) {
        weights[p] = parameters + stairs.offset + stairs.panel_start[first + p];
        sums[p] = Set::load(weights[p]);
        if (finish == Finish::add_then_relu) sums[p] = sums[p] + Set::load(out + p * lanes);
    }
    EVENLY_UNROLL
    for (int done = 0; done < Panels; ++done) {
        const int64_t reach = panel_reach<Set>(stairs, first + done);
        for (; active.input() < reach; active.advance()) {
            const int64_t k = active.input();
            const auto x = Set::splat(in[k]);
            EVENLY_UNROLL
            for (int p = done; p < Panels; ++p) {
                active.template prefetch<lanes>(weights[p]);
                sums[p] = Set::fma(Set::load(weights[p] + (k + 1) * lanes), x, sums[p]);
            }
        }
        Set::store(out + done * lanes,
                   finish == Finish::linear ? sums[done] : Set::max(sums[done], Set::splat(0)));
    }
}

template <class Set>
void forward_row(const Stairs &stairs, const float *parameters, Finish finish, const float *in,
                 int32_t *list, float *out) {
    list_active<Set>(in, stairs.inputs, list);
    constexpr int together = Set::lanes == 1 ? 2 : 8;
    const int panels = vectors<Set>(stairs.outputs);
    for (int first = 0; first < panels; first += together)
        with_count<together>(panels - first, [&](auto count) {
            forward_panels<Set, decltype(count)::value>(stairs, parameters, first, finish, in,
                                                        {list}, out + first * Set::lanes);
        });
}

} // namespace evenly::kernel
