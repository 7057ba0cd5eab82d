// How far a network has moved from its initial weights, and which checkpoint to keep.
#pragma once

#include "base/matrix.hpp"
#include "evenly/risk.h"

namespace evenly {

using Movement = evenly_movement;

// Of one shape. A precision that was not given has no data.
struct TensorPair {
    MatrixView initial;
    MatrixView current;
    MatrixView precision;
    MatrixView posterior_precision;
};

// Leaves `movement` alone on failure.
[[nodiscard]] Status add_movement(const TensorPair &tensors, Movement &movement, Error *error);

[[nodiscard]] Status choose_checkpoint(Span<const double> distances, Span<const double> risks,
                                       double max_risk, int64_t &checkpoint, Error *error);

} // namespace evenly
