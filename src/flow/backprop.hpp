// The gradient of a batch's negative log-likelihood.
//
// First each tile of rows goes forward on its own, keeping its activations. The way back is taken
// in stages of a few layers and rows, so that a stage's deltas are used while they are in the
// cache: its tiles go back, and then each group of panels adds its rows to the gradient, in row
// order. No sum is split or reordered, so the bits depend neither on the stages nor on the threads.
#pragma once

#include "base/parallel.hpp"
#include "flow/flow.hpp"

namespace evenly {

class Backprop {
  public:
    static Backprop layout(Arena &arena, const FlowPlan &plan, int64_t batch_rows, int64_t threads);
    void clear() const; // once, before first use

    // Takes the batch's rows [first, last), where `first` starts a tile, forward. `rows`, `labels`
    // and `log_density` are those of the whole batch.
    void forward(const Flow &flow, int64_t first, int64_t last, Span<const float> rows,
                 Labels labels, Span<double> log_density) const;

    // After all `count` rows: the gradient, summed over them. Returns its squared norm.
    // That of the label weights is added to what they hold, and is left out of the norm.
    double backward(const Flow &flow, const Parallel &parallel, int64_t count, Labels labels,
                    Span<float> gradient) const;

  private:
    // The layers and rows whose deltas are held at one time.
    struct Stage {
        int32_t first_layer, last_layer; // the last is left out
        int64_t first_row, last_row;
        bool closes; // the batch ends with its rows
    };

    // A map's inputs within what a tile keeps; its outputs are the next map's inputs.
    float *kept(int32_t layer, int64_t tile, int32_t map) const;
    float *deltas(const Stage &stage, int32_t layer, int32_t map) const;
    void run_stage(const Flow &flow, const Parallel &parallel, const Stage &stage, Labels labels,
                   Span<float> gradient) const;
    void back_through(const Flow &flow, const Stage &stage, int32_t layer, int64_t worker,
                      int64_t row) const;
    // Returns the sum of the piece's squares, if the stage closes the batch.
    float add_piece(const FlowPlan &plan, const Stage &stage, int64_t piece, Labels labels,
                    Span<float> gradient) const;
    void add_labels(const FlowPlan &plan, const Stage &stage, int32_t layer, Labels labels,
                    Span<float> gradient) const;

    int32_t stage_layers_ = 0;
    int64_t stage_rows_ = 0;
    int64_t tiles_ = 0;
    int64_t tile_rows_ = 0;
    int64_t lanes_ = 0;
    int32_t maps_ = 0;
    int64_t panel_stride_ = 0;
    std::array<int64_t, EVENLY_MAX_DEPTH + 3>
        unit_start_{};    // padded units before each map's inputs
    Span<float> kept_;    // [layer][tile]: x, hidden units, outputs
    Span<float> deltas_;  // [layer of a stage][map][panel][row][lane]
    Span<float> between_; // [2][tile]: the latent point, then the gradient between layers
    Span<float> working_; // [worker]: one tile's deltas, laid out like `kept_`
    Span<float> squares_; // for each piece of the gradient
};

} // namespace evenly
