// Solving monotone equations in one unknown.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

namespace evenly {

// The largest double in [low, high] at which `holds`, which is true at `low` and never turns true
// again once false. Doubles from 0 up are ordered like their bits, so this takes at most 63 tests.
template <class Predicate> double last_where(const Predicate &holds, double low, double high) {
    const auto bits_of = [](double value) {
        const double magnitude = std::fabs(value); // -0 has its top bit set
        uint64_t bits = 0;
        std::memcpy(&bits, &magnitude, sizeof bits);
        return bits;
    };
    uint64_t passes = bits_of(low);
    uint64_t fails = bits_of(high) + 1;
    while (fails - passes > 1) {
        const uint64_t middle = passes + (fails - passes) / 2;
        double value = 0;
        std::memcpy(&value, &middle, sizeof value);
        if (holds(value)) {
            passes = middle;
            low = value;
        } else {
            fails = middle;
        }
    }
    return low;
}

struct Tangent {
    double value = 0;
    double slope = 0;
};

// The root in [low, high] of a rising function that is dear to evaluate. It takes Newton's step
// while that stays in the bracket and shrinks, and bisects otherwise. The result is the last point
// at which `tangent_at` was called.
template <class Function>
double find_root(const Function &tangent_at, double low, double high, double start) {
    double x = start;
    double last_step = high - low;
    double step_before = last_step;
    for (;;) {
        const Tangent tangent = tangent_at(x);
        if (std::fabs(tangent.value) < 1e-10) return x;
        (tangent.value < 0 ? low : high) = x;
        double next = x - tangent.value / tangent.slope;
        if (!(next >= low && next <= high && 2 * std::fabs(next - x) <= step_before))
            next = (low + high) / 2;
        step_before = last_step;
        last_step = std::fabs(next - x);
        if (!(last_step > 1e-13 * std::fabs(x))) return x;
        x = next;
    }
}

} // namespace evenly
