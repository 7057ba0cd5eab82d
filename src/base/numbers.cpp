#include "base/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "base/scanner.hpp"
#include "base/status.hpp"

namespace evenly {
namespace {

// strtod reads the locale's point, so it is given the digits without one.
double value_of(Text whole, Text fraction, int64_t exponent) {
    constexpr int most_digits = 40;
    // Up to here the digits and the power of ten are exact, so one division rounds rightly.
    if (exponent == 0 && whole.size + fraction.size <= 15) {
        double number = 0, scale = 1;
        for (const char digit : whole) number = 10 * number + (digit - '0');
        for (const char digit : fraction) {
            number = 10 * number + (digit - '0');
            scale *= 10;
        }
        return number / scale;
    }
    char text[most_digits + 24] = "0";
    int used = 0;
    exponent -= fraction.size;
    for (const Text digits : {whole, fraction})
        for (const char digit : digits) {
            if (used == most_digits)
                ++exponent;
            else if (used > 0 || digit != '0')
                text[used++] = digit;
        }
    used = std::max(used, 1);
    std::snprintf(text + used, sizeof text - used, "e%lld", lld(exponent));
    return std::strtod(text, nullptr);
}

} // namespace

std::optional<Decimal> parse_decimal(Text text) {
    Scanner in{text};
    const bool plus = in.take('+');
    const bool minus = !plus && in.take('-');
    const Text whole = in.digits();
    const Text fraction = in.take('.') ? in.digits() : Text();
    const bool scaled = in.take('e') || in.take('E');
    int64_t exponent = 0;
    if (scaled) {
        const bool down = !in.take('+') && in.take('-');
        const Text digits = in.digits();
        if (digits.empty() || digits.size > 4) return {};
        for (const char digit : digits) exponent = 10 * exponent + (down ? -1 : 1) * (digit - '0');
    }
    if (!in.rest.empty() || whole.size + fraction.size == 0) return {};
    const double size = value_of(whole, fraction, exponent);
    if (std::isinf(size)) return {};
    const bool padded =
        !scaled && size != std::floor(size) && !fraction.empty() && fraction.end()[-1] == '0';
    return Decimal{minus ? -size : size, !plus && !padded && (whole.size < 2 || whole[0] != '0')};
}

NumberText spell_number(int64_t value) {
    NumberText text{};
    std::snprintf(text.data(), text.size(), "%lld", lld(value));
    return text;
}

NumberText spell_number(double value, bool single) {
    if (value == std::floor(value) && std::fabs(value) < 1e18)
        return spell_number(static_cast<int64_t>(value));
    NumberText text{};
    for (int digits = 1; digits <= 17; ++digits) {
        NumberText local{};
        std::snprintf(local.data(), local.size(), "%.*g", digits, value);
        int64_t used = 0;
        for (const char *c = local.data(); *c != '\0'; ++c) { // the locale's point may be long
            const bool is_point = std::strchr("0123456789e+-", *c) == nullptr;
            if (!is_point || used == 0 || text[used - 1] != '.') text[used++] = is_point ? '.' : *c;
        }
        text[used] = '\0';
        const double back = parse_decimal({text.data(), used}).value_or(Decimal{}).value;
        if (single ? static_cast<float>(back) == value : back == value) break;
    }
    return text;
}

} // namespace evenly
