// A number as programs write it. This is inline, for the loop over a table's cells.
#pragma once

#include <fast_float/fast_float.h>

#include <cstdint>
#include <cstring>
#include <string_view>

namespace evenly::cli {

// Gives the end of the number at `start`, or null. Beyond a double's range it is 0 or infinite.
// The sign is taken off and put back by arithmetic, since a branch on it is often mispredicted.
inline const char *parse_plain_start(const char *start, const char *end, char decimal,
                                     double &value) {
    if (start >= end) return nullptr;
    const uint64_t minus = *start == '-' ? 1 : 0;
    start += minus;
    if (start == end || *start == '-') return nullptr;
    double size = 0;
    const auto read = fast_float::from_chars_advanced(
        start, end, size, fast_float::parse_options(fast_float::chars_format::general, decimal));
    uint64_t bits = 0;
    std::memcpy(&bits, &size, sizeof bits);
    bits |= minus << 63;
    std::memcpy(&value, &bits, sizeof bits);
    return read.ec != std::errc::invalid_argument ? read.ptr : nullptr;
}

inline bool parse_plain(std::string_view text, char decimal, double &value) {
    const char *const end = text.data() + text.size();
    return !text.empty() && parse_plain_start(text.data(), end, decimal, value) == end;
}

} // namespace evenly::cli
