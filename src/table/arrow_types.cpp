// From the format strings of Arrow's schemas to the layouts of their values.
#include "base/scanner.hpp"
#include "table/arrow.hpp"

namespace evenly {
namespace {

using Layout = ArrowType::Layout;

struct KnownFormat {
    const char *format;
    ArrowType type;
};

constexpr KnownFormat known_formats[] = {
    {"n", {Layout::null}},
    {"b", {Layout::bits}},
    {"c", {Layout::whole, 1}},
    {"s", {Layout::whole, 2}},
    {"i", {Layout::whole, 4}},
    {"l", {Layout::whole, 8}},
    {"C", {Layout::natural, 1}},
    {"S", {Layout::natural, 2}},
    {"I", {Layout::natural, 4}},
    {"L", {Layout::natural, 8}},
    {"e", {Layout::real, 2}},
    {"f", {Layout::real, 4}},
    {"g", {Layout::real, 8}},
    {"u", {Layout::text, 4}},
    {"z", {Layout::text, 4}},
    {"U", {Layout::text, 8}},
    {"Z", {Layout::text, 8}},
    {"vu", {Layout::text_view, 16}},
    {"vz", {Layout::text_view, 16}},
    {"+l", {Layout::list, 4}},
    {"+L", {Layout::list, 8}},
    {"+s", {Layout::record}},
    {"tdD", {Layout::whole, 4, true, 1, 86400}},
    {"tdm", {Layout::whole, 8, true, 1000}},
};

// -1 unless it is a whole number of a few digits.
int64_t take_count(Scanner &in) {
    const Text digits = in.digits();
    const auto number = digits.size <= 9 ? parse_decimal(digits) : std::nullopt;
    return number ? static_cast<int64_t>(number->value) : -1;
}

// A timestamp ("tsu:zone"), a time of day ("ttu") or a duration ("tDu"), which counts as a number.
ArrowType parse_temporal(Text format) {
    const char *units = "smun";
    const char *unit = format.size >= 3 ? std::strchr(units, format[2]) : nullptr;
    if (unit == nullptr || std::strchr("stD", format[1]) == nullptr) return {};
    ArrowType type{Layout::whole, format[1] == 't' && unit - units < 2 ? 4 : 8, format[1] != 'D'};
    for (; unit > units; --unit) type.per_unit *= 1000;
    return type;
}

// After "d:": the precision, the scale, and perhaps the bits.
ArrowType parse_decimal_type(Scanner in) {
    if (take_count(in) < 0 || !in.take(',')) return {};
    const bool negative = in.take('-');
    const int64_t scale = take_count(in);
    const int64_t bits = in.take(',') ? take_count(in) : 128;
    if (scale < 0 || scale > 100 || (bits != 32 && bits != 64 && bits != 128 && bits != 256))
        return {};
    return {Layout::decimal, bits / 8, false, 1, 1, negative ? -scale : scale};
}

} // namespace

ArrowType ArrowType::parse(const char *format) {
    for (const KnownFormat &known : known_formats)
        if (std::strcmp(format, known.format) == 0) return known.type;
    Scanner in{text_of(format)};
    if (format[0] == 't') return parse_temporal(in.rest);
    if (in.take('d')) return in.take(':') ? parse_decimal_type(in) : ArrowType();
    const Layout layout = in.take('+') ? Layout::fixed_list : Layout::fixed_text;
    const int64_t size = in.take('w') && in.take(':') ? take_count(in) : -1;
    return size > 0 ? ArrowType{layout, size} : ArrowType();
}

Status ArrowColumn::parse(const ArrowSchema *schema, ArrowColumn &column, Error *error) {
    EVENLY_TRY(check_arrow_schema(schema, error));
    column.outer = column.values = ArrowType::parse(schema->format);
    column.has_dictionary = schema->dictionary != nullptr;
    const ArrowType &outer = column.outer;
    if (!outer.is_list() && !column.has_dictionary) {
        if (outer.layout == Layout::record) column.values = {};
        return EVENLY_OK;
    }
    const bool indexes = outer.layout == Layout::whole || outer.layout == Layout::natural;
    if (column.has_dictionary ? !indexes : schema->n_children != 1)
        return fail(error, EVENLY_BAD_DATA, "its schema has a list or a dictionary without values");
    const ArrowSchema *inner = column.has_dictionary ? schema->dictionary : schema->children[0];
    EVENLY_TRY(check_arrow_schema(inner, error));
    column.values = ArrowType::parse(inner->format);
    if (outer.layout == Layout::fixed_list) column.width = outer.size;
    const bool is_flat = inner->dictionary == nullptr && column.values.layout < Layout::list;
    if (!is_flat || (outer.is_list() && (!column.values.is_number() || column.values.is_time)))
        column.values = {};
    return EVENLY_OK;
}

} // namespace evenly
