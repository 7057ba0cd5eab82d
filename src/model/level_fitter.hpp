// Trains the network of the levels with Adam and early stopping, a batch at a time, and then gives
// the flow each sampled row's conditions.
#pragma once

#include "flow/trainer.hpp"
#include "model/level_network.hpp"
#include "prepare/preparation.hpp"

namespace evenly {

class LevelFitter {
  public:
    // For a vocabulary of at most this size.
    static LevelFitter layout(Arena &work, const Vocabulary &vocabulary, int64_t classes,
                              int64_t sample_rows);

    // `prepared` and `kernels` stay borrowed. The best weights go to `result`. It points `rows` to
    // the conditions and offsets, which are complete once it is done.
    void start(const Preparation &prepared, const Kernels &kernels,
               const TrainingSettings &settings, TrainingRows &rows, Span<float> result);
    void step(int64_t budget);
    bool done() const { return stage_ == Stage::done; }

  private:
    enum class Stage { train, hold_out, serve, done };

    LevelNetwork network(Span<const float> weights) const;
    int32_t label(int64_t row) const;
    void initialise();
    void add_gradient(int64_t row);
    void train_batch();
    void finish_epoch();
    void serve(int64_t row);

    const Preparation *prepared_ = nullptr;
    const Kernels *kernels_ = nullptr;
    TrainingSettings settings_;
    int32_t classes_ = 0;
    Span<int32_t> training_;
    Span<const int32_t> held_out_;
    Span<float> weights_, gradient_, best_;
    Adam adam_;
    Span<float> slopes_; // [condition][hidden], of one row
    Span<int32_t> conditions_;
    Span<float> offsets_;

    Stage stage_ = Stage::done;
    int64_t position_ = 0;
    int32_t epoch_ = 0; // 0 only scores the untrained network
    int32_t stale_epochs_ = 0;
    double score_ = 0, best_score_ = 0;
};

} // namespace evenly
