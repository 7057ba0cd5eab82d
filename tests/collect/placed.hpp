// An object laid out in memory of exactly the size that it asks for.
#pragma once

#include <vector>

#include "base/arena.hpp"

template <class T> struct Placed {
    std::vector<uint8_t> memory;
    T object;

    template <class... Arguments> explicit Placed(Arguments... arguments) {
        evenly::Arena counter;
        T::layout(counter, arguments...);
        memory.resize(counter.needed());
        evenly::Arena arena(memory.data(), memory.size());
        object = T::layout(arena, arguments...);
    }
    T *operator->() { return &object; }
};
