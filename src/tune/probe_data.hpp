// The rows as the probe sees them: a bounded sample of the training rows and all validation rows,
// as standardised principal components and coordinates of their levels, with their classes or
// standardised targets.
#pragma once

#include "learn/probe.hpp"
#include "select/levels.hpp"
#include "tune/components.hpp"
#include "tune/problem.hpp"

namespace evenly {

class ProbeData {
  public:
    ProbeData() = default;
    ProbeData(Arena &arena, const TuneProblem &problem, int64_t components);

    // Gives every row a class, and draws the sample. The two arrays are as long as the training
    // rows, and are overwritten.
    void sample(const TuneProblem &problem, Span<double> values, Span<double> work);
    // Reduces some more rows by `pca`, and sets `done` after the last.
    [[nodiscard]] Status project(const TuneProblem &problem, const Components &pca, bool &done,
                                 Error *error);

    // Of every row: its label, or the range of its target.
    Labels training_classes() const { return training_classes_; }
    Span<const int64_t> class_rows() const { return class_rows_; }
    Labels validation_classes() const { return validation_classes_; }

    int64_t features() const { return features_.columns; }
    ProbeRows training() const { return part(0, picked_.size); }
    ProbeRows validation() const { return part(picked_.size, features_.rows - picked_.size); }
    Span<const double> penalties() const { return penalties_; }
    // Takes the probe's losses back to the targets' own units.
    double loss_unit() const { return target_scale_ * target_scale_; }

    // The sample's weights, of mean 1, given a weight for each training row.
    Span<const float> weigh_sample(Span<const double> weights);

  private:
    ProbeRows part(int64_t first, int64_t count) const;
    void cut_targets(const TuneProblem &problem, Span<double> work);
    void draw(uint64_t seed, Span<double> values, Span<double> work);
    void gather_answers(const TuneProblem &problem);
    double standardize(int64_t column);
    void finish();

    Labels training_classes_, validation_classes_;
    Span<int32_t> ranges_; // with targets: of the training rows, then of the validation rows
    Span<int64_t> class_rows_;

    Span<int64_t> picked_;
    Span<double> stands_for_; // how many training rows each picked one represents
    Span<float> weights_;

    // The picked rows, then the validation rows. The last feature is 1.
    Dense<float> features_;
    Span<int32_t> labels_;
    Span<float> targets_;
    double target_center_ = 0, target_scale_ = 1;

    Span<double> penalties_;
    LevelCoder levels_;
    Span<double> row_, coordinates_; // of one row
    Span<double> column_;            // of the picked rows
    int64_t projected_ = 0;
};

} // namespace evenly
