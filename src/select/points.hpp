// Rows as points, in an order of the job's own.
//
// The coordinates are held as floats or, in a quarter of the memory, as bytes that each point's own
// scale multiplies. A point then *is* its rounded coordinates, so equal rows are still exactly 0
// apart. The kernels always get floats: bytes are widened a few points at a time.
#pragma once

#include <algorithm>

#include "base/arena.hpp"
#include "base/dense.hpp"
#include "base/parallel.hpp"
#include "kernels/kernels.hpp"

namespace evenly {

// A run of points, from `first` up to `end`.
struct Range {
    int64_t first = 0;
    int64_t end = 0;

    int64_t size() const { return end - first; }
};

class Points {
  public:
    Span<Point> points;
    Span<int64_t> rows; // the number of each one's row

    static Points layout(Arena &arena, int64_t count, int64_t dimensions, bool as_bytes,
                         const Kernels &kernels);

    int64_t size() const { return rows.size; }
    int64_t dimensions() const { return floats_.columns; }

    // Also sets its norm. It may round `coordinates`.
    void set(int64_t i, Span<float> coordinates) const;
    void get(int64_t i, Span<float> coordinates) const { read({i, i + 1}, coordinates.data); }
    void swap(int64_t a, int64_t b) const;

    // No more threads than a pass over so many points is worth.
    Parallel share_out(const Parallel &parallel, int64_t count) const {
        constexpr int64_t least_values = 20000;
        return parallel.at_most(1 + count * dimensions() / least_values);
    }
    // Memory for one thread's calls of for_runs().
    Span<float> take_scratch(Arena &arena) const {
        return arena.take_aligned<float>(as_bytes() ? widened_at_once() * dimensions() : 0);
    }
    // Calls `visit(run, first)` for runs that make up the range, in order.
    template <class Visit> void for_runs(Range range, Span<float> scratch, Visit visit) const {
        const int64_t most = as_bytes() ? widened_at_once() : range.size();
        for (int64_t first = range.first; first < range.end; first += most) {
            const int64_t count = std::min(most, range.end - first);
            if (as_bytes()) read({first, first + count}, scratch.data);
            const float *coordinates = as_bytes() ? scratch.data : floats_[first].data;
            visit(PointRun{coordinates, &points[first], count, dimensions()}, first);
        }
    }

  private:
    bool as_bytes() const { return bytes_.columns > 0; }
    // Whole register tiles, and about 16 KB.
    int64_t widened_at_once() const { return 8 * divide_up(512, dimensions()); }
    void read(Range range, float *out) const;

    const Kernels *kernels_ = nullptr;
    Dense<float> floats_;
    Dense<int8_t> bytes_;
    Span<float> scales_;
};

// Points across the lanes, as the distance kernels take them.
struct Panel {
    static int64_t size(int64_t dimensions) { return (1 + dimensions) * panel_points; }

    static void pack(Span<const float> coordinates, int64_t lane, Span<float> panel) {
        panel[lane] = dot(coordinates, coordinates);
        for (int64_t j = 0; j < coordinates.size; ++j)
            panel[(1 + j) * panel_points + lane] = -2 * coordinates[j];
    }
};

} // namespace evenly
