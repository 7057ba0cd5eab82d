// A fitted reducer, as it lies in a model file. Applying one needs no BLAS.
#pragma once

#include "base/span.hpp"
#include "base/status.hpp"
#include "kernels/dots.hpp"

namespace evenly {

// Its input is a standardised row: (x - center) * factor, of about unit size, finite, and 0 in
// constant columns. An outlier's values may reach 1e15.
struct Reducer {
    int32_t kind = 0; // EVENLY_REDUCE_PCA or EVENLY_REDUCE_UMAP
    int64_t columns = 0;
    int64_t dimensions = 0;
    Bytes bytes;

    // Checks every size against `columns` and `dimensions`, and points into `bytes`. It reads no
    // array, so `bytes` may have any alignment. Fails with EVENLY_BAD_FILE.
    [[nodiscard]] static Status parse(Bytes bytes, int32_t kind, int64_t columns,
                                      int64_t dimensions, Reducer &reducer, Error *error);
    // Checks the arrays' values. From here on the bytes must be 8-aligned.
    [[nodiscard]] Status check_values(Error *error) const;

    // The most floats of scratch that apply() needs for `count` rows, for any reducer of at most
    // this shape.
    static int64_t scratch_floats(int32_t kind, int64_t columns, int64_t dimensions, int64_t count);

    // `rows` is [count][columns] and `out` [count][dimensions]. Each row's image is finite and a
    // pure function of that row.
    void apply(DotsKernel dots, Span<const float> rows, int64_t count, Span<float> scratch,
               Span<float> out) const;

    // For PCA: the squared length of the part of a row that its directions leave out.
    double squared_residual(Span<const double> row) const;
};

} // namespace evenly
