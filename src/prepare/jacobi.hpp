// The eigenvectors of a symmetric matrix by Jacobi's rotations, a sweep at a time and without BLAS.
#pragma once

#include "base/dense.hpp"

namespace evenly {

class Jacobi {
  public:
    Jacobi() = default;
    // Reads the lower triangle of `matrix`, and borrows both.
    Jacobi(Dense<double> matrix, Dense<double> vectors);

    // Returns false once the diagonal of `matrix` holds the eigenvalues, in no order, and each row
    // of `vectors` the eigenvector of one.
    bool sweep();

  private:
    bool rotate(int64_t p, int64_t q) const;

    Dense<double> matrix_, vectors_;
    int sweeps_ = 0;
};

} // namespace evenly
