// The staircase products, elementwise steps and distances, as one table of functions for each
// instruction set.
//
// With units sorted by degree, output o of a masked matrix reads only inputs [0, reach[o]). The
// matrix is packed in panels of `lanes` outputs. A panel is a vector of biases, then a vector of
// weights for each input that its last output reads, rounded up to `tile_outputs` inputs; masked
// entries are zero. With one lane that is exactly the order of a model file.
//
// A batch is cut into tiles of `tile_rows` rows, stored [unit][row], so that rows lie across the
// vector lanes. `rows` says how many of a tile's rows are in use; the rest of the last vector is
// computed too. Buffers hold their units rounded up to `lanes`.
//
// Every sum runs in input order, so a row alone and a row in a tile get the same bits.
#pragma once

#include <cstdint>

#include "kernels/dots.hpp"
#include "kernels/half.hpp"

namespace evenly {

struct Stairs {
    int32_t inputs = 0;
    int32_t outputs = 0;
    const int32_t *reach = nullptr;       // never falls; the last value repeats to fill the panel
    const int32_t *panel_start = nullptr; // in floats, from `offset`
    int64_t offset = 0;                   // of the matrix among the flow's parameters
};

enum class Finish { linear, relu, add_then_relu }; // the last adds to what the output holds

// a = s / (1 + |s| / max_log_scale), so that one layer scales by at most 1000.
constexpr float max_log_scale = 6.907755278982137F;
// Values between layers stop here, far from overflow, so that no absurd row turns into NaN.
constexpr float max_flow_value = 1e12F;
// Columns whose shifts and scales are computed and used at a time, to keep them in the L1 cache.
constexpr int32_t affine_chunk = 32;

// One row's products on a vector set list their inputs, in this many more entries than there are.
constexpr int32_t active_lookahead = 8;
constexpr int32_t active_spare = active_lookahead + 1;

// Consecutive rows of a batch, as the gradient of one matrix reads them.
struct GradientRows {
    const float *in; // the matrix's inputs, in tiles
    int64_t tile_stride;
    const float *deltas; // the gradient at its outputs, as [panel][row][lane]
    int64_t panel_stride;
    int32_t count;
    bool opens;  // they are the batch's first, so the sums start from zero
    bool closes; // they are its last
};

struct AdamStep {
    float gradient_scale;
    float rate;            // the learning rate over 1 - beta1^t
    float variance_factor; // 1 / (1 - beta2^t)
};
constexpr float adam_beta1 = 0.9F;
constexpr float adam_beta2 = 0.999F;
constexpr float adam_epsilon = 1e-8F;

// What the distance kernels read of a point, beside its coordinates.
struct Point {
    float norm;   // its squared length
    float gap;    // its squared distance to the nearest kept point
    float weight; // how much that gap counts
};

struct PointRun {
    const float *coordinates; // [count][dimensions]
    const Point *points;
    int64_t count;
    int64_t dimensions;
};

// A panel of points lies across the lanes, as [1 + dimensions][panel_points]: their squared
// lengths, then -2 times each coordinate. So a squared distance is one product, with an error of
// about 1e-7 of the squared lengths.
constexpr int32_t panel_points = 48;

// Points as whole numbers, which each one's scale multiplies. No point's numbers make a vector
// longer than 2^15.5, so that their products fit in 32 bits.
struct WholeRun {
    const int16_t *coordinates; // [count][dimensions]
    const float *scales;
    const Point *points;
    int64_t count;
    int64_t dimensions; // even
};

struct WholePanel {
    const float *norms, *scales;
    const int16_t *pairs; // [dimensions / 2][panel_points][2]
};

// For scoring with 16-bit weights, which give the bits that floats of the same values would. All
// are null for SSE2, which has no instruction to convert them and would take three times as long;
// a model widens its weights for that set once, as it opens.
//
// A matrix of halves is a run of panels of `half_panel` outputs, or with one lane of one output,
// which is a model file's order. A panel is its biases, then its weights for each input that its
// last output reads. Of the stairs, only the reach describes it.
struct HalfKernels {
    void (*forward_row)(const Stairs &stairs, const Half *matrix, Finish finish, const float *in,
                        int32_t *list, float *out);
    // A tile needs one of these two. A vector set writes the matrix as Kernels::forward reads it.
    // With one lane, that of small devices, it is read where it lies.
    void (*widen_matrix)(const Stairs &stairs, const Half *matrix, float *parameters);
    void (*forward)(const Stairs &stairs, const Half *matrix, int32_t first, int32_t last,
                    Finish finish, const float *in, int32_t rows, float *out);
    // Stores `count` values in `out`, or adds them to it, and zeroes the rest of the last vector.
    void (*widen)(const Half *halves, int64_t count, bool adds, float *out);
};

struct Kernels {
    int32_t id; // EVENLY_KERNELS_*
    int32_t lanes;
    int32_t tile_outputs; // divides `lanes`
    int32_t tile_rows;    // a multiple of `lanes`

