// One row's active inputs: those that are not zero. A ReLU zeroes about half of a row's units, and
// one row's products wait on their weights, so they pass over the weights of those. No sum changes.
#pragma once

#include "kernels/tiles.hpp"

namespace evenly::kernel {

template <class Set, class = void> constexpr bool lists_nonzero = false;
template <class Set>
constexpr bool lists_nonzero<Set, decltype(void(Set::list_nonzero(nullptr, 0, nullptr)))> = true;

// Lists the active inputs in order, and ends the list with `count`, repeated. With one lane, that
// of small devices, there is no list and all inputs are taken.
template <class Set> void list_active(const float *in, int32_t count, int32_t *list) {
    if constexpr (Set::lanes > 1) {
        int32_t k = 0;
        if constexpr (lists_nonzero<Set>)
            for (; k + Set::lanes <= count; k += Set::lanes)
                list += Set::list_nonzero(in + k, k, list);
        for (; k < count; ++k) {
            *list = k;
            list += __builtin_bit_cast(uint32_t, in[k]) != 0;
        }
        for (int i = 0; i <= active_lookahead; ++i) list[i] = count;
    }
}

// A walk along such a list.
template <class Set> struct ActiveInputs {
    const int32_t *list;
    int64_t place = 0;

    int64_t input() const { return Set::lanes > 1 ? list[place] : place; }
    void advance() { ++place; }

    // No processor foresees the next inputs, so this asks for a later one's weights. Each input has
    // `Width` of them, after as many biases. It only pays where they fill a cache line.
    template <int Width, class Weight> void prefetch([[maybe_unused]] const Weight *panel) const {
        if constexpr (Width * sizeof(Weight) >= 64)
            __builtin_prefetch(panel + (int64_t{list[place + active_lookahead]} + 1) * Width);
    }
};

} // namespace evenly::kernel
