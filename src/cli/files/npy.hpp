// NumPy's .npy format, versions 1 to 3.
#pragma once

#include "files/input.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace evenly::cli {

constexpr int64_t max_npy_header_bytes = 1 << 20;
constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr bool little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;

// An array of one or two dimensions, where it lies. One dimension makes one column.
struct NpyArray {
    SharedBytes data;
    char kind = 'f'; // NumPy's letter: f, i, u, b, or S and U for text
    int64_t item_bytes = 0;
    bool swapped = false; // in the other byte order than this machine's
    int64_t rows = 0;
    int64_t columns = 0;
    int64_t row_stride = 0;
    int64_t column_stride = 0;

    bool holds_text() const { return kind == 'S' || kind == 'U'; }
    double number(int64_t row, int64_t column) const; // not for text
    std::string text(int64_t row, int64_t column) const;
    // The same, but a float32 is spelled as one: 0.1, not 0.10000000149011612.
    std::string label(int64_t row, int64_t column) const;
};

// Checks every size against the bytes that are there.
NpyArray parse_npy(const std::string &name, SharedBytes file);

// The bytes before the values of a C-ordered array of 8-byte items in this machine's byte order.
std::string npy_header(char kind, const std::vector<int64_t> &shape);

} // namespace evenly::cli
