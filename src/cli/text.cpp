#include "text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>

namespace evenly::cli {
namespace {

bool continues_character(char byte) { return (static_cast<uint8_t>(byte) & 0xC0) == 0x80; }

// The bytes of the first character, or 0 if it is malformed or steers a terminal.
size_t harmless_length(std::string_view text) {
    const auto lead = static_cast<uint8_t>(text[0]);
    if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
    const size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
    uint32_t code = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; ++i) {
        if (!continues_character(text[i])) return 0;
        code = code << 6 | (text[i] & 0x3F);
    }
    constexpr std::array<uint32_t, 5> least = {0, 0, 0xA0, 0x800, 0x10000};
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    const bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code < least[length] || code > 0x10FFFF || surrogate || reorders ? 0 : length;
}

} // namespace

std::string exact(double value) {
    if (value == std::trunc(value) && std::abs(value) < 1e18)
        return std::to_string(static_cast<int64_t>(value));
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

std::string rounded(double value) {
    std::array<char, 32> digits{};
    const bool large = std::abs(value) >= 1e4 && std::abs(value) < 1e15;
    std::snprintf(digits.data(), digits.size(), large ? "%.0f" : "%.4g", value);
    return digits.data();
}

std::string counted(int64_t count, std::string_view noun) {
    return concat(count, " ", noun, count == 1 ? "" : ends_with(noun, "s") ? "es" : "s");
}

std::string quote(std::string_view text) {
    size_t shown = 60;
    if (text.size() <= shown) return concat("'", text, "'");
    while (shown > 0 && continues_character(text[shown])) --shown;
    return concat("'", text.substr(0, shown), "...'");
}

std::string quote_some(const Names &names) {
    const size_t shown = std::min<size_t>(names.size(), 12);
    std::string text;
    for (size_t i = 0; i < shown; ++i) text += concat(i > 0 ? ", " : "", quote(names[i]));
    return shown == names.size() ? text : concat(text, " and ", names.size() - shown, " more");
}

std::string printable(std::string_view text) {
    std::string shown;
    while (!text.empty()) {
        const size_t length = harmless_length(text);
        if (length > 0) {
            shown += text.substr(0, length);
        } else {
            std::array<char, 8> escape{};
            std::snprintf(escape.data(), escape.size(), "\\x%02x", static_cast<uint8_t>(text[0]));
            shown += escape.data();
        }
        text.remove_prefix(std::max<size_t>(length, 1));
    }
    return shown;
}

std::string lowercase(std::string_view text) {
    std::string lower(text);
    for (char &letter : lower)
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    return lower;
}

std::string_view trim(std::string_view text) {
    for (size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : {" ", "\t", "\xC2\xA0"}) {
            if (starts_with(text, space)) text.remove_prefix(space.size());
            if (ends_with(text, space)) text.remove_suffix(space.size());
        }
    }
    return text;
}

bool starts_with(std::string_view text, std::string_view start) {
    return text.substr(0, start.size()) == start;
}

bool ends_with(std::string_view text, std::string_view end) {
    return text.size() >= end.size() && text.substr(text.size() - end.size()) == end;
}

} // namespace evenly::cli
