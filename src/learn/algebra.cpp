#include "learn/algebra.hpp"

#include "learn/xtensor.hpp"

namespace evenly {
namespace {

using Index = xt::blas_index_t;
static_assert(std::is_same_v<Index, int32_t>, "workspaces hold LAPACK's 32-bit integers");

Index index(int64_t count) { return static_cast<Index>(count); }

template <class T>
void multiply(Product form, Dense<const T> a, Dense<const T> b, T keep, Dense<T> c) {
    auto result = tensor(c);
    xt::blas::gemm(tensor(a), tensor(b), result, form == Product::at_b, form == Product::a_bt, T{1},
                   keep);
}

// dsyevd needs 1 + 6n + 2n^2 reals and 3 + 5n integers. dgeqrf and dorgqr need n reals for the
// reflectors' factors and at least n more; they work in blocks of 32 if given 32n.
AlgebraWork take_work(Arena &arena, int64_t vectors) {
    const Span<double> reals = arena.take_aligned<double>(1 + vectors * (33 + 2 * vectors));
    return {reals, arena.take<int32_t>(3 + 5 * vectors)};
}

// LAPACK reads our rows as its columns. Both calls fail only on a wrong argument.
void orthonormalize(Dense<double> vectors, const AlgebraWork &work) {
    const Index length = index(vectors.columns);
    const Index count = index(vectors.rows);
    const Span<double> factors = work.reals.first(count);
    const Span<double> rest = work.reals.slice(count, work.reals.size - count);
    cxxlapack::geqrf<Index>(length, count, vectors.values.data, length, factors.data, rest.data,
                            index(rest.size));
    cxxlapack::orgqr<Index>(length, count, count, vectors.values.data, length, factors.data,
                            rest.data, index(rest.size));
}

Status eigenvectors(Dense<double> matrix, Span<double> values, const AlgebraWork &work,
                    Error *error) {
    const Index size = index(matrix.rows);
    const auto info = cxxlapack::syevd<Index>('V', 'L', size, matrix.values.data, size, values.data,
                                              work.reals.data, index(work.reals.size),
                                              work.integers.data, index(work.integers.size));
    if (info != 0)
        return fail(error, EVENLY_SYSTEM,
                    "LAPACK's dsyevd did not converge in PCA (info %d); try another seed",
                    static_cast<int>(info));
    return EVENLY_OK;
}

} // namespace

void gemm(Product form, Dense<const float> a, Dense<const float> b, float keep, Dense<float> c) {
    multiply(form, a, b, keep, c);
}

void gemm(Product form, Dense<const double> a, Dense<const double> b, double keep,
          Dense<double> c) {
    multiply(form, a, b, keep, c);
}

void lower_products(Dense<const float> rows, Dense<float> products) {
    const Index columns = index(rows.columns);
    cxxblas::syrk<Index>(cxxblas::RowMajor, cxxblas::Lower, cxxblas::Trans, columns,
                         index(rows.rows), 1.0F, rows.values.data, columns, 0.0F,
                         products.values.data, columns);
}

const Algebra blas_algebra = {int64_t{1} << 15, int64_t{1} << 28, take_work,
                              multiply<double>, orthonormalize,   eigenvectors};

} // namespace evenly
