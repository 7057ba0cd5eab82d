// A linear probe that needs no BLAS: ridge-regularised linear discriminant analysis. A row goes to
// the nearest class mean, in the metric of the rows' covariance plus the ridge. Each fold of the
// rows is judged by the means of the other folds, so a row's own class has no say in its scores.
#pragma once

#include "base/dense.hpp"
#include "base/span.hpp"
#include "prepare/gram.hpp"

namespace evenly {

// The last feature is the constant 1.
struct FoldedRows {
    static constexpr int64_t fold_count = 5;

    Dense<const float> features;
    Span<const uint8_t> folds;
    Span<const double> penalties; // of each feature, at a ridge of 1
};

class Discriminant {
  public:
    Discriminant() = default;
    Discriminant(Arena &arena, int64_t features, int64_t classes);

    // All three are borrowed until the last step.
    void start(const FoldedRows &rows, Labels classes, Span<const double> weights, double ridge);
    // The same again, after the classes have changed. The metric stays.
    void start_again();
    // True once it is trained.
    bool step();

    // Writes a score for each class, and returns the class of the highest. One that has no rows
    // outside the fold scores minus infinity.
    int32_t score(Span<const float> features, int64_t fold, Span<double> scores) const;
    // One coordinate of a mean, in which the metric is the plain one and all rows have mean 0. The
    // mean is given as weighted sums of the features.
    double whitened_mean(Span<const double> sums, int64_t coordinate) const;
    // How many rows make a step's work of scoring.
    int64_t step_rows() const;

  private:
    enum class Phase { covariance, metric, sums, coefficients, done };

    int64_t dimensions() const { return sums_.columns - 1; }
    Span<const double> map(int64_t coordinate) const;
    void add_covariance();
    void add_sums();
    void solve(int64_t fold, int64_t label);

    Gram gram_;
    Span<double> whitening_;
    Dense<double> sums_;         // [folds][classes][features]; the last is the total weight
    Dense<double> coefficients_; // the same; the last is the intercept
    Span<double> values_;        // one row, or one mean
    int64_t class_count_ = 0;

    FoldedRows rows_;
    Labels classes_;
    Span<const double> weights_;
    double ridge_ = 0;
    Phase phase_ = Phase::done;
    int64_t next_ = 0;
};

} // namespace evenly
