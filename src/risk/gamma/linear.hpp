// Scores that see a shift or a change of scale, however thinly it is spread over the columns: ridge
// regressions of "is a compared row" on the coordinates and on their squares, and the distance from
// the centre.
#pragma once

#include "base/parallel.hpp"
#include "risk/gamma/pool.hpp"

namespace evenly {

class LinearScores {
  public:
    // For the coordinates and for their squares, the difference of the means and the regression;
    // then the distance, and its negative.
    static constexpr int64_t count = 6;
    static constexpr int64_t passes = 9;             // of conjugate gradients, for a regression
    static constexpr int64_t steps = 1 + 2 * passes; // the first standardises

    static LinearScores layout(Arena &arena, int64_t dimensions);

    // `scores` has `count` rows, with a value for each row of the pool.
    void step(int64_t number, const RowPool &pool, Dense<const float> points,
              const Parallel &parallel, Dense<float> scores);

  private:
    // The regression that leaves one fold out.
    struct Solver {
        Span<float> features, solution, residual, direction, product;
    };

    void standardise(const RowPool &pool, Dense<const float> points);
    void score_distances(Dense<const float> points, Span<float> outward, Span<float> inward) const;
    void describe(Span<const float> point, bool squared, Span<float> features) const;
    void start(int32_t fold, bool squared, const RowPool &pool, Dense<const float> points) const;
    void improve(int32_t fold, bool squared, const RowPool &pool, Dense<const float> points) const;

    Span<float> means_, factors_, square_means_;
    std::array<Solver, RowPool::folds> solvers_;
};

} // namespace evenly
