// How common each code is. Codes share a few counters, so a rare one may pass for a common one, and
// in a category of many levels none is rare.
#pragma once

#include "collect/checks.hpp"

namespace evenly {

class Tally {
  public:
    static Tally layout(Arena &arena, int64_t codes) {
        Tally tally;
        tally.counts_ = take_zeros<uint16_t>(arena, codes * counters);
        return tally;
    }

    void learn(Span<const float> codes) {
        for (int64_t j = 0; j < codes.size; ++j) ++count(j, codes[j]);
        if (++rows_ < most_rows) return;
        rows_ /= 2;
        for (uint16_t &own : counts_) own /= 2;
    }

    // The odds against each code, in excess of the usual. They are to a level what a squared
    // deviation is to a number.
    float surprise(Span<const float> codes) const {
        float sum = 0;
        for (int64_t j = 0; j < codes.size; ++j) {
            const float seen = std::max<float>(count(j, codes[j]), 1);
            sum += std::max(static_cast<float>(rows_) / seen - usual_odds, 0.0F);
        }
        return sum;
    }

    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(self.rows_, self.counts_);
    }
    bool valid() const { return is_count(rows_, most_rows - 1); }

  private:
    static constexpr uint32_t counters = 64;
    static constexpr int32_t most_rows = UINT16_MAX;
    static constexpr float usual_odds = 100;

    uint16_t &count(int64_t j, float code) const {
        return counts_[j * counters + static_cast<uint32_t>(code) % counters];
    }

    int32_t rows_ = 0;
    Span<uint16_t> counts_;
};

} // namespace evenly
