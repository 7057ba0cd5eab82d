// A shortcut is the same trait in either class, so it moves the rows of both in one direction. Two
// classes that each consist of several kinds of row can lie apart much as a shortcut's groups do,
// but the kinds then differ in unrelated ways.
#pragma once

#include "base/arena.hpp"
#include "base/dense.hpp"
#include "shortcut/discriminant.hpp"

namespace evenly {

// For two classes. With more, a pair of them shares too few rows to give a direction.
class TraitLikeness {
  public:
    TraitLikeness() = default;
    TraitLikeness(Arena &arena, int64_t features);

    void start();
    // The last feature is the constant 1.
    void add(Span<const float> features, int32_t label, int32_t look, double weight);
    // Between the two classes' steps from the mean of look 0 to that of look 1, or 0 if a class has
    // only one look. It is taken in the metric of the covariance inside the four groups, so the
    // columns' units do not count. `probe` was trained on the same rows and weights.
    double cosine(const Discriminant &probe) const;

  private:
    Dense<double> sums_; // [label][look]
};

} // namespace evenly
