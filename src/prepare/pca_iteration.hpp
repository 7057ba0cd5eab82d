// PCA by subspace iteration, in double: multiply a few directions by the covariance, make them
// orthonormal, and repeat. The covariance is never formed, so memory is linear in the columns.
#pragma once

#include "base/dense.hpp"
#include "base/random.hpp"
#include "prepare/reducer_fitter.hpp"

namespace evenly {

struct AlgebraWork {
    Span<double> reals;
    Span<int32_t> integers;
};

// The linear algebra that the iteration runs on: plain loops, or BLAS.
struct Algebra {
    int64_t block_values; // how many of the rows' values to multiply at once; one row at least
    int64_t step_work;    // about how many multiplications a step does
    // For the calls below, on at most `vectors` rows.
    AlgebraWork (*take_work)(Arena &arena, int64_t vectors);
    // c = product + keep * c. With `keep` = 0, c is not read.
    void (*multiply)(Product form, Dense<const double> a, Dense<const double> b, double keep,
                     Dense<double> c);
    // Keeps the span of the rows. A row that adds nothing to those above it may become zero.
    void (*orthonormalize)(Dense<double> vectors, const AlgebraWork &work);
    // Replaces a symmetric matrix by its eigenvectors, one a row, smallest eigenvalue first.
    Status (*eigenvectors)(Dense<double> matrix, Span<double> values, const AlgebraWork &work,
                           Error *error);
};

// Sums over the rows, for each column.
struct ColumnSums {
    Span<double> values;
    Span<double> squares;
    int64_t rows = 0;

    void add(Span<const double> row);
    double mean(int64_t column) const { return values[column] / static_cast<double>(rows); }
    double mean_square(int64_t column) const { return squares[column] / static_cast<double>(rows); }
    double mean_squared_norm() const;
};

class PcaIteration {
  public:
    static constexpr int64_t most_dimensions = 8192; // keeps LAPACK's sizes within 32 bits

    [[nodiscard]] static Status check(const ReducerShape &shape, Error *error);
    static int64_t result_bytes(const ReducerShape &shape);
    // How many directions are iterated. Spare ones speed up the wanted ones.
    static int64_t width(int64_t rows, int64_t columns, int64_t dimensions);

    PcaIteration(Arena &arena, const ReducerShape &shape, const Algebra &algebra);

    // A bounded piece of the work, from the rows.
    [[nodiscard]] Status step(const ReducerInput &input, ReducerResult &result, Error *error);

    // For a caller that has the sum of x x' over the rows: start, add every row to sums(), and
    // iterate until converged. Then step() gives the result, or after resume() refines it first.
    void start(const ReducerInput &input);
    ColumnSums &sums() { return sums_; }
    [[nodiscard]] Status iterate_on(Dense<const double> products, Error *error);
    bool converged() const { return converged_; }
    double fraction() const;
    // The variance along the last wanted direction, as a share of the rows' mean squared norm.
    double least_share() const;
    void resume();

  private:
    bool multiply_some_rows(const ReducerInput &input);
    [[nodiscard]] Status finish_pass(int64_t work, Error *error);
    [[nodiscard]] Status estimate_variances(bool &settled, Error *error);
    double rounding_variance(const ReducerInput &input, Span<const double> direction) const;
    void finish(const ReducerInput &input, ReducerResult &result);

    const Algebra *algebra_;
    AlgebraWork work_;
    ColumnSums sums_;
    Dense<double> basis_;    // [width][columns], orthonormal
    Dense<double> product_;  // the basis times the covariance
    Dense<double> rotation_; // [width][width]: principal directions in terms of the basis
    Span<double> variances_; // along those, ascending
    Span<double> earlier_variances_;
    Dense<double> block_;    // of rows
    Span<double> projected_; // the block times the basis
    Span<float> saved_;
    int64_t wanted_ = 0; // 0 until started
    int64_t next_row_ = 0;
    int64_t passes_ = 0;
    bool converged_ = false;
};

} // namespace evenly
