// The forward products on 16-bit weights. kernels.hpp has their contracts.
#pragma once

#include "kernels/active.hpp"

namespace evenly::kernel {

template <class Set> constexpr int half_outputs = Set::lanes == 1 ? 1 : half_panel;

// The inputs for which the panel of halves that starts at output `first` holds weights.
template <class Set> int half_reach(const Stairs &stairs, int first) {
    const int end = first + half_outputs<Set>;
    return stairs.reach[(end < stairs.outputs ? end : stairs.outputs) - 1];
}

// As in forward_panels, each panel drops out where its stair ends. Returns the next one.
template <class Set, int Panels>
const Half *forward_half_panels(const Stairs &stairs, const Half *next, int first, Finish finish,
                                const float *in, ActiveInputs<Set> active, float *out) {
    constexpr int lanes = Set::lanes;
    constexpr int width = half_outputs<Set>;
    constexpr int across = width / lanes;
    const auto output = [first](int p, int v) { return first + p * width + v * lanes; };
    const Half *weights[Panels];
    typename Set::Vec sums[Panels][across];
    EVENLY_UNROLL
    for (int p = 0; p < Panels; ++p) {
        weights[p] = next;
        next += (1 + half_reach<Set>(stairs, output(p, 0))) * width;
        EVENLY_UNROLL
        for (int v = 0; v < across; ++v) {
            sums[p][v] = Set::load_halves(weights[p] + v * lanes);
            if (finish == Finish::add_then_relu && output(p, v) < stairs.outputs)
                sums[p][v] = sums[p][v] + Set::load(out + output(p, v));
        }
    }
    EVENLY_UNROLL
    for (int done = 0; done < Panels; ++done) {
        const int64_t reach = half_reach<Set>(stairs, output(done, 0));
        for (; active.input() < reach; active.advance()) {
            const int64_t k = active.input();
            const auto x = Set::splat(in[k]);
            EVENLY_UNROLL
            for (int p = done; p < Panels; ++p) {
                active.template prefetch<width>(weights[p]);
                const Half *line = weights[p] + (k + 1) * width;
                EVENLY_UNROLL
                for (int v = 0; v < across; ++v)
                    sums[p][v] = Set::fma(Set::load_halves(line + v * lanes), x, sums[p][v]);
            }
        }
        EVENLY_UNROLL
        for (int v = 0; v < across; ++v) {
            const auto sum = sums[done][v];
            if (output(done, v) < stairs.outputs)
                Set::store(out + output(done, v),
                           finish == Finish::linear ? sum : Set::max(sum, Set::splat(0)));
        }
    }
    return next;
}

template <class Set>
void forward_half_row(const Stairs &stairs, const Half *matrix, Finish finish, const float *in,
                      int32_t *list, float *out) {
    list_active<Set>(in, stairs.inputs, list);
    constexpr int width = half_outputs<Set>;
    constexpr int together = Set::lanes == 1 ? 2 : 8 * Set::lanes / width; // 8 vectors of sums
    for (int first = 0; first < stairs.outputs; first += together * width)
        with_count<together>((stairs.outputs - first + width - 1) / width, [&](auto count) {
            matrix = forward_half_panels<Set, decltype(count)::value>(stairs, matrix, first, finish,
                                                                      in, {list}, out);
        });
}

template <class Set> void widen_matrix(const Stairs &stairs, const Half *matrix, float *packed) {
    constexpr int lanes = Set::lanes;
    constexpr int width = half_outputs<Set>;
    for (int first = 0; first < stairs.outputs; first += width) {
        for (int o = first; o < first + width && o < stairs.outputs; o += lanes) {
            const Half *from = matrix + (o - first);
            float *to = packed + stairs.offset + stairs.panel_start[o / lanes];
            const int64_t reach = panel_reach<Set>(stairs, o / lanes);
            _Pragma("GCC unroll 4") for (int64_t k = 0; k <= reach; ++k)
                Set::store(to + k * lanes, Set::load_halves(from + k * width));
        }
        matrix += (1 + half_reach<Set>(stairs, first)) * width;
    }
}

// Only for one lane, where a panel is one output.
template <class Set>
void forward_half(const Stairs &stairs, const Half *matrix, int32_t first, int32_t last,
                  Finish finish, const float *in, int32_t rows, float *out) {
    with_count<Set::tile_vectors>(rows, [&](auto count) {
        for (int o = first; o < last; ++o, out += tile_rows<Set>) {
            const Half *weights = matrix + stairs.panel_start[o];
            const float bias = Set::load_halves(weights);
            RegisterTile<Set, decltype(count)::value> tile;
            tile.each([&](int, int v, float &sum) {
                sum = finish == Finish::add_then_relu ? bias + out[v] : bias;
            });
            for (int k = 0; k < stairs.reach[o]; ++k) {
                const float weight = Set::load_halves(++weights);
                tile.add(&weight, 1, in + at<Set>(k, 0), 1);
            }
            tile.each([&](int, int v, float &sum) {
                out[v] = finish == Finish::linear ? sum : Set::max(sum, 0);
            });
        }
    });
}

template <class Set> void widen(const Half *halves, int64_t count, bool adds, float *out) {
    int64_t i = 0;
    for (; i + Set::lanes <= count; i += Set::lanes) {
        const auto values = Set::load_halves(halves + i);
        Set::store(out + i, adds ? Set::load(out + i) + values : values);
    }
    for (; i < count; ++i) out[i] = adds ? out[i] + from_half(halves[i]) : from_half(halves[i]);
    for (; i % Set::lanes != 0; ++i) out[i] = 0;
}

template <class Set, class = void> constexpr bool loads_halves = false;
template <class Set>
constexpr bool loads_halves<Set, decltype(void(Set::load_halves(nullptr)))> = true;

template <class Set> constexpr HalfKernels half_table() {
    if constexpr (!loads_halves<Set>)
        return {};
    else if constexpr (Set::lanes == 1)
        return {forward_half_row<Set>, nullptr, forward_half<Set>, widen<Set>};
    else
        return {forward_half_row<Set>, widen_matrix<Set>, nullptr, widen<Set>};
}

} // namespace evenly::kernel
