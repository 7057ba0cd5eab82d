// Building messages, and keeping the user's text harmless in them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace evenly::cli {

using Names = std::vector<std::string>;

// The fewest digits that read back as the same number. Whole numbers have no point or exponent.
std::string exact(double value);
// Four digits or so, for a person.
std::string rounded(double value);

inline void append(std::string &text, std::string_view part) { text += part; }
template <class T, class = std::enable_if_t<std::is_integral_v<T>>>
void append(std::string &text, T part) {
    text += std::to_string(part);
}

// Joins text and integers.
template <class... Parts> std::string concat(const Parts &...parts) {
    std::string text;
    (append(text, parts), ...);
    return text;
}

// "1 row", "2 rows".
std::string counted(int64_t count, std::string_view noun);
// In quotes, and cut if it is long.
std::string quote(std::string_view text);
// The first few names in quotes, and how many more there are.
std::string quote_some(const Names &names);
// With control codes and bytes that are not UTF-8 spelled out, so that a terminal only shows it.
std::string printable(std::string_view text);

std::string lowercase(std::string_view text);
// Without spaces, tabs and no-break spaces at its ends.
std::string_view trim(std::string_view text);
bool starts_with(std::string_view text, std::string_view start);
bool ends_with(std::string_view text, std::string_view end);

} // namespace evenly::cli
