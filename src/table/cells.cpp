#include "table/cells.hpp"

#include <cfloat>

#include "base/random.hpp"
#include "naming/text.hpp"

namespace evenly {
namespace {

using Type = CellMeaning::Type;

constexpr int64_t longest_exact_number = 15; // in characters

template <class Visit> bool any_marker(Span<const char> markers, Visit visit) {
    for (const char *marker = markers.begin(); marker != markers.end();) {
        const Text text = text_of(marker);
        if (visit(trimmed(text))) return true;
        marker = text.end() + 1;
    }
    return false;
}

bool spells_infinity(Text text) {
    if (!text.empty() && (text[0] == '-' || text[0] == '+')) text = text.slice(1, text.size - 1);
    return is_word(text, "inf") || is_word(text, "infinity");
}

} // namespace

double text_key(Text text) {
    uint64_t hash = mix(static_cast<uint64_t>(text.size));
    for (int64_t first = 0; first < text.size; first += 8) {
        uint64_t word = 0;
        for (int64_t i = std::min(first + 8, text.size); i-- > first;)
            word = word << 8 | static_cast<uint8_t>(text[i]);
        hash = mix(hash ^ word) + 1;
    }
    return (1 + static_cast<double>(hash >> 12) * 0x1p-52) * 0x1p600;
}

Text TableCell::spelling(bool single, NumberText &spelled) const {
    if (type == Type::text) return text;
    if (std::isinf(number)) return text_of(number > 0 ? "inf" : "-inf");
    spelled = type == Type::time      ? spell_time(number)
              : type == Type::integer ? spell_number(integer)
              : type == Type::number  ? spell_number(number, single)
                                      : NumberText{};
    return text_of(spelled.data());
}

CellReader::CellReader(Span<const char> markers, Span<double> numbers) : markers_(markers) {
    int64_t count = 0;
    any_marker(markers, [&](Text marker) {
        if (const auto number = parse_decimal(marker)) numbers[count++] = number->value;
        return false;
    });
    numbers_ = numbers.first(count);
}

// A float32 column holds -999.9 only as nearly as it can.
bool CellReader::matches_marker(double number) const {
    return std::any_of(numbers_.begin(), numbers_.end(), [&](double marker) {
        return number == marker ||
               (std::fabs(marker) <= FLT_MAX && number == static_cast<float>(marker));
    });
}

// The spellings that data frames take for no value in any column.
bool CellReader::is_gap(Text text) const {
    const auto is_it = [&](Text marker) { return same_text(text, marker); };
    const auto usual = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"};
    return (text.size <= 4 &&
            std::any_of(usual.begin(), usual.end(),
                        [&](const char *marker) { return is_it(text_of(marker)); })) ||
           any_marker(markers_, is_it);
}

CellMeaning CellReader::meaning(const TableCell &cell) const {
    const auto number = [&](double value) {
        return CellMeaning{is_marker(value) ? Type::gap : Type::number, value, {}};
    };
    if (cell.type == TableCell::Type::number || cell.type == TableCell::Type::integer)
        return number(cell.number);
    if (cell.type == TableCell::Type::time) return {Type::time, 0, {cell.number, cell.number}};
    const Text text = trimmed(cell.text);
    if (cell.type != TableCell::Type::text || is_gap(text)) return {};
    if (const auto decimal = number_named(text)) return number(decimal->value);
    if (const auto time = parse_time(text)) return {Type::time, 0, *time};
    if (spells_infinity(text)) return number(HUGE_VAL);
    const bool spaced = std::find(text.begin(), text.end(), ' ') != text.end();
    return {marks_missing(text, true) ? Type::mark : Type::word, 0, {}, spaced};
}

// A level has one key whether it comes as text or as a number. Text such as "007" may be a code, so
// it stays apart from 7.
double CellReader::key(const TableCell &cell) const {
    if (cell.type == TableCell::Type::number) return is_marker(cell.number) ? NAN : cell.number;
    if (cell.type == TableCell::Type::time) return cell.number;
    NumberText spelled;
    const Text text = trimmed(cell.spelling(false, spelled));
    if (is_gap(text)) return NAN;
    if (const auto decimal = number_named(text)) {
        if (is_marker(decimal->value)) return NAN;
        const bool whole = decimal->value == std::floor(decimal->value);
        const int64_t digits = text.size - (text[0] == '-' ? 1 : 0);
        if (decimal->ordinary && (digits <= longest_exact_number || !whole)) return decimal->value;
    }
    const auto time = parse_time(text);
    const bool one_reading = time && time->day_first == time->month_first;
    return one_reading && text.size > 4 && text[4] == '-' ? time->day_first : text_key(text);
}

double CellReader::convert(const TableCell &cell, int32_t kind, DateOrder order) const {
    return kind == EVENLY_KIND_CATEGORY ? key(cell) : meaning(cell).value(order);
}

} // namespace evenly
