// A flow's log-density on the kernels, for a block of rows or for one.
#pragma once

#include "flow/half_weights.hpp"

namespace evenly {

// The log-density of the standard normal is -(z^2 + log(2 pi)) / 2 in each dimension.
constexpr double log_two_pi = 1.8378770664093453;

// Where one layer reads and writes for one tile.
struct LayerTile {
    const float *x = nullptr;
    float *hidden = nullptr;  // each level in turn, padded
    float *outputs = nullptr; // all of them if `keep_outputs`, otherwise room for one chunk
    bool keep_outputs = false;
    float *z = nullptr;
    double *log_determinant = nullptr;
    const int32_t *labels = nullptr; // [row][FlowShape::labels()]
    int32_t rows = 0;
    float *label_sums = nullptr; // with 16-bit weights, room for [row][first hidden units, padded]
};

struct Flow {
    const FlowPlan *plan = nullptr;
    // Packed. With `halves` they are null, or the matrices of the one layer that was widened.
    const float *parameters = nullptr;
    const HalfWeights *halves = nullptr;

    // For reading single weights: the plan that says where each lies, and the weight there.
    const FlowPlan &weight_plan() const { return halves != nullptr ? halves->saved_plan() : *plan; }
    float weight(int64_t index) const {
        return halves != nullptr ? from_half(halves->saved()[index]) : parameters[index];
    }

    // The units of LayerTile::hidden that come before `level`.
    static int64_t hidden_before(const FlowPlan &plan, int32_t level);

    // Puts row `row` of a tile in the first layer's order.
    void enter(Span<const float> values, int32_t row, float *tile) const;
    // Zeroes the rows that only fill up a tile's last vector.
    void pad(int32_t rows, float *tile) const;
    // What a row's labels add to a layer's first hidden units, padded.
    void sum_labels(int32_t layer, const int32_t *labels, float *sums) const;
    // This flow of halves, with one layer's matrices written to `room` as a vector set's tiles
    // need them.
    Flow widened(int32_t layer, float *room) const;
    void run_layer(int32_t layer, const LayerTile &tile) const;
    // Adds the standard normal's log-density at each row of a tile to `sums`.
    void add_base_density(const float *z, int32_t rows, double *sums) const;
};

// One thread's scratch for scoring. It takes each layer over all tiles of a block, so that the
// layer's weights are fetched from memory once for each block.
class FlowScorer {
  public:
    static FlowScorer layout(Arena &arena, const FlowPlan &plan, bool of_halves = false);
    static int64_t block_rows(const FlowPlan &plan);

    // `rows` is [count][dimensions], for the count of `log_density`, at most block_rows(). `labels`
    // is [count][FlowShape::labels()].
    void score(const Flow &flow, Span<const float> rows, Labels labels,
               Span<double> log_density) const;

  private:
    double score_row(const Flow &flow, Span<const float> row, const int32_t *labels) const;

    Span<float> x_, z_, hidden_, outputs_;
    Span<int32_t> active_;             // one row's list of a map's inputs
    Span<float> widened_, label_sums_; // only for 16-bit weights
};

} // namespace evenly
