#include "base/random.hpp"

#include <cstring>

namespace evenly {

uint64_t hash_row(Span<const double> values) {
    uint64_t sum = 0;
    uint64_t salt = 0;
    for (const double value : values) {
        const double unsigned_zero = value + 0.0;
        uint64_t bits = 0;
        std::memcpy(&bits, &unsigned_zero, sizeof bits);
        salt += 0x9e3779b97f4a7c15U;
        sum += mix(bits ^ salt);
    }
    return mix(sum);
}

} // namespace evenly
