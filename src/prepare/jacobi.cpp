#include "prepare/jacobi.hpp"

#include <cmath>

namespace evenly {

Jacobi::Jacobi(Dense<double> matrix, Dense<double> vectors) : matrix_(matrix), vectors_(vectors) {
    for (int64_t i = 0; i < matrix.rows; ++i) {
        for (int64_t j = 0; j < i; ++j) matrix[j][i] = matrix[i][j];
        for (int64_t j = 0; j < matrix.rows; ++j) vectors[i][j] = i == j ? 1 : 0;
    }
}

// The Jacobi rotation that clears entry (p, q), unless that is negligible already.
bool Jacobi::rotate(int64_t p, int64_t q) const {
    if (std::abs(matrix_[p][q]) <= 0x1p-53 * std::sqrt(std::abs(matrix_[p][p] * matrix_[q][q])))
        return false;
    const double cotangent = (matrix_[q][q] - matrix_[p][p]) / (2 * matrix_[p][q]);
    const double tangent =
        std::copysign(1.0, cotangent) / (std::abs(cotangent) + std::hypot(cotangent, 1.0));
    const double cosine = 1 / std::hypot(tangent, 1.0);
    const auto turn = [&](double &x, double &y) {
        const double turned = cosine * (x - tangent * y);
        y = cosine * (y + tangent * x);
        x = turned;
    };
    for (int64_t j = 0; j < matrix_.rows; ++j) turn(matrix_[p][j], matrix_[q][j]);
    for (int64_t j = 0; j < matrix_.rows; ++j) turn(matrix_[j][p], matrix_[j][q]);
    for (int64_t j = 0; j < matrix_.rows; ++j) turn(vectors_[p][j], vectors_[q][j]);
    matrix_[p][q] = matrix_[q][p] = 0;
    return true;
}

bool Jacobi::sweep() {
    constexpr int most_sweeps = 40; // convergence is quadratic, so about ten are used
    bool moved = false;
    for (int64_t p = 0; p < matrix_.rows; ++p)
        for (int64_t q = p + 1; q < matrix_.rows; ++q) moved = rotate(p, q) || moved;
    return moved && ++sweeps_ < most_sweeps;
}

} // namespace evenly
