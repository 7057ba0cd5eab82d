// Rows as points, in an order of the job's own, and the distances between them.
//
// The coordinates are held as floats, or as whole numbers of 16 or 8 bits that each point's own
// scale multiplies. A point then *is* its rounded coordinates, so equal rows are still exactly 0
// apart. The kernels take no bytes, so those are widened a few points at a time.
#pragma once

#include <algorithm>

#include "base/arena.hpp"
#include "base/dense.hpp"
#include "base/parallel.hpp"
#include "evenly/selection.h"
#include "kernels/kernels.hpp"

namespace evenly {

// A run of points, from `first` up to `end`.
struct Range {
    int64_t first = 0;
    int64_t end = 0;

    int64_t size() const { return end - first; }
};

// Points across the lanes, as the distance kernels take them.
struct Panel {
    Span<float> floats; // for whole numbers, only their squared lengths and scales
    Span<int16_t> pairs;

    static int64_t size(int64_t dimensions) { return (1 + dimensions) * panel_points; }

    static void pack(Span<const float> coordinates, int64_t lane, Span<float> floats) {
        floats[lane] = dot(coordinates, coordinates);
        for (int64_t j = 0; j < coordinates.size; ++j)
            floats[(1 + j) * panel_points + lane] = -2 * coordinates[j];
    }
};

class Points {
  public:
    using Scratch = Span<int16_t>; // one thread's

    Span<Point> points;
    Span<int64_t> rows; // the number of each one's row

    // `form` is an EVENLY_COORDINATES_* other than AUTO.
    static Points layout(Arena &arena, int64_t count, int64_t dimensions, int32_t form,
                         const Kernels &kernels);
    Points take_alike(Arena &arena, int64_t count) const {
        return layout(arena, count, dimensions_, form_, *kernels_);
    }
    Scratch take_scratch(Arena &arena) const;
    Panel take_panel(Arena &arena) const;

    int64_t size() const { return rows.size; }
    int64_t dimensions() const { return dimensions_; }

    // Also sets its norm. It may round `coordinates`.
    void set(int64_t i, Span<float> coordinates) const;
    void get(int64_t i, Span<float> coordinates) const;
    void copy(int64_t i, const Points &alike, int64_t from) const;
    void swap(int64_t a, int64_t b) const;

    // The squared distances of a range from one point of `alike`, from the start of `out`.
    void measure(Range range, const Points &alike, int64_t from, Scratch scratch, float *out) const;
    void pack(Span<const int64_t> candidates, const Panel &panel, Scratch scratch) const;
    // As Kernels::costs.
    void add_costs(Range range, const Panel &panel, Scratch scratch, float *out) const;

    // No more threads than a pass over so many points is worth.
    Parallel share_out(const Parallel &parallel, int64_t count) const {
        constexpr int64_t least_values = 20000;
        return parallel.at_most(1 + count * dimensions() / least_values);
    }

  private:
    bool is_whole() const { return form_ != EVENLY_COORDINATES_FLOAT32; }
    bool is_bytes() const { return form_ == EVENLY_COORDINATES_INT8; }
    int64_t whole_length() const { return round_up(dimensions_, 2); }
    // Whole register tiles, and about 16 KB.
    int64_t widened_at_once() const { return 12 * divide_up(512, dimensions_); }
    PointRun float_run(Range range) const;
    WholeRun whole_run(Range range, Scratch widened) const;
    // Calls `visit(run, first)` for runs that make up the range, in order.
    template <class Visit> void for_whole_runs(Range range, Scratch scratch, Visit visit) const;

    const Kernels *kernels_ = nullptr;
    int64_t dimensions_ = 0;
    int32_t form_ = 0;
    Dense<float> floats_;
    Dense<int16_t> shorts_;
    Dense<int8_t> bytes_;
    Span<float> scales_;
};

} // namespace evenly
