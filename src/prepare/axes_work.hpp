// What the stages that fit the Axes share: the sample, read axis by axis, and the results so far.
#pragma once

#include "base/dense.hpp"
#include "prepare/axes.hpp"
#include "prepare/gram.hpp"
#include "prepare/mixture_fit.hpp"
#include "prepare/sample.hpp"

namespace evenly {

struct AxesSettings {
    int32_t scaling = 0; // EVENLY_SCALE_*
    double held_out_fraction = 0;
    Random random;
    Dense<const int32_t> tokens; // of each sampled row, which a flow will be conditioned on
};

struct AxesWork {
    static constexpr int64_t most_ranked = 2048; // columns; the rank of more is not checked

    double value(int64_t row, int64_t axis) const;                      // NaN for a gap
    double noisy(int64_t row, int64_t axis, const Random &noise) const; // dequantised
    // Sets `found` to an axis's values in `count` of these rows, without the gaps.
    void gather(int64_t axis, Span<const int32_t> among, int64_t count, bool dequantised);
    // Whether the axes are the whole density, as one axis is that nothing conditions.
    bool stands_alone() const { return dimensions == 1 && settings.tokens.columns == 0; }
    Span<double> scaled_row(int64_t row) const;
    // How many of `count` rows a statistic uses.
    int64_t probe_count(int64_t count) const;
    // What sorting one axis costs, roughly in rows of training.
    int64_t sort_cost() const { return 16 + probe_count(rows.size) / 16; }

    TrainingSample *sample = nullptr;
    MatrixView source;
    bool on_columns = false;
    AxesSettings settings;
    int64_t dimensions = 0;
    int64_t classes = 0;
    Span<int32_t> rows; // those in training, as far as is known yet

    Axes axes;
    bool few_rows = false;
    double variance = 0;       // of the axis that was shaped last
    int64_t complete_rows = 0; // without gaps, among those whose rank is checked
    int64_t rough_rounds = 0;  // of whitening, that are still to come
    double largest_norm = 0;   // squared, of a scaled row

    Span<int32_t> column; // of `source`, for each axis
    Span<double> center, factor, knee, step, mixtures, whitening;
    Span<uint8_t> column_use, is_outlier;
    Span<double> column_steps, fence, values, found, scratch, point;
    Span<double> token_sums; // [token]: a count, a sum and a sum of squares
    Gram gram;
    MixtureFitter mixture;
};

// A stage goes through items, which are axes, classes or rows, a few in each step.
struct AxesStage {
    struct Items {
        int64_t count;
        int64_t cost; // of one, roughly in rows of training
    };

    Items (*begin)(AxesWork &work);
    void (*visit)(AxesWork &work, int64_t item);
    const AxesStage *(*finish)(AxesWork &work); // gives the next stage, or null after the last
    // A visit may start `work.mixture`. That runs to its end before the next item, and then this.
    void (*after_mixture)(AxesWork &work, int64_t item) = nullptr;
};

// In the order that they run. Each is followed by stages of its own file.
extern const AxesStage scale_stage; // axes_scales.cpp: centres, spreads and outliers
extern const AxesStage rank_stage;  // axes_rank.cpp: columns that others determine
extern const AxesStage shape_stage; // axes_shapes.cpp: each axis's tails and modes
// axes_joint.cpp: the stage, if any, that scales the axes together.
const AxesStage *joint_stage(const AxesWork &work);

// Holds rows out, once the axes are known, and gives the stage that shapes them.
const AxesStage *settle_axes(AxesWork &work);

} // namespace evenly
