// The pool's columns as small whole numbers, for the trees. A time gives two features: its place in
// the day, and its day of the week.
#pragma once

#include "base/level_map.hpp"
#include "risk/gamma/pool.hpp"

namespace evenly {

class BinnedColumns {
  public:
    // A number's bins rise with it, after bin 0 for its gaps. A category's levels have one each,
    // and those that come too late share the last.
    static constexpr int32_t bins = 128;

    struct Feature {
        int64_t column;
        enum class Of { number, level, part_of_day, day_of_week } of;

        bool is_ordered() const { return of == Of::number || of == Of::part_of_day; }
    };

    static BinnedColumns layout(Arena &arena, const MatrixView &pooled);

    void fill(int64_t feature, const RowPool &pool);

    Span<const Feature> features() const { return features_; }
    Span<const uint8_t> operator[](int64_t feature) const { return codes_[feature]; }

  private:
    Span<Feature> features_;
    Dense<uint8_t> codes_;
    Span<double> values_, sorted_;
    LevelMap levels_;
};

} // namespace evenly
