// One score from several, by a logistic regression in which no score counts against itself. A score
// that only fits noise then gets no say.
#pragma once

#include "risk/gamma/pool.hpp"

namespace evenly {

class Blend {
  public:
    static constexpr int64_t most_scores = 15;
    static constexpr int64_t steps = 12; // of Newton's method

    // The first step standardises `scores`. Each leaves the blend so far in `blended`.
    void step(int64_t number, const RowPool &pool, Dense<float> scores, Span<double> blended);

    // How many of the scores have a say.
    int64_t used() const;

  private:
    using Factors = std::array<double, 1 + most_scores>; // the first is the intercept

    static double apply(const Factors &factors, const RowPool &pool, Dense<const float> scores,
                        Span<double> blended);
    Factors newton_target(const RowPool &pool, Dense<const float> scores,
                          Span<const double> blended) const;

    Factors factors_{};
    double loss_ = 0;
};

} // namespace evenly
