// Squared distances between points of 16-bit whole numbers. kernels.hpp has the contracts.
//
// `Set::Whole` multiplies two numbers in each lane at once, and sums them exactly:
//
//   Sums                          a 32-bit number in each lane
//   zero()  to_floats(sums)
//   load(int16_t *)               a pair for each lane, at any alignment
//   splat(int16_t *)              the first pair in every lane
//   add_products(sums, a, b)      sums + a.first * b.first + a.second * b.second
#pragma once

#include "kernels/distances.hpp"

namespace evenly::kernel {

// For `Points` points, and the lanes of one register tile.
template <class Set, int Points>
[[gnu::always_inline]] inline void whole_costs_tile(const WholePanel &panel, int lane,
                                                    const WholeRun &run, int64_t first,
                                                    float *out) {
    using Whole = typename Set::Whole;
    typename Whole::Sums sums[Points][Set::tile_vectors];
    const auto each = [&](auto body) __attribute__((always_inline)) {
        EVENLY_UNROLL
        for (int i = 0; i < Points; ++i) {
            EVENLY_UNROLL
            for (int v = 0; v < Set::tile_vectors; ++v) body(i, v, sums[i][v]);
        }
    };
    each([](int, int, auto &sum) { sum = Whole::zero(); });
    const int16_t *x = run.coordinates + first * run.dimensions, *column = panel.pairs + 2 * lane;
    for (int64_t j = 0; j < run.dimensions; j += 2, column += 2 * panel_points) {
        prefetch<Set>(x, Points * (2 * run.dimensions + j));
        each([&](int i, int v, auto &sum) {
            sum = Whole::add_products(sum, Whole::splat(x + i * run.dimensions + j),
                                      Whole::load(column + 2 * v * Set::lanes));
        });
    }
    each([&](int i, int v, auto &sum) {
        const Point &point = run.points[first + i];
        const int at = lane + v * Set::lanes;
        const auto factor = Set::splat(-2 * run.scales[first + i]) * Set::load(panel.scales + at);
        const auto norms = Set::splat(point.norm) + Set::load(panel.norms + at);
        add_cost<Set>(point, Set::fma(Whole::to_floats(sum), factor, norms), out + at);
    });
}

template <class Set> void whole_costs(const WholePanel &panel, const WholeRun &run, float *out) {
    // One point fewer than floats have, since a product needs a register before it is added.
    constexpr int together = Set::tile_outputs > 1 ? Set::tile_outputs - 1 : 1;
    for (int lane = 0; lane < panel_points; lane += tile_rows<Set>) {
        int64_t first = 0;
        for (; first + together <= run.count; first += together)
            whole_costs_tile<Set, together>(panel, lane, run, first, out);
        for (; first < run.count; ++first) whole_costs_tile<Set, 1>(panel, lane, run, first, out);
    }
}

template <class Set> float by_differences(const WholeRun &from, const WholeRun &run, int64_t i) {
    const int16_t *x = run.coordinates + i * run.dimensions;
    float sum = 0;
    for (int64_t j = 0; j < run.dimensions; ++j) {
        const float difference = run.scales[i] * static_cast<float>(x[j]) -
                                 from.scales[0] * static_cast<float>(from.coordinates[j]);
        sum += difference * difference;
    }
    return sum;
}

template <class Set, int Points>
[[gnu::always_inline]] inline void whole_distances_tile(const WholeRun &from, const WholeRun &run,
                                                        int64_t first, float *out) {
    using Whole = typename Set::Whole;
    constexpr int width = 2 * Set::lanes;
    constexpr float too_near = 1e-5F; // of the squared lengths, for a product to tell how near
    typename Whole::Sums sums[Points];
    for (auto &sum : sums) sum = Whole::zero();
    const int64_t length = run.dimensions, in_vectors = length - length % width;
    const int16_t *x = run.coordinates + first * length;
    for (int64_t j = 0; j < in_vectors; j += width) {
        const auto own = Whole::load(from.coordinates + j);
        for (int k = 0; k < Points * width; k += 32)
            prefetch<Set>(x, Points * (2 * length + j) + k);
        EVENLY_UNROLL
        for (int i = 0; i < Points; ++i)
            sums[i] = Whole::add_products(sums[i], own, Whole::load(x + i * length + j));
    }
    int32_t rests[Points] = {};
    for (int64_t j = in_vectors; j < length; ++j) {
        EVENLY_UNROLL
        for (int i = 0; i < Points; ++i) rests[i] += x[i * length + j] * from.coordinates[j];
    }
    EVENLY_UNROLL
    for (int i = 0; i < Points; ++i) {
        const float product = Set::sum(Whole::to_floats(sums[i])) + static_cast<float>(rests[i]);
        const float norms = from.points[0].norm + run.points[first + i].norm;
        const float square = norms - 2 * from.scales[0] * run.scales[first + i] * product;
        out[first + i] =
            square > too_near * norms ? square : by_differences<Set>(from, run, first + i);
    }
}

template <class Set> void whole_distances(const WholeRun &from, const WholeRun &run, float *out) {
    constexpr int together = 4;
    int64_t first = 0;
    for (; first + together <= run.count; first += together)
        whole_distances_tile<Set, together>(from, run, first, out);
    for (; first < run.count; ++first) whole_distances_tile<Set, 1>(from, run, first, out);
}

} // namespace evenly::kernel
