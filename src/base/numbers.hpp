// Between numbers and their decimal text. The host's locale has no say in it.
#pragma once

#include <array>
#include <cstring>
#include <optional>

#include "base/span.hpp"

namespace evenly {

using Text = Span<const char>;
using NumberText = std::array<char, 32>; // ends in NUL

inline Text text_of(const char *text) { return {text, static_cast<int64_t>(std::strlen(text))}; }

struct Decimal {
    double value = 0;
    // As a program writes a number: no "+" or zeros in front, and none at the end of a fraction
    // that is more than zeros, unless it has an exponent.
    bool ordinary = true;
};

// A sign, digits with or without a point, and an exponent; nothing else, and never infinite.
std::optional<Decimal> parse_decimal(Text text);

// The shortest text that gives a finite value back, in float32 if `single`. 3.0 is "3".
NumberText spell_number(double value, bool single = false);
NumberText spell_number(int64_t value);

} // namespace evenly
