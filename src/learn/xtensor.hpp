// The one place that includes xtensor (0.24 or later) and xtensor-blas. They are slow to compile.
#pragma once

// Without this, xtensor-blas may use its own loops in place of OpenBLAS.
#define HAVE_CBLAS 1
#define XTENSOR_DISABLE_EXCEPTIONS

#if __has_include(<xtensor/containers/xadapt.hpp>)
#include <xtensor/containers/xadapt.hpp>
#else
#include <xtensor/xadapt.hpp>
#endif
#include <xtensor-blas/xblas.hpp>
#include <xtensor-blas/xlapack.hpp>

#include <array>

#include "base/dense.hpp"

namespace evenly {

// A shape of fixed rank keeps the adaptor off the heap, and a layout known when compiling keeps
// xt::blas from copying it.
template <class T> auto tensor(Dense<T> table) {
    const std::array<size_t, 2> shape = {static_cast<size_t>(table.rows),
                                         static_cast<size_t>(table.columns)};
    return xt::adapt<xt::layout_type::row_major>(static_cast<T *>(table.values.data),
                                                 shape[0] * shape[1], xt::no_ownership(), shape);
}

} // namespace evenly
