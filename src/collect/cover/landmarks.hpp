// The latest events, as points to measure a new row from.
#pragma once

#include "collect/checks.hpp"

namespace evenly {

class Landmarks {
  public:
    // Two levels lie as far apart as two numbers that differ by 1.6 deviations.
    static constexpr float between_levels = 2.56F;

    // `count` is rounded up to whole blocks.
    static Landmarks layout(Arena &arena, int64_t count, int64_t numbers, int64_t codes);

    bool empty() const { return added_ == 0; }
    // The least squared distance. `gains` turn a difference in each number into deviations.
    float nearest(Span<const float> point, Span<const float> gains, Span<const float> codes) const;
    // In the place of the oldest.
    void add(Span<const float> point, Span<const float> codes);
    // Follows a move of one number's origin.
    void shift(int64_t number, float by);

    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(self.added_, self.values_);
    }
    bool valid() const { return is_count(added_) && all_within(values_, -1e19F, 1e19F); }

  private:
    static constexpr int block = 16; // points that are measured together

    float &at(int64_t slot, int64_t feature) const {
        return values_[(slot / block * width_ + feature) * block + slot % block];
    }

    int64_t count_ = 0;
    int64_t width_ = 0;
    int64_t added_ = 0;
    Span<float> values_; // [count / block][numbers, then codes][block]
};

} // namespace evenly
