#include "base/arena.hpp"

#ifdef EVENLY_POISON_GAPS
#include <sanitizer/asan_interface.h>
#endif

namespace evenly {
namespace {

// With -Dpoison_gaps, AddressSanitizer sees an overrun from one piece of an arena into the next.
#ifdef EVENLY_POISON_GAPS
constexpr int64_t gap = 16;
void poison(const void *start, size_t size) { ASAN_POISON_MEMORY_REGION(start, size); }
void unpoison(const void *start, size_t size) { ASAN_UNPOISON_MEMORY_REGION(start, size); }
#else
constexpr int64_t gap = 0;
void poison(const void * /*start*/, size_t /*size*/) {}
void unpoison(const void * /*start*/, size_t /*size*/) {}
#endif

constexpr int64_t largest = int64_t{1} << 60; // sums below it cannot overflow

} // namespace

Arena::Arena(void *memory, size_t size) {
    unpoison(memory, size);
    base_ = static_cast<uint8_t *>(memory) + (0 - reinterpret_cast<uintptr_t>(memory)) % alignment;
    capacity_ = static_cast<uint8_t *>(memory) + size - base_;
}

void *Arena::reserve(int64_t bytes, int64_t align) {
    if (bytes < 0 || bytes > largest || used_ > largest) {
        used_ = INT64_MAX;
        return nullptr;
    }
    const int64_t previous_end = used_;
    const int64_t start = round_up(used_ + gap, align);
    used_ = start + bytes;
    if (!placing()) return nullptr;
    if (used_ > capacity_) __builtin_trap(); // a layout outgrew its own count
    poison(base_ + previous_end, start - previous_end);
    unpoison(base_ + start, bytes);
    return base_ + start;
}

Status Arena::needed(size_t &size, Error *error) const { return to_size(needed(), size, error); }

Status to_size(int64_t bytes, size_t &size, Error *error) {
    if (bytes > largest || static_cast<uint64_t>(bytes) > static_cast<uint64_t>(PTRDIFF_MAX))
        return fail(error, EVENLY_TOO_LARGE,
                    "this needs more memory than the address space holds; use smaller sizes");
    size = static_cast<size_t>(bytes);
    return EVENLY_OK;
}

} // namespace evenly
