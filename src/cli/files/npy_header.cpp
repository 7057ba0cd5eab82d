// The header of a .npy file: a Python dictionary with a type, an order and a shape.
#include "files/npy.hpp"

#include "failure.hpp"
#include "text.hpp"

#include <evenly/evenly.h>

#include <algorithm>
#include <charconv>
#include <optional>

namespace evenly::cli {
namespace {

struct Header {
    std::optional<std::string_view> type;
    std::optional<bool> fortran_order;
    std::optional<std::vector<int64_t>> shape;
};

class HeaderParser {
  public:
    explicit HeaderParser(std::string_view text) : rest_(text) {}

    Header parse() {
        Header header;
        expect(accept("{"));
        while (!accept("}")) {
            const std::string_view key = string();
            expect(accept(":"));
            if (key == "descr") header.type = type();
            if (key == "fortran_order") header.fortran_order = boolean();
            if (key == "shape") header.shape = tuple();
            expect(accept(",") || starts_with(rest_, "}"));
        }
        return header;
    }

  private:
    static void expect(bool met) {
        if (!met) throw Failure("its header is damaged; save the array again");
    }

    bool accept(std::string_view token) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        if (!starts_with(rest_, token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    std::string_view string() {
        const bool single = accept("'");
        expect(single || accept("\""));
        const size_t end = rest_.find(single ? '\'' : '"');
        expect(end != std::string_view::npos);
        const std::string_view text = rest_.substr(0, end);
        rest_.remove_prefix(end + 1);
        return text;
    }

    std::string_view type() {
        if (accept("["))
            throw Failure("it is a structured array; save a plain one, or a CSV file with names");
        return string();
    }

    bool boolean() {
        if (accept("True")) return true;
        expect(accept("False"));
        return false;
    }

    std::vector<int64_t> tuple() {
        std::vector<int64_t> values;
        expect(accept("("));
        while (!accept(")")) {
            int64_t value = 0;
            const auto read = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
            expect(read.ec == std::errc() && value >= 0);
            rest_.remove_prefix(read.ptr - rest_.data());
            values.push_back(value);
            accept("L"); // Python 2 wrote long integers so
            expect(accept(",") || starts_with(rest_, ")"));
        }
        return values;
    }

    std::string_view rest_;
};

// Removes everything before the values from `bytes`, and returns the dictionary's text.
std::string_view take_header(std::string_view &bytes) {
    if (!starts_with(bytes, npy_magic))
        throw Failure("it does not start as a .npy file does; write it with numpy.save");
    const auto take = [&bytes](uint64_t count) {
        if (bytes.size() < count) throw Failure("it is cut short in its header; save it again");
        const std::string_view part = bytes.substr(0, count);
        bytes.remove_prefix(count);
        return part;
    };
    const std::string_view version = take(npy_magic.size() + 2).substr(npy_magic.size());
    if (version[0] < 1 || version[0] > 3 || version[1] != 0)
        throw Failure(concat("it has .npy version ", static_cast<uint8_t>(version[0]), ".",
                             static_cast<uint8_t>(version[1]), "; 1.0, 2.0 and 3.0 can be read"));
    const std::string_view length_bytes = take(version[0] == 1 ? 2 : 4);
    int64_t length = 0;
    for (size_t i = 0; i < length_bytes.size(); ++i)
        length |= int64_t{static_cast<uint8_t>(length_bytes[i])} << (8 * i);
    if (length > max_npy_header_bytes)
        throw Failure(
            concat("its header has ", length, " bytes; the limit is ", max_npy_header_bytes));
    return take(length);
}

void set_type(std::string_view type, NpyArray &array) {
    std::string_view code = type;
    array.swapped = starts_with(code, little_endian ? ">" : "<");
    if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
    if (starts_with(code, "O"))
        throw Failure("it holds pickled Python objects; save array.astype(float) or, for labels, "
                      "array.astype(str)");
    int32_t size = 0;
    const char *end = code.data() + code.size();
    if (code.size() >= 2 && std::from_chars(code.data() + 1, end, size).ptr == end)
        array.kind = code[0];
    const bool wide = size == 2 || size == 4 || size == 8;
    const bool known = (array.kind == 'f' && wide) || (array.kind == 'b' && size == 1) ||
                       ((array.kind == 'i' || array.kind == 'u') && (wide || size == 1)) ||
                       (array.holds_text() && size > 0);
    if (!known)
        throw Failure(concat("its type ", quote(type), " cannot be read; save it as float16, ",
                             "float32, float64, integers or booleans"));
    array.item_bytes = int64_t{size} * (array.kind == 'U' ? 4 : 1);
}

void set_shape(const std::vector<int64_t> &shape, bool fortran_order, NpyArray &array) {
    if (shape.empty() || shape.size() > 2)
        throw Failure(concat("it has ", counted(shape.size(), "dimension"), "; save one row for ",
                             "each observation, such as array.reshape(len(array), -1)"));
    array.rows = shape[0];
    array.columns = shape.size() == 2 ? shape[1] : 1;
    if (array.rows == 0) throw Failure("it is empty: it has no rows");
    if (array.columns == 0) throw Failure("it is empty: it has no columns");
    if (array.rows > EVENLY_MAX_ROWS)
        throw Failure(concat("it has ", array.rows, " rows; the limit is ", EVENLY_MAX_ROWS));
    if (array.columns > EVENLY_MAX_COLUMNS)
        throw Failure(concat("it has ", array.columns, " columns; the limit is ",
                             EVENLY_MAX_COLUMNS, ". If observations are columns, save array.T"));

    const int64_t items = array.rows * array.columns; // at most 2^56
    const auto present = static_cast<int64_t>(array.data.bytes.size());
    if (items > present / array.item_bytes)
        throw Failure(concat("it is cut short (truncated): it holds ", present / array.item_bytes,
                             " of ", items, " values; save it again"));
    if (items * array.item_bytes < present)
        throw Failure(concat("it has ", counted(present - items * array.item_bytes, "byte"),
                             " after its array; save one array to a file"));
    array.row_stride = array.item_bytes * (fortran_order ? 1 : array.columns);
    array.column_stride = array.item_bytes * (fortran_order ? array.rows : 1);
}

} // namespace

NpyArray parse_npy(const std::string &name, SharedBytes file) try {
    NpyArray array;
    const Header header = HeaderParser(take_header(file.bytes)).parse();
    if (!header.type || !header.fortran_order || !header.shape)
        throw Failure("its header lacks the type, the order or the shape; save the array again");
    array.data = std::move(file);
    set_type(*header.type, array);
    set_shape(*header.shape, *header.fortran_order, array);
    return array;
} catch (const Failure &failure) {
    throw Failure(concat(name, ": ", failure.what()));
}

std::string npy_header(char kind, const std::vector<int64_t> &shape) {
    std::string text = concat("{'descr': '", little_endian ? "<" : ">", std::string(1, kind),
                              "8', 'fortran_order': False, 'shape': (", shape[0],
                              shape.size() == 1 ? "," : concat(", ", shape[1]), "), }");
    // The values start at a multiple of 64 bytes, after ten for the magic, version and length.
    text.append(63 - (10 + text.size()) % 64, ' ').push_back('\n');
    return concat(npy_magic, std::string{1, 0, static_cast<char>(text.size()), 0}, text);
}

} // namespace evenly::cli
