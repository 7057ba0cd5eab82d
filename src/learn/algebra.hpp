// Products and factorisations on OpenBLAS, in the caller's memory. No table may be empty, and each
// side must be below 2^31.
#pragma once

#include "base/dense.hpp"
#include "prepare/pca_iteration.hpp"

namespace evenly {

// c = product + keep * c. With `keep` = 0, c is not read.
void gemm(Product form, Dense<const float> a, Dense<const float> b, float keep, Dense<float> c);
void gemm(Product form, Dense<const double> a, Dense<const double> b, double keep, Dense<double> c);

// Writes the lower triangle of rows' rows, at half the cost of gemm.
void lower_products(Dense<const float> rows, Dense<float> products);

extern const Algebra blas_algebra;

} // namespace evenly
