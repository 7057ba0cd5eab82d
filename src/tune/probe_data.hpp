// What the search's probe trains on and is judged by: the features of a sample of the training rows
// and of all validation rows, with their classes or standardised targets.
#pragma once

#include "learn/probe.hpp"
#include "probe/features.hpp"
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
    Span<const int64_t> class_rows() const { return features_.class_rows(); }
    Labels validation_classes() const { return validation_classes_; }

    int64_t features() const { return validation_.columns; }
    ProbeRows training() const { return answered(features_.sample(), 0); }
    ProbeRows validation() const { return answered(validation_, weights_.size); }
    Span<const double> penalties() const { return features_.penalties(); }
    // Takes the probe's losses back to the targets' own units.
    double loss_unit() const { return target_scale_ * target_scale_; }

    // The sample's weights, of mean 1, given a weight for each training row.
    Span<const float> weigh_sample(Span<const double> weights);

  private:
    ProbeRows answered(Dense<const float> features, int64_t first) const;
    void cut_targets(const TuneProblem &problem, Span<double> work);
    void gather_answers(const TuneProblem &problem);

    Labels training_classes_, validation_classes_;
    Span<int32_t> ranges_; // with targets: of the training rows, then of the validation rows

    ProbeFeatures features_;
    Span<float> weights_;
    Dense<float> validation_;
    int64_t projected_ = -1; // validation rows, once the sample is done

    // Of the picked rows, then of the validation rows.
    Span<int32_t> labels_;
    Span<float> targets_;
    double target_center_ = 0, target_scale_ = 1;
};

} // namespace evenly