    // Outputs [first, last) of one tile, written from the start of `out`. `first` starts a panel.
    void (*forward)(const Stairs &stairs, const float *parameters, int32_t first, int32_t last,
                    Finish finish, const float *in, int32_t rows, float *out);
    // All outputs of one row. `list` is scratch for the inputs and active_spare; one lane needs
    // none.
    void (*forward_row)(const Stairs &stairs, const float *parameters, Finish finish,
                        const float *in, int32_t *list, float *out);
    // The gradient at a tile's inputs from that at its outputs. With `activations` it passes
    // through their ReLU and is stored; without, it is added to `delta_in`.
    void (*backward)(const Stairs &stairs, const float *parameters, const float *delta_out,
                     const float *activations, int32_t rows, float *delta_in);
    // Adds rows, in order, to the gradient of one group of tile_rows / lanes panels. Groups count
    // from the last panel, so that a short one has the shortest stairs. Rows that close the batch
    // zero the masked entries and return the sum of the squares.
    float (*gradient)(const Stairs &stairs, int32_t group, const GradientRows &rows,
                      float *gradient);

    // z[slot[j]] = x[j] exp(a) + b for `count` columns, whose b and s alternate in `outputs`. Adds
    // each row's sum of a to `log_determinant`. `count` is at most affine_chunk.
    void (*affine)(const float *outputs, const float *x, const int32_t *slot, int32_t count,
                   int32_t rows, float *z, double *log_determinant);
    void (*affine_row)(const float *outputs, const float *x, const int32_t *slot, int32_t count,
                       float *z, double *log_determinant);
    // The gradient of -log p at `outputs`, and its direct part at x, from the gradient at z.
    void (*affine_backward)(const float *outputs, const float *x, const int32_t *slot,
                            int32_t count, int32_t rows, const float *delta_z, float *delta_outputs,
                            float *delta_x);

    // Fills a tile from one array of `units` values for each of its tile_rows rows.
    void (*rows_to_tile)(const float *const *sources, int32_t units, int32_t rows, float *tile);
    // Copies a tile into `gradient`'s [panel][row][lane] order.
    void (*tile_to_panels)(const float *tile, int32_t units, int32_t rows, float *panels,
                           int64_t panel_stride);

    // Adds each row of such panels to its labels' rows of `table`, which is [class][width]. A row
    // has `each` labels.
    void (*add_by_label)(const float *panels, int64_t panel_stride, const int32_t *labels,
                         int64_t each, int32_t rows, int64_t width, float *table);

    // `count` is a multiple of `lanes`.
    void (*adam)(const AdamStep &step, const float *gradient, int64_t count, float *mean,
                 float *variance, float *parameters);

    HalfKernels half;
    DotsKernel dots;

    // Adds, for each point of a panel, what the run would cost if that point were kept too: each
    // point's weight * (distance to the nearest kept point)^4, in their order.
    void (*costs)(const float *panel, const PointRun &run, float *out);
    // Lowers each panel point's `least` to its squared distance from the nearest point of the run.
    void (*nearest)(const float *panel, const PointRun &run, float *least);
    // The squared distance to each point of the run, by differences: exactly 0 for a copy.
    void (*distances)(const float *from, const PointRun &run, float *out);
    // The same two for whole numbers. `from` is one point.
    void (*whole_costs)(const WholePanel &panel, const WholeRun &run, float *out);
    void (*whole_distances)(const WholeRun &from, const WholeRun &run, float *out);
};

constexpr int32_t max_tile_rows = 48;

// The table for EVENLY_KERNELS_*, or null if that set does not run here.
const Kernels *find_kernels(int32_t id);

} // namespace evenly
