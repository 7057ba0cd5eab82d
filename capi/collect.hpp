// What the collector's two files of entry points share.
#pragma once

#include "boundary.hpp"
#include "collect/collector.hpp"

namespace evenly {

inline Bytes bytes_of(const void *bytes, size_t byte_count) {
    return memory_of(const_cast<void *>(bytes), byte_count);
}

// Gives the caller the collector that `make` builds, if it succeeds.
template <class Make>
[[nodiscard]] Status hand_over(evenly_collector **collector, Error *error, const Make &make) {
    EVENLY_REQUIRE(collector);
    Collector *made = nullptr;
    EVENLY_TRY(make(made));
    *collector = reinterpret_cast<evenly_collector *>(made);
    return EVENLY_OK;
}

} // namespace evenly
