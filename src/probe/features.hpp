// The rows as a linear probe sees them: standardised principal components, coordinates of the
// levels, and last a constant 1. It holds those of a bounded sample of the training rows.
#pragma once

#include "probe/components.hpp"
#include "select/levels.hpp"

namespace evenly {

struct ValueRange {
    double low, high;
};

// From the 1st to the 99th percentile, or all of the values where those two are equal. It reorders
// the values.
ValueRange bulk_of(Span<double> values);

class ProbeFeatures {
  public:
    ProbeFeatures() = default;
    ProbeFeatures(Arena &arena, const MatrixView &rows, int64_t classes, int64_t components,
                  int64_t most_rows);

    // Draws the sample. The two arrays are as long as the rows, and are overwritten.
    void draw(Labels labels, uint64_t seed, Span<double> values, Span<double> work);
    Span<const int64_t> class_rows() const { return class_rows_; }
    Span<const int64_t> picked() const { return picked_; } // ascending
    // How many rows each picked one represents.
    Span<const double> stands_for() const { return stands_for_; }

    // Reduces some more of the sample. True after the last.
    bool project(const Components &pca);
    Dense<const float> sample() const { return sample_; }
    // For each feature, the ridge penalty that equals a unit one on the components as they were,
    // scaled together to a mean variance of 1.
    Span<const double> penalties() const { return penalties_; }
    // The features of any other checked row with the same columns.
    void encode(const MatrixView &rows, int64_t row, const Components &pca, Span<float> out) const;
    // How many rows make a step's work.
    int64_t step_rows() const;

  private:
    struct Scale {
        ValueRange kept;
        double mean, factor;

        float apply(float value) const;
    };

    void reduce(const MatrixView &rows, int64_t row, const Components &pca, Span<float> out) const;
    double standardize(int64_t column);
    void finish();

    MatrixView rows_;
    Span<int64_t> class_rows_, picked_;
    Span<double> stands_for_;
    Dense<float> sample_;
    Span<Scale> scales_;
    Span<double> penalties_;
    LevelCoder levels_;
    Span<double> row_, coordinates_; // of one row
    Span<double> column_;            // of the picked rows
    int64_t projected_ = 0;
};

} // namespace evenly
