// Lays objects out in the caller's bytes. A layout function runs twice: on a counting arena, which
// hands out null spans and only adds up, and then on a placing one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

#include "base/span.hpp"
#include "base/status.hpp"

namespace evenly {

class Arena {
  public:
    static constexpr int64_t alignment = 64; // a cache line, and the widest vector

    Arena() = default; // counts
    Arena(void *memory, size_t size);

    bool placing() const { return base_ != nullptr; }

    // The values are left as they were found.
    template <class T> Span<T> take(int64_t count, int64_t align = alignof(T)) {
        static_assert(std::is_trivially_destructible_v<T>);
        return {static_cast<T *>(reserve(times(count, sizeof(T)), align)), count};
    }
    template <class T> Span<T> take_aligned(int64_t count) { return take<T>(count, alignment); }

    // A copy of `value` in the arena; null when counting.
    template <class T> T *put(const T &value) {
        T *place = take<T>(1).data;
        return placing() ? new (place) T(value) : nullptr;
    }

    // What a buffer of any alignment needs to hold all that was taken.
    [[nodiscard]] Status needed(size_t &size, Error *error) const;
    // The same, as a count for another arena to take; INT64_MAX after an overflow.
    int64_t needed() const { return used_ == INT64_MAX ? used_ : used_ + alignment - 1; }

  private:
    void *reserve(int64_t bytes, int64_t align);

    uint8_t *base_ = nullptr;
    int64_t used_ = 0;
    int64_t capacity_ = 0;
};

// Fails if a count of bytes is past the address space.
[[nodiscard]] Status to_size(int64_t bytes, size_t &size, Error *error);

// The bytes that `layout(arena)` needs.
template <class Layout> [[nodiscard]] Status measure(Layout &&layout, size_t &size, Error *error) {
    Arena counter;
    layout(counter);
    return counter.needed(size, error);
}

// Runs `layout(arena)` on `memory` if it is large enough. `what` names the buffer in a message.
template <class Layout>
[[nodiscard]] Status place(Layout &&layout, void *memory, size_t size, const char *what,
                           Error *error) {
    size_t needed = 0;
    EVENLY_TRY(measure(layout, needed, error));
    EVENLY_TRY(check_buffer(memory, size, needed, what, error));
    Arena arena(memory, needed);
    layout(arena);
    return EVENLY_OK;
}

} // namespace evenly
