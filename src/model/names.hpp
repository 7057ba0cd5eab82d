// The names of a model's columns or classes. The library stores them and reads no meaning into
// them.
#pragma once

#include "base/arena.hpp"

namespace evenly {

struct Names {
    Span<const int32_t> starts; // empty if there are no names
    Span<const char> text;      // each name ends in NUL

    // `names` may be null. `what` is "column" or "class".
    [[nodiscard]] static Status check(const char *const *names, int64_t count, const char *what,
                                      Error *error);
    // Copies checked names.
    static Names layout(Arena &arena, const char *const *names, int64_t count);

    // Copies names that each end in NUL.
    static Names layout(Arena &arena, Span<const char> text);

    bool valid(int64_t count) const;
    const char *operator[](int64_t i) const { return starts.empty() ? nullptr : &text[starts[i]]; }
};

} // namespace evenly
