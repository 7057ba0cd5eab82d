// What a fit asks of whoever fits its reducer. It is a table of functions so that a collector can
// fit without linking BLAS.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/arena.hpp"
#include "base/matrix.hpp"
#include "base/parallel.hpp"
#include "kernels/dots.hpp"

namespace evenly {

// The caller's columns, moved and scaled in double to where float32 can hold them.
struct Standardizer {
    Span<const double> center;
    Span<const double> factor; // 0 for a constant column

    template <class T> void apply(Span<const double> values, Span<T> out) const {
        for (int64_t j = 0; j < center.size; ++j)
            out[j] = static_cast<T>(std::clamp(scaled(j, values[j]), -1e15, 1e15));
    }
    double scaled(int64_t column, double value) const { // a gap lies at the centre
        const double moved = (value - center[column]) * factor[column];
        return std::isnan(moved) ? 0 : moved;
    }
};

// Known before any value is read.
struct ReducerShape {
    int32_t kind = 0;       // EVENLY_REDUCE_PCA or EVENLY_REDUCE_UMAP
    int64_t rows = 0;       // at most
    int64_t columns = 0;    // exactly
    int64_t dimensions = 0; // at most; not above `columns`
    int64_t threads = 1;    // at most
};

struct ReducerInput {
    MatrixView rows;
    Span<const int64_t> picked; // the rows to fit on, ascending: two or more, finite, no outliers
    Standardizer standardizer;  // only roughly centres
    int64_t dimensions = 0;     // wanted; not above the shape's
    uint64_t seed = 0;
    DotsKernel dots = nullptr;

    // Standardised row i of the picked ones.
    void read(int64_t i, Span<double> values) const {
        rows.read(picked[i], values);
        standardizer.apply<double>(values, values);
    }
};

struct ReducerResult {
    bool done = false;
    double fraction = 0;
    int64_t dimensions = 0; // when done: as wanted, or the numerical rank if lower, which may be 0
    Bytes bytes;            // when done: for Reducer::parse; 8-aligned, in the fitter's state
};

struct ReducerFitter {
    // Fails for a shape that this fitter cannot serve, saying what to do.
    Status (*check)(const ReducerShape &shape, Error *error);
    // The most that ReducerResult::bytes can hold.
    int64_t (*result_bytes)(const ReducerShape &shape);
    // A fresh state, or null when counting.
    void *(*layout)(Arena &arena, const ReducerShape &shape);
    // A bounded piece of the work. Every call gets the same input.
    Status (*step)(void *state, const ReducerInput &input, const Parallel &parallel,
                   ReducerResult &result, Error *error);
};

// PCA by subspace iteration, with no BLAS. It refuses UMAP.
extern const ReducerFitter plain_reducer_fitter;
// PCA and UMAP. Defined in src/learn, so only in builds where EVENLY_HAVE_BLAS is 1.
extern const ReducerFitter blas_reducer_fitter;

} // namespace evenly
