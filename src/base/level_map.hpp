// Numbers the distinct values of a column in the order that they first come, so that nothing
// depends on the values themselves. NaN is a value like any other.
#pragma once

#include <algorithm>
#include <cstring>

#include "base/arena.hpp"
#include "base/random.hpp"

namespace evenly {

class LevelMap {
  public:
    // Call clear() before its first use.
    static LevelMap layout(Arena &arena, int64_t capacity) {
        int64_t slots = 2;
        while (slots < 2 * capacity) slots *= 2;
        LevelMap map;
        map.slots_ = arena.take<int32_t>(slots);
        map.keys_ = arena.take<uint64_t>(capacity);
        return map;
    }

    void clear() {
        std::fill(slots_.begin(), slots_.end(), -1);
        size_ = 0;
    }
    int32_t size() const { return size_; }

    // -1 for a value that was not added.
    int32_t find(double value) const { return slot_of(key_of(value)); }
    // -1 if the value is new and there is no room for it.
    int32_t add(double value) {
        int32_t &slot = slot_of(key_of(value));
        if (slot >= 0 || size_ == keys_.size) return slot;
        keys_[size_] = key_of(value);
        return slot = size_++;
    }

  private:
    static uint64_t key_of(double value) {
        uint64_t bits = UINT64_MAX; // for every NaN
        value += 0.0;               // -0 is 0
        if (!std::isnan(value)) std::memcpy(&bits, &value, sizeof bits);
        return bits;
    }
    int32_t &slot_of(uint64_t key) const {
        const auto last = static_cast<uint64_t>(slots_.size - 1);
        for (uint64_t place = mix(key);; ++place) {
            int32_t &slot = slots_[static_cast<int64_t>(place & last)];
            if (slot < 0 || keys_[slot] == key) return slot;
        }
    }

    Span<int32_t> slots_;
    Span<uint64_t> keys_;
    int32_t size_ = 0;
};

} // namespace evenly
