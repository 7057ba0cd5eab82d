// An object whose constructor takes an arena, with memory of exactly the size that it asks for.
#pragma once

#include <vector>

#include "base/arena.hpp"

template <class T> struct Placed {
    std::vector<char> memory;
    T object;

    template <class... Arguments> explicit Placed(Arguments... arguments) {
        evenly::Arena counter;
        object = T(counter, arguments...);
        memory.resize(counter.needed());
        evenly::Arena arena(memory.data(), memory.size());
        object = T(arena, arguments...);
    }
};

template <class T> evenly::Span<T> span_of(std::vector<T> &values) {
    return {values.data(), static_cast<int64_t>(values.size())};
}
