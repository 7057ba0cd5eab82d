// A weighted linear model that stands in for the user's own: softmax regression for classes, least
// squares for targets, both with a ridge penalty.
#pragma once

#include "learn/minimizer.hpp"

namespace evenly {

// Features of about unit size, and either a class or a target of about unit size for each row.
struct ProbeRows {
    Dense<const float> features;
    Labels labels;
    Span<const float> targets;
};

class Probe {
  public:
    Probe() = default;
    // `outputs` is the number of classes, or 1 for targets. The coefficients start at 0.
    Probe(Arena &arena, int64_t features, int64_t outputs);

    // Sets out to minimise sum(w * loss) + sum(penalty * coefficient^2) / 2, with one penalty for
    // each feature and weights of mean 1. All three are borrowed until the last step. It starts
    // from the last solution, which is near if the weights are.
    void start(const ProbeRows &rows, Span<const float> weights, Span<const double> penalties);
    // True once it is trained.
    bool step();

    // How many rows make a step's work, in training or in losses().
    int64_t step_rows() const;
    // Writes each row's 0-1 loss or squared error, for `count` rows from `first` on.
    void losses(const ProbeRows &rows, int64_t first, int64_t count, Span<double> all) const;

  private:
    static constexpr int64_t block_rows = 256; // few enough to stay in the cache

    void load_point();
    Dense<float> predict(Dense<const float> features) const;
    void add_block(int64_t first, int64_t count);
    bool finish_evaluation();

    Minimizer minimizer_;
    Dense<float> coefficients_; // [outputs][features], as is the minimizer's point
    Dense<float> block_gradient_;
    Dense<float> block_outputs_;

    ProbeRows rows_;
    Span<const float> weights_;
    Span<const double> penalties_;
    int64_t next_row_ = 0;
    double loss_ = 0; // of the rows before `next_row_`
};

} // namespace evenly
