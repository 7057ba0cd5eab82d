// The items of a .npy array, in any type and byte order.
#include "files/npy.hpp"

#include "text.hpp"

#include <evenly/evenly.hpp>

#include <cmath>
#include <cstring>

namespace evenly::cli {
namespace {

template <class To, class From> To bit_cast(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
}

std::string_view item(const NpyArray &array, int64_t row, int64_t column) {
    return array.data.bytes.substr(row * array.row_stride + column * array.column_stride,
                                   array.item_bytes);
}

uint64_t unsigned_value(std::string_view bytes, bool swapped) {
    const bool least_first = little_endian != swapped;
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size(); ++i)
        value = value << 8 | static_cast<uint8_t>(bytes[least_first ? bytes.size() - 1 - i : i]);
    return value;
}

int64_t signed_value(uint64_t bits, int64_t bytes) {
    const uint64_t sign = uint64_t{1} << (8 * bytes - 1);
    return bit_cast<int64_t>((bits ^ sign) - sign);
}

// IEEE 754 binary16: a sign, 5 bits of exponent with a bias of 15, and 10 bits of fraction.
double half_value(uint64_t bits) {
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const int fraction = static_cast<int>(bits & 1023);
    const double size = exponent == 31  ? (fraction == 0 ? HUGE_VAL : std::nan(""))
                        : exponent == 0 ? fraction * 0x1p-24
                                        : (1024 + fraction) * 0x1p-25 * (1 << exponent);
    return bits >> 15 != 0 ? -size : size;
}

void append_utf8(std::string &text, uint64_t code) {
    if (code > 0x10FFFF) code = 0xFFFD;
    const int extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>(extra == 0 ? code : (0xFF80U >> extra) | code >> (6 * extra));
    for (int i = extra - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 63));
}

} // namespace

double NpyArray::number(int64_t row, int64_t column) const {
    const uint64_t bits = unsigned_value(item(*this, row, column), swapped);
    if (kind == 'b') return bits != 0 ? 1 : 0;
    if (kind == 'u') return static_cast<double>(bits);
    if (kind == 'i') return static_cast<double>(signed_value(bits, item_bytes));
    if (item_bytes == 2) return half_value(bits);
    return item_bytes == 4 ? bit_cast<float>(static_cast<uint32_t>(bits)) : bit_cast<double>(bits);
}

std::string NpyArray::text(int64_t row, int64_t column) const {
    const std::string_view bytes = item(*this, row, column);
    if (kind == 'u') return concat(unsigned_value(bytes, swapped));
    if (kind == 'i') return concat(signed_value(unsigned_value(bytes, swapped), item_bytes));
    if (!holds_text()) return exact(number(row, column));

    std::string text(kind == 'S' ? bytes : "");
    for (size_t i = 0; kind == 'U' && i < bytes.size(); i += 4)
        append_utf8(text, unsigned_value(bytes.substr(i, 4), swapped));
    text.erase(text.find_last_not_of('\0') + 1); // the padding
    return text;
}

std::string NpyArray::label(int64_t row, int64_t column) const {
    if (kind != 'f' || item_bytes > 4 || !std::isfinite(number(row, column)))
        return text(row, column);
    const auto value = static_cast<float>(number(row, column));
    const evenly_labels one = {sizeof one, EVENLY_VALUES_FLOAT32, &value, 1, nullptr, 0};
    char name[32];
    detail::call(evenly_label_name, &one, 0, name, sizeof name);
    return name;
}

} // namespace evenly::cli
