// Reading the values of checked Arrow arrays.
#include "table/arrow.hpp"

namespace evenly {
namespace {

using Layout = ArrowType::Layout;
using Type = TableCell::Type;

template <class T> T load(const void *buffer, int64_t index) {
    T value;
    std::memcpy(&value, static_cast<const char *>(buffer) + index * int64_t{sizeof value},
                sizeof value);
    return value;
}

bool bit(const void *buffer, int64_t index) {
    return (load<uint8_t>(buffer, index / 8) >> (index % 8) & 1) != 0;
}

bool is_null(const ArrowArray &array, int64_t index) {
    return array.null_count != 0 && array.buffers[0] != nullptr && !bit(array.buffers[0], index);
}

// A 64-bit natural number past the signed ones wraps round.
int64_t integer(const ArrowType &type, const void *buffer, int64_t index) {
    const bool natural = type.layout == Layout::natural;
    if (type.size == 8) return load<int64_t>(buffer, index);
    const int64_t bits = type.size == 1   ? load<uint8_t>(buffer, index)
                         : type.size == 2 ? load<uint16_t>(buffer, index)
                                          : int64_t{load<uint32_t>(buffer, index)};
    const int64_t sign = natural ? 0 : int64_t{1} << (8 * type.size - 1);
    return (bits ^ sign) - sign;
}

double from_half(uint16_t bits) {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const double size = exponent == 31  ? (fraction == 0 ? HUGE_VAL : NAN)
                        : exponent == 0 ? std::ldexp(fraction, -24)
                                        : std::ldexp(fraction + 1024, exponent - 25);
    return bits >> 15 != 0 ? -size : size;
}

// Two's complement, with the least word first. Zeros at its end are taken off exactly, so that it
// rounds as its text does.
double from_decimal(const ArrowType &type, const void *buffer, int64_t index) {
    const int64_t count = type.size / 4;
    const bool negative = load<int32_t>(buffer, (index + 1) * count - 1) < 0;
    std::array<uint32_t, 8> words{}, tenth{};
    uint64_t carry = negative ? 1 : 0;
    for (int64_t i = 0; i < count; ++i, carry >>= 32) {
        const auto word = load<uint32_t>(buffer, index * count + i);
        words[i] = static_cast<uint32_t>(carry += negative ? ~word : word);
    }
    int64_t scale = type.scale;
    for (; scale > 0; --scale, words = tenth) {
        uint64_t rest = 0;
        for (int64_t i = count - 1; i >= 0; --i, rest %= 10)
            tenth[i] = static_cast<uint32_t>((rest = rest << 32 | words[i]) / 10);
        if (rest != 0) break;
    }
    double value = 0, power = 1;
    for (int64_t i = count - 1; i >= 0; --i) value = value * 0x1p32 + words[i];
    for (int64_t i = 0; i < std::max(scale, -scale); ++i) power *= 10;
    value = scale > 0 ? value / power : value * power;
    return negative ? -value : value;
}

TableCell from_integer(const ArrowType &type, int64_t value) {
    const int64_t largest = type.size == 4 ? INT32_MAX : INT64_MAX; // stands for an endless time
    if (type.is_time && (value == largest || value == -largest))
        return TableCell::of(value > 0 ? HUGE_VAL : -HUGE_VAL, Type::time);
    if (type.is_time || type.per_unit > 1) {
        const int64_t whole = value / type.per_unit;
        const double part =
            static_cast<double>(value % type.per_unit) / static_cast<double>(type.per_unit);
        return TableCell::of(static_cast<double>(whole) * type.factor + part,
                             type.is_time ? Type::time : Type::number);
    }
    if (value >= 0 || type.layout != Layout::natural) return TableCell::of(value);
    return {Type::integer, static_cast<double>(static_cast<uint64_t>(value)), value, {}};
}

TableCell text_at(const void *buffer, int64_t first, int64_t size, int64_t end) {
    if (first < 0 || size < 0 || first > end - size || (buffer == nullptr && size > 0))
        return TableCell::of(Type::damaged);
    return TableCell::of(size == 0 ? Text("", 0)
                                   : Text(static_cast<const char *>(buffer) + first, size));
}

TableCell from_text(const ArrowType &type, const ArrowArray &array, int64_t index) {
    const auto offset = [&](int64_t i) { return integer(type, array.buffers[1], i); };
    const int64_t first = offset(index), end = offset(index + 1);
    if (first < 0 || end < first) return TableCell::of(Type::damaged);
    return text_at(array.buffers[2], first, end - first, offset(array.offset + array.length));
}

// A view is its length and then up to 12 bytes; or its length, 4 bytes, a buffer and an offset. The
// last buffer holds the sizes of those that have text.
TableCell from_view(const ArrowArray &array, int64_t index) {
    const auto field = [&](int64_t i) { return load<int32_t>(array.buffers[1], 4 * index + i); };
    if (field(0) <= 12) return text_at(array.buffers[1], 16 * index + 4, field(0), 16 * index + 16);
    const void *sizes = array.buffers[array.n_buffers - 1];
    if (field(2) < 0 || field(2) >= array.n_buffers - 3 || sizes == nullptr)
        return TableCell::of(Type::damaged);
    const int64_t end = load<int64_t>(sizes, field(2));
    return text_at(array.buffers[2 + int64_t{field(2)}], field(3), field(0),
                   std::max<int64_t>(end, 0));
}

} // namespace

ArrowPlace ArrowColumn::outer_place(const ArrowArray &chunk, int64_t row) const {
    if (!readable() || values.layout == Layout::null) return {};
    ArrowPlace place{&chunk, chunk.offset + row};
    if (child >= 0 && !is_null(chunk, place.index))
        place = {chunk.children[child], place.index + chunk.children[child]->offset};
    return is_null(*place.array, place.index) ? ArrowPlace() : place;
}

int64_t ArrowColumn::first_length(const ArrowArray &chunk) const {
    for (int64_t row = 0; row < chunk.length; ++row) {
        const ArrowPlace list = outer_place(chunk, row);
        if (list.array == nullptr) continue;
        const int64_t first = integer(outer, list.array->buffers[1], list.index);
        const int64_t end = integer(outer, list.array->buffers[1], list.index + 1);
        if (first >= 0 && end > first) return end - first;
    }
    return 0;
}

ArrowPlace ArrowColumn::locate(const ArrowArray &chunk, int64_t row) const {
    const ArrowPlace place = outer_place(chunk, row);
    if (place.array == nullptr || (!has_dictionary && !outer.is_list())) return place;
    const ArrowArray &own = *place.array;
    const ArrowArray &inner = has_dictionary ? *own.dictionary : *own.children[0];
    const int64_t first = outer.layout == Layout::fixed_list
                              ? place.index * width
                              : integer(outer, own.buffers[1], place.index);
    if (first < 0 || first > inner.length) return {nullptr, 0, Type::damaged};
    const int64_t end = outer.layout == Layout::list
                            ? integer(outer, own.buffers[1], place.index + 1)
                            : first + width;
    if (end < first || end > inner.length) return {nullptr, 0, Type::damaged};
    if (end - first != width) return {nullptr, 0, Type::ragged};
    return {&inner, inner.offset + first};
}

TableCell ArrowColumn::cell(const ArrowPlace &place, int64_t element) const {
    if (place.array == nullptr) return TableCell::of(place.otherwise);
    const ArrowArray &array = *place.array;
    const int64_t index = place.index + element;
    if (is_null(array, index)) return {};
    const void *buffer = array.buffers[1];
    switch (values.layout) {
    case Layout::real:
        return TableCell::of(values.size == 8   ? load<double>(buffer, index)
                             : values.size == 4 ? load<float>(buffer, index)
                                                : from_half(load<uint16_t>(buffer, index)));
    case Layout::bits:
        return TableCell::of(bit(buffer, index) ? 1.0 : 0.0);
    case Layout::decimal:
        return TableCell::of(from_decimal(values, buffer, index));
    case Layout::text:
        return from_text(values, array, index);
    case Layout::text_view:
        return from_view(array, index);
    case Layout::fixed_text:
        return text_at(buffer, times(index, values.size), values.size, INT64_MAX - 1);
    default:
        return from_integer(values, integer(values, buffer, index));
    }
}

} // namespace evenly
