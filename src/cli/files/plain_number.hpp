// A number as programs write it. This is inline, for the loop over a table's cells.
#pragma once

#include <fast_float/fast_float.h>

#include <cstdint>
#include <cstring>
#include <string_view>

namespace evenly::cli {

// With a decimal point. One beyond a double's range is 0 or infinite.
// The sign is taken off and put back by arithmetic, since a branch on it is often mispredicted.
inline bool parse_plain(std::string_view text, double &value) {
    if (text.empty()) return false;
    const uint64_t minus = text[0] == '-' ? 1 : 0;
    const char *const start = text.data() + minus, *const end = text.data() + text.size();
    if (start == end || *start == '-') return false;
    double size = 0;
    const auto read = fast_float::from_chars(start, end, size);
    uint64_t bits = 0;
    std::memcpy(&bits, &size, sizeof bits);
    bits |= minus << 63;
    std::memcpy(&value, &bits, sizeof bits);
    return read.ptr == end && read.ec != std::errc::invalid_argument;
}

} // namespace evenly::cli
