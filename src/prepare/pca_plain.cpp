// The reducer fitter that needs no BLAS: the PCA iteration on plain loops, one row at a time.
#include <cmath>

#include "evenly/model.h"
#include "prepare/jacobi.hpp"
#include "prepare/pca_iteration.hpp"

namespace evenly {
namespace {

AlgebraWork take_work(Arena &arena, int64_t vectors) {
    return {arena.take<double>(times(vectors, vectors)), {}};
}

void multiply(Product form, Dense<const double> a, Dense<const double> b, double keep,
              Dense<double> c) {
    if (keep != 1)
        for (double &value : c.values) value = keep == 0 ? 0 : keep * value;
    for (int64_t i = 0; i < c.rows; ++i) {
        for (int64_t k = 0; k < b.rows; ++k) {
            if (form == Product::a_bt)
                c[i][k] += dot(a[i], b[k]);
            else
                add_scaled(form == Product::a_b ? a[i][k] : a[k][i], b[k], c[i]);
        }
    }
}

// Takes the rows above out of row i, and returns the length that is left.
double remove_rows_above(Dense<double> vectors, int64_t i) {
    for (int64_t k = 0; k < i; ++k)
        add_scaled(-dot(vectors[i], vectors[k]), vectors[k], vectors[i]);
    return std::sqrt(dot(vectors[i], vectors[i]));
}

// Gram-Schmidt, twice. If the second round still removes much, only rounding was left.
void orthonormalize(Dense<double> vectors, const AlgebraWork & /*work*/) {
    for (int64_t i = 0; i < vectors.rows; ++i) {
        const double once = remove_rows_above(vectors, i);
        const double twice = remove_rows_above(vectors, i);
        const double factor = twice > 0.5 * once ? 1 / twice : 0;
        for (double &value : vectors[i]) value *= factor;
    }
}

Status eigenvectors(Dense<double> vectors, Span<double> values, const AlgebraWork &work,
                    Error * /*error*/) {
    const int64_t size = vectors.rows;
    const Dense<double> matrix(work.reals, size, size);
    std::copy(vectors.values.begin(), vectors.values.end(), matrix.values.begin());
    for (Jacobi jacobi(matrix, vectors); jacobi.sweep();) continue;

    for (int64_t i = 0; i < size; ++i) values[i] = matrix[i][i];
    for (int64_t i = 0; i < size; ++i) {
        const int64_t least = std::min_element(&values[i], values.end()) - values.begin();
        if (least == i) continue;
        std::swap(values[i], values[least]);
        std::swap_ranges(vectors[i].begin(), vectors[i].end(), vectors[least].begin());
    }
    return EVENLY_OK;
}

constexpr Algebra plain_algebra = {1,        int64_t{1} << 18, take_work,
                                   multiply, orthonormalize,   eigenvectors};

Status check(const ReducerShape &shape, Error *error) {
    if (shape.kind != EVENLY_REDUCE_PCA)
        return fail(error, EVENLY_UNSUPPORTED,
                    "fitting UMAP needs BLAS, which is not used here; choose PCA, or load a model "
                    "that was fitted elsewhere");
    return PcaIteration::check(shape, error);
}

void *layout(Arena &arena, const ReducerShape &shape) {
    return arena.put(PcaIteration(arena, shape, plain_algebra));
}

Status step(void *state, const ReducerInput &input, const Parallel & /*parallel*/,
            ReducerResult &result, Error *error) {
    return static_cast<PcaIteration *>(state)->step(input, result, error);
}

} // namespace

const ReducerFitter plain_reducer_fitter = {check, PcaIteration::result_bytes, layout, step};

} // namespace evenly
