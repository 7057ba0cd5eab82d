#include "base/random.hpp"

#include <cfloat>
#include <cmath>
#include <cstring>

namespace evenly {
namespace {

template <class Round> uint64_t hash_values(Span<const double> values, Round round) {
    uint64_t sum = 0;
    uint64_t salt = 0;
    for (const double value : values) {
        const double unsigned_zero = round(value) + 0.0;
        uint64_t bits = 0;
        std::memcpy(&bits, &unsigned_zero, sizeof bits);
        salt += 0x9e3779b97f4a7c15U;
        sum += mix(bits ^ salt);
    }
    return mix(sum);
}

} // namespace

uint64_t hash_row(Span<const double> values) {
    return hash_values(values, [](double value) { return value; });
}

uint64_t hash_rounded_row(Span<const double> values) {
    return hash_values(values, [](double value) -> double {
        const bool fits = std::fabs(value) >= FLT_MIN && std::fabs(value) <= FLT_MAX;
        return fits ? static_cast<float>(value) : value;
    });
}

} // namespace evenly
