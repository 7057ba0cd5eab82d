// The gradient of a batch's negative log-likelihood.
//
// First each tile of rows goes forward and back on its own, keeping its activations and deltas.
// Then each group of panels sums its gradient over all rows, in row order. No sum is split between
// threads, so the bits do not depend on how many there are.
#pragma once

#include "base/parallel.hpp"
#include "flow/flow.hpp"

namespace evenly {

class Backprop {
  public:
    static Backprop layout(Arena &arena, const FlowPlan &plan, int64_t batch_rows, int64_t threads);
    void clear() const; // once, before first use

    // Takes the batch's rows [first, last), where `first` starts a tile, forward and back. `rows`,
    // `labels` and `log_density` are those of the whole batch.
    void run_rows(const Flow &flow, int64_t worker, int64_t first, int64_t last,
                  Span<const float> rows, Labels labels, Span<double> log_density) const;

    // After all `count` rows: the gradient, summed over them. Returns its squared norm.
    double sum_gradient(const FlowPlan &plan, const Parallel &parallel, int64_t count,
                        Labels labels, Span<float> gradient) const;

  private:
    // A map's inputs within what a tile keeps; its outputs are the next map's inputs.
    float *kept(int32_t layer, int64_t tile, int32_t map) const;
    float *deltas(int32_t layer, int32_t map) const;
    void back_through(const Flow &flow, int32_t layer, int64_t worker, int64_t tile,
                      int32_t rows) const;
    float label_gradient(const FlowPlan &plan, int32_t layer, Labels labels,
                         Span<float> gradient) const;

    int64_t tiles_ = 0;
    int64_t tile_rows_ = 0;
    int64_t lanes_ = 0;
    int32_t maps_ = 0;
    int64_t panel_stride_ = 0;
    std::array<int64_t, EVENLY_MAX_DEPTH + 3>
        unit_start_{};    // padded units before each map's inputs
    Span<float> kept_;    // [layer][tile]: x, hidden units, outputs
    Span<float> deltas_;  // [layer][map][panel][row][lane]
    Span<float> between_; // [2][tile]: the latent point, then the gradient between layers
    Span<float> working_; // [worker]: one tile's deltas, laid out like `kept_`
    Span<float> squares_; // for each piece of the gradient
};

} // namespace evenly
