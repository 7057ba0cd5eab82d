// Maximum-likelihood training with Adam, early stopping and a best checkpoint, a batch at a time.
#pragma once

#include <limits>

#include "base/random.hpp"
#include "flow/adam.hpp"
#include "flow/backprop.hpp"

namespace evenly {

// The rows to learn from, by number.
struct TrainingRows {
    // Writes a row as the flow takes it, with whatever noise `noise` draws for it, and returns the
    // log-Jacobian of getting it there. `scratch` holds one double for each dimension.
    double (*fill)(const void *context, int64_t row, const Random &noise, Span<double> scratch,
                   Span<float> out) = nullptr;
    const void *context = nullptr;
    Labels labels;          // [row][FlowShape::labels()]
    Span<int32_t> training; // not empty; shuffled in place
    Span<const int32_t> held_out;
    Span<const float>
        offsets{}; // empty, or the part of each row's log-likelihood that is no flow's

    double read(int64_t row, const Random &noise, Span<double> scratch, Span<float> out) const {
        const double log_jacobian = fill(context, row, noise, scratch, out);
        return offsets.empty() ? log_jacobian : log_jacobian + offsets[row];
    }
};

struct TrainingSettings {
    int64_t batch_size = 0;
    int32_t max_epochs = 0;
    int32_t patience = 0;
    double learning_rate = 0;
    double learning_rate_decay = 1;
    Random random;
};

// Mean log-likelihoods per row.
struct TrainingRecord {
    static constexpr double none = std::numeric_limits<double>::quiet_NaN();

    int32_t epochs = 0;
    int32_t best_epoch = 0;
    bool out_of_epochs = false; // stopped by max_epochs while still improving
    double training = none;     // in the last epoch
    double held_out = none;
    double best_training = none;
    double best_held_out = none;
    double baseline = none; // held out, before the first epoch
};

// The mean, with no value counted below a far fence, so that a stray row cannot decide when to
// stop. It sorts the values.
double fenced_mean(Span<double> values);

class Trainer {
  public:
    // `parameters` is the packed count, or a bound on it.
    static Trainer layout(Arena &arena, const FlowPlan &plan, int64_t parameters,
                          int64_t batch_size, int64_t held_out_rows, int64_t threads);

    // `plan` and what `rows` points to stay borrowed.
    void start(const FlowPlan &plan, const TrainingRows &rows, const TrainingSettings &settings);
    // Handles about `budget` rows, but stops at the end of an epoch. True once training is over.
    bool step(const Parallel &parallel, int64_t budget);

    const TrainingRecord &record() const { return record_; }
    Span<const float> best_parameters() const { return best_; }

  private:
    void initialise_parameters();
    void fill_batch(Span<const int32_t> rows, const Random &noise, int64_t worker, int64_t first,
                    int64_t last) const;
    Labels batch_labels(int64_t first, int64_t count) const;
    void train_batch(const Parallel &parallel, Span<const int32_t> batch);
    void update(const Parallel &parallel, int64_t batch_rows, double squared_norm);
    void score_held_out(const Parallel &parallel, int64_t first, int64_t count);
    bool finish_epoch();

    const FlowPlan *plan_ = nullptr;
    TrainingRows rows_;
    TrainingSettings settings_;
    TrainingRecord record_;

    int64_t threads_ = 1;
    Backprop backprop_;
    Adam adam_;
    Span<FlowScorer> scorers_;
    Span<float> parameters_, best_, gradient_;
    Span<float> batch_values_;
    Span<int32_t> batch_labels_;
    Span<double> batch_jacobians_, batch_densities_, fill_scratch_, held_out_densities_;

    int32_t epoch_ = 0;    // 0 only scores the untrained flow
    int64_t position_ = 0; // in the training rows, then on through the held-out ones
    int32_t stale_epochs_ = 0;
    double training_sum_ = 0;
    double best_score_ = 0;
    double score_to_beat_ = 0;
    double typical_norm_ = 0;
};

} // namespace evenly
