// Coordinates for what a row holds beside its numbers. Any two levels of a category lie equally far
// apart, so it counts once however many it has. Whether a value is a gap is a category of two
// levels. A time lies on two circles, the day and the week.
#pragma once

#include "base/level_map.hpp"
#include "base/matrix.hpp"

namespace evenly {

class LevelCoder {
  public:
    static int64_t dimensions(const MatrixView &rows);
    static LevelCoder layout(Arena &arena, const MatrixView &rows);

    // Every row is counted before finish(), and the other calls come after it.
    void count(Span<const double> values);
    void finish();

    // Two levels lie `scale` times the root of 2 apart. One that was not counted lies at 0.
    void encode(Span<const double> values, double scale, Span<float> out) const;
    // Summed over the coordinates, at a scale of 1.
    double variance() const { return variance_; }
    // As far out as a Gaussian's value that is as much rarer than the usual one. 0 for a column
    // that has no levels.
    double deviations(int64_t column, double value) const;

  private:
    struct Factor {
        int64_t column;
        bool of_gaps;
        LevelMap map;
        Span<int64_t> counts;
        double entropy;

        double key(double value) const { return of_gaps ? (std::isnan(value) ? 1 : 0) : value; }
    };

    Span<Factor> factors_; // by rising column
    Span<int64_t> times_;  // their columns
    int64_t rows_ = 0;
    double variance_ = 0;
};

} // namespace evenly
