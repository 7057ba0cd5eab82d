// Rows as points, in an order of the job's own.
#pragma once

#include <algorithm>

#include "base/arena.hpp"
#include "base/dense.hpp"
#include "kernels/kernels.hpp"

namespace evenly {

struct Points {
    Dense<float> coordinates;
    Span<Point> points;
    Span<int64_t> rows; // the number of each one's row

    static Points layout(Arena &arena, int64_t count, int64_t dimensions) {
        return {{arena.take_aligned<float>(times(count, dimensions)), count, dimensions},
                arena.take<Point>(count),
                arena.take<int64_t>(count)};
    }

    int64_t size() const { return rows.size; }

    PointRun run(int64_t first, int64_t count) const {
        return {coordinates[first].data, &points[first], count, coordinates.columns};
    }

    void swap(int64_t a, int64_t b) const {
        if (a == b) return;
        std::swap_ranges(coordinates[a].begin(), coordinates[a].end(), coordinates[b].begin());
        std::swap(points[a], points[b]);
        std::swap(rows[a], rows[b]);
    }

    static int64_t panel_size(int64_t dimensions) { return (1 + dimensions) * panel_points; }

    // Writes point i to one lane of a panel for the distance kernels.
    void pack(int64_t i, int64_t lane, Span<float> panel) const {
        panel[lane] = points[i].norm;
        for (int64_t j = 0; j < coordinates.columns; ++j)
            panel[(1 + j) * panel_points + lane] = -2 * coordinates[i][j];
    }
};

// A run of points, from `first` up to `end`.
struct Range {
    int64_t first = 0;
    int64_t end = 0;

    int64_t size() const { return end - first; }
};

} // namespace evenly
