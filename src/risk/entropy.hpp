// The binned entropy of points in a box, and the paper's greedy adversary.
#pragma once

#include "base/arena.hpp"
#include "base/matrix.hpp"
#include "evenly/risk.h"
#include "risk/box.hpp"

namespace evenly {

// Holds the points and not the cells, so its memory does not depend on the grid.
class Histogram {
  public:
    static Histogram layout(Arena &arena, int64_t points);

    // Fails on a point outside the box, or on too many cells.
    [[nodiscard]] Status fill(const MatrixView &points, const Box &box, int64_t bins, Error *error);

    evenly_entropy_report report() const;

    // `chosen` is empty, or has a place for each point. This uses up the histogram.
    [[nodiscard]] Status attack(Span<const double> losses, double gamma, Span<uint8_t> chosen,
                                evenly_estimate &estimate, Error *error);

  private:
    struct Entry {
        int64_t row;
        int64_t cell;
        int64_t depth; // how many entries of its cell come before it
    };

    void number_within_cells();
    double entropy() const;

    Span<Entry> entries_;
    int64_t cells_ = 1;
};

} // namespace evenly
