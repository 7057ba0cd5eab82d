// Weights that give the classes equal totals, and each class's groups equal parts of its own.
#pragma once

#include "base/arena.hpp"
#include "evenly/weights.h"

namespace evenly {

class GroupWeights {
  public:
    GroupWeights() = default;
    // `looks` is `classes`, or 1 if no looks will be given.
    GroupWeights(Arena &arena, int64_t classes, int64_t looks);

    // Without `looks`, a class is one group. `weights` arrives with the share of its group's weight
    // that each row keeps, and leaves with mean 1.
    void weigh(Labels labels, Labels looks, Span<double> weights);

    // Describes the weights that weigh() last gave. `summary` arrives with its `class_shares` set.
    void describe(Span<const double> weights, evenly_weight_summary &summary) const;
    int64_t classes() const { return shares_.size; }

  private:
    Span<double> groups_; // [classes][looks]: their rows, and then the weight of one
    Span<double> class_rows_, shares_;
    int64_t looks_ = 0;
    bool has_small_class_ = false;
};

} // namespace evenly
