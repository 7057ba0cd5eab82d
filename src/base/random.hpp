// Counter-based random numbers: draw i of a stream is a pure function of the seed, the stream and
// i, so threads, step sizes and restarts cannot change it.
#pragma once

#include <cmath>
#include <cstdint>
#include <utility>

#include "base/span.hpp"

namespace evenly {

// SplitMix64's finaliser: a bijection in which every input bit reaches every output bit.
constexpr uint64_t mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

class Random {
  public:
    constexpr explicit Random(uint64_t seed = 0) : key_(mix(seed + golden)) {}

    // An independent stream, named by a number.
    constexpr Random stream(uint64_t name) const { return Random(key_ ^ mix(name + 1)); }

    constexpr uint64_t bits(uint64_t i) const { return mix(key_ + (i + 1) * golden); }

    // Strictly between 0 and 1.
    constexpr double uniform(uint64_t i) const {
        return (static_cast<double>(static_cast<int64_t>(bits(i) >> 12)) + 0.5) * 0x1p-52;
    }

    // From 0 to count - 1, with a bias below count / 2^64.
    constexpr int64_t below(uint64_t i, int64_t count) const {
        return static_cast<int64_t>(bits(i) % static_cast<uint64_t>(count));
    }

    double normal(uint64_t i) const {
        return std::sqrt(-2 * std::log(uniform(2 * i))) *
               std::cos(6.283185307179586 * uniform(2 * i + 1));
    }

    template <class T> void shuffle(Span<T> values) const {
        for (int64_t i = values.size - 1; i > 0; --i) std::swap(values[i], values[below(i, i + 1)]);
    }

  private:
    static constexpr uint64_t golden = 0x9e3779b97f4a7c15U;
    uint64_t key_;
};

// Equal for rows of equal values, whichever float type they came in.
uint64_t hash_row(Span<const double> values);
// The hash that the row would have if it had been stored as float32.
uint64_t hash_rounded_row(Span<const double> values);

} // namespace evenly
