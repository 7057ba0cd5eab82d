// What all kernel templates share. Their parameter `Set` describes an instruction set:
//
//   Vec                                  `lanes` floats, with + - * /
//   lanes, tile_outputs, tile_vectors    a register tile is tile_outputs x tile_vectors of them
//   load store splat sum                 at any alignment
//   fma min max abs sqrt exp             lane by lane
//   if_positive(test, value)             value where test > 0, otherwise 0
//   load_counts(int32_t *)               as floats
//   load_halves(Half *)                  the same, for finite ones; a set may lack it
//   list_nonzero(in, first, list)        lists first + i for each in[i] != 0, and returns how many;
//                                        it may write all `lanes` entries; a set may lack it
//   transpose4(in[lanes], out, stride)   out[i * stride + j] = in[j][i], i < 4; not with one lane
//   Whole                                see whole_distances.hpp
//
// Each `Set` is private to its source file, and so are its instances. Nothing here may call an
// inline function that another file could share: the linker might keep the copy with wider
// instructions.
#pragma once

#include <cstdint>
#include <type_traits>

#include "kernels/kernels.hpp"

#define EVENLY_UNROLL _Pragma("GCC unroll 16")

namespace evenly::kernel {

template <class Set> constexpr int tile_rows = Set::lanes *Set::tile_vectors;

// Calls `body` with `count`, from 1 to `Most`, as a compile-time constant.
template <int Most, class Body>
[[gnu::always_inline]] inline void with_count(int count, Body body) {
    if constexpr (Most > 1) {
        if (count < Most) return with_count<Most - 1>(count, body);
    }
    body(std::integral_constant<int, Most>{});
}

// The vectors that hold `count` floats.
template <class Set> constexpr int vectors(int count) {
    return (count + Set::lanes - 1) / Set::lanes;
}

// The inputs for which a panel holds weights, before rounding up.
template <class Set> int panel_reach(const Stairs &stairs, int panel) {
    return stairs.reach[(panel + 1) * Set::lanes - 1];
}

// A block of sums that stays in registers. Its one step is the inner loop of all three products.
template <class Set, int Vectors> struct RegisterTile {
    typename Set::Vec sums[Set::tile_outputs][Vectors];

    [[gnu::always_inline]] void clear() {
        each([](int, int, auto &sum) { sum = Set::splat(0); });
    }

    // sums[i][v] += scalars[i * scalar_stride] * (the vector at vectors + v * vector_stride)
    [[gnu::always_inline]] void add(const float *scalars, int64_t scalar_stride,
                                    const float *vectors, int64_t vector_stride) {
        typename Set::Vec loaded[Vectors];
        EVENLY_UNROLL
        for (int v = 0; v < Vectors; ++v) loaded[v] = Set::load(vectors + v * vector_stride);
        EVENLY_UNROLL
        for (int i = 0; i < Set::tile_outputs; ++i) {
            const auto scalar = Set::splat(scalars[i * scalar_stride]);
            EVENLY_UNROLL
            for (int v = 0; v < Vectors; ++v) sums[i][v] = Set::fma(scalar, loaded[v], sums[i][v]);
        }
    }

    template <class Body> [[gnu::always_inline]] void each(Body body) {
        EVENLY_UNROLL
        for (int i = 0; i < Set::tile_outputs; ++i) {
            EVENLY_UNROLL
            for (int v = 0; v < Vectors; ++v) body(i, v, sums[i][v]);
        }
    }
};

// Where vector v of a unit lies in a tile.
template <class Set> constexpr int64_t at(int64_t unit, int64_t v) {
    return unit * tile_rows<Set> + v * Set::lanes;
}

} // namespace evenly::kernel
