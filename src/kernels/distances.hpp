// Squared distances between points, for choosing rows. kernels.hpp has the contracts.
#pragma once

#include "kernels/tiles.hpp"

namespace evenly::kernel {

// Points that are read side by side defeat the processor's own prefetching, so ask for those two
// tiles on. The address may lie past the end, so it is no pointer.
template <class Set, class Value>
[[gnu::always_inline]] inline void prefetch(const Value *first, int64_t values) {
    const uintptr_t address = reinterpret_cast<uintptr_t>(first) + values * sizeof(Value);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void *>(address));
}

// Calls `visit(point, v, squared)` with each point's squared distances to vector v of one register
// tile of a panel, in the order of the points.
template <class Set, class Visit>
[[gnu::always_inline]] inline void visit_distances(const float *panel, const PointRun &run,
                                                   Visit visit) {
    const auto some = [&](int64_t first, auto how_many) {
        constexpr int count = decltype(how_many)::value;
        const int64_t stride = count == 1 ? 0 : run.dimensions;
        RegisterTile<Set, Set::tile_vectors> tile;
        tile.each([&](int, int v, auto &sum) { sum = Set::load(panel + v * Set::lanes); });
        const float *column = panel;
        const float *x = run.coordinates + first * run.dimensions;
        _Pragma("GCC unroll 2") for (int64_t j = 0; j < run.dimensions; ++j) {
            prefetch<Set>(x, count * (2 * run.dimensions + j));
            tile.add(x + j, stride, column += panel_points, Set::lanes);
        }
        tile.each([&](int i, int v, auto &sum) {
            if (i < count)
                visit(run.points[first + i], v, sum + Set::splat(run.points[first + i].norm));
        });
    };
    int64_t first = 0;
    for (; first + Set::tile_outputs <= run.count; first += Set::tile_outputs)
        some(first, std::integral_constant<int, Set::tile_outputs>{});
    for (; first < run.count; ++first) some(first, std::integral_constant<int, 1>{});
}

template <class Set>
[[gnu::always_inline]] inline void add_cost(const Point &point, typename Set::Vec squared,
                                            float *sum) {
    const auto gap = Set::max(Set::min(squared, Set::splat(point.gap)), Set::splat(0));
    Set::store(sum, Set::fma(gap * gap, Set::splat(point.weight), Set::load(sum)));
}

template <class Set> void costs(const float *panel, const PointRun &run, float *out) {
    for (int lane = 0; lane < panel_points; lane += tile_rows<Set>)
        visit_distances<Set>(panel + lane, run, [&](const Point &point, int v, auto squared) {
            add_cost<Set>(point, squared, out + lane + v * Set::lanes);
        });
}

template <class Set> void nearest(const float *panel, const PointRun &run, float *least) {
    for (int lane = 0; lane < panel_points; lane += tile_rows<Set>)
        visit_distances<Set>(panel + lane, run, [&](const Point &, int v, auto squared) {
            float *so_far = least + lane + v * Set::lanes;
            Set::store(so_far, Set::min(squared, Set::load(so_far)));
        });
}

template <class Set, int Points>
[[gnu::always_inline]] inline void distances_tile(const float *from, const float *points,
                                                  int64_t dimensions, float *out) {
    typename Set::Vec sums[Points];
    for (auto &sum : sums) sum = Set::splat(0);
    const int64_t whole = dimensions - dimensions % Set::lanes;
    for (int64_t j = 0; j < whole; j += Set::lanes) {
        const auto own = Set::load(from + j);
        for (int k = 0; k < Points * Set::lanes; k += 16)
            prefetch<Set>(points, Points * (2 * dimensions + j) + k);
        EVENLY_UNROLL
        for (int i = 0; i < Points; ++i) {
            const auto difference = Set::load(points + i * dimensions + j) - own;
            sums[i] = Set::fma(difference, difference, sums[i]);
        }
    }
    float totals[Points];
    EVENLY_UNROLL
    for (int i = 0; i < Points; ++i) totals[i] = whole > 0 ? Set::sum(sums[i]) : 0;
    for (int64_t j = whole; j < dimensions; ++j) {
        EVENLY_UNROLL
        for (int i = 0; i < Points; ++i) {
            const float difference = points[i * dimensions + j] - from[j];
            totals[i] += difference * difference;
        }
    }
    EVENLY_UNROLL
    for (int i = 0; i < Points; ++i) out[i] = totals[i];
}

template <class Set> void distances(const float *from, const PointRun &run, float *out) {
    constexpr int together = 4; // to hide the latency of the sums
    const int64_t length = run.dimensions;
    int64_t i = 0;
    for (; i + together <= run.count; i += together)
        distances_tile<Set, together>(from, run.coordinates + i * length, length, out + i);
    for (; i < run.count; ++i)
        distances_tile<Set, 1>(from, run.coordinates + i * length, length, out + i);
}

} // namespace evenly::kernel
