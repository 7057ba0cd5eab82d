// A bounded domain with sides along the axes.
#pragma once

#include <cmath>

#include "base/span.hpp"
#include "base/status.hpp"

namespace evenly {

struct Box {
    Span<const double> lower;
    Span<const double> upper;

    int64_t dimensions() const { return lower.size; }
    double side(int64_t axis) const { return upper[axis] - lower[axis]; }
    bool spans(int64_t axis, double value) const {
        return value >= lower[axis] && value <= upper[axis];
    }

    [[nodiscard]] Status check(Error *error) const {
        for (int64_t axis = 0; axis < dimensions(); ++axis)
            if (!(side(axis) > 0 && std::isfinite(side(axis))))
                return fail_at(error, EVENLY_BAD_ARGUMENT, -1, axis,
                               "in column %lld the box runs from %g to %g; both must be finite, "
                               "with lower below upper",
                               lld(axis), lower[axis], upper[axis]);
        return EVENLY_OK;
    }
};

} // namespace evenly
