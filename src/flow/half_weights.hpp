// A flow's 16-bit weights, made ready for scoring.
//
// The scalar kernels read them in the file. For a vector set the matrices are packed anew, in the
// order in which one row reads them; see HalfKernels.
#pragma once

#include "flow/plan.hpp"

namespace evenly {

class HalfWeights {
  public:
    static bool run_on(const Kernels &kernels) { return kernels.half.forward_row != nullptr; }
    // The halves that packing takes. Needs valid degrees.
    static int64_t packed_count(const FlowStructure &structure, const Kernels &kernels);
    static HalfWeights layout(Arena &arena, const FlowShape &shape, const Kernels &kernels,
                              int64_t packed_count);
    // `plan` is built from `structure`. That, and `saved`, stay borrowed.
    void open(const FlowPlan &plan, const FlowStructure &structure, Span<const Half> saved);

    // The weights as the file has them, and the plan that says where each lies there.
    const FlowPlan &saved_plan() const { return saved_plan_; }
    const Half *saved() const { return saved_; }

    const Half *matrix(int32_t layer, int32_t map) const {
        return matrices_[layer * saved_plan_.shape().maps() + map];
    }

  private:
    FlowPlan saved_plan_;
    const Half *saved_ = nullptr;
    Span<Half> packed_; // empty for the scalar kernels
    Span<const Half *> matrices_;
};

} // namespace evenly
