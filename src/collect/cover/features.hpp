// What cover sees of a row, or of a window of rows: numbers, and codes that are only equal or not.
// Each category has a code, as have the label and the pattern of gaps. Times count for nothing.
#pragma once

#include "collect/checks.hpp"
#include "collect/shape.hpp"

namespace evenly {

class Features {
  public:
    static Features layout(Arena &arena, const CollectorShape &shape, int64_t window);

    // `place` is the row's within its window. After the last, the two lists are ready.
    void add(const CollectorShape &shape, int64_t place, Span<const double> values, int32_t label);

    Span<const double> numbers() const { return numbers_; } // NaN for a gap
    Span<const float> codes() const { return codes_; }      // whole, and below 2^24

    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        if (self.window_ > 1) archive(self.numbers_, self.codes_, self.sums_);
    }
    bool valid() const { return all_within(codes_, 0.0F, 0x1p24F); }

  private:
    // A window has these for each column of numbers, and the least and the most of each code.
    enum : int64_t { mean, spread, least, most, step, per_number };
    enum : int64_t { count, previous, per_sum };

    void add_number(int64_t number, int64_t place, double value);
    void add_code(int64_t code, int64_t place, uint64_t hash);

    int64_t window_ = 1;
    Span<double> numbers_;
    Span<float> codes_;
    Span<double> sums_;
};

} // namespace evenly
