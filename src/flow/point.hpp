// The flow at one point, in double and without the kernels: its two maps and its input gradient.
#pragma once

#include "flow/flow.hpp"

namespace evenly {

class PointFlow {
  public:
    static PointFlow layout(Arena &arena, const FlowShape &shape);

    // Maps `point` to the latent space, in place, and returns its log-density.
    double forward(const Flow &flow, int32_t label, Span<double> point) const;
    // The gradient of the log-density at the point last given to forward().
    void gradient(const Flow &flow, Span<double> gradient) const;
    // Maps `point` back from the latent space, in place.
    void inverse(const Flow &flow, int32_t label, Span<double> point) const;

  private:
    // A layer's values are its x, its hidden units, then its outputs. The x of the layer after the
    // last is the latent point.
    Span<double> values(int32_t layer) const { return values_.row(layer, width_); }
    template <class Visit>
    void walk(const Flow &flow, int32_t layer, int32_t label, Visit visit) const;

    int64_t width_ = 0;
    Span<double> values_;
    Span<double> deltas_; // one layer's, in the order of its values
};

} // namespace evenly
