// Learns where each number lies and how widely it spreads, and so how far out a row is.
//
// A spread is a mean absolute deviation, which one row can at most double. So a glitch does not
// blind a column, and a column that seldom moves gets a small one.
#pragma once

#include "collect/cover/landmarks.hpp"

namespace evenly {

class Scales {
  public:
    static Scales layout(Arena &arena, int64_t numbers);

    // Makes these the present point. A gap keeps its column's last value.
    void place(Span<const double> numbers);
    // Takes the present point into the statistics. It may move origins, and the landmarks with
    // them.
    void learn(Landmarks &landmarks);

    Span<const float> point() const { return line(present); }
    Span<const float> gains() const { return line(gain); } // one over each deviation
    // What the present point's squared deviations from the recent rows have in excess of the usual.
    float surprise() const;
    // Its mean squared deviation from all rows.
    float remoteness() const;
    // From 0 if rows are independent, to 1 if each lies close to the last.
    float waves() const;

    // Fixes a centre and a scale, and gives the present point's squared distance by them.
    void freeze();
    float from_frozen() const;

    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(self.rows_, self.origins_, self.factors_, self.lines_);
    }
    bool valid() const;

  private:
    enum Line { present, last, mean, recent, spread, step, gain, centre, centre_gain, line_count };

    Span<float> line(Line which) const { return lines_.row(which, origins_.size); }
    void move_origin(int64_t j, Landmarks &landmarks);

    int64_t rows_ = 0;
    // A float holds `(value - origin) * factor`, which is of a moderate size in any units.
    Span<double> origins_; // NaN before the first value
    Span<double> factors_; // 0 before the first change
    Span<float> lines_;
    Span<const double> placed_;
};

} // namespace evenly
