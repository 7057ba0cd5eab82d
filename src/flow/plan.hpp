// A flow's structure, worked out for one instruction set: where each packed weight lies, and where
// each column goes between layers.
#pragma once

#include "base/arena.hpp"
#include "flow/structure.hpp"
#include "kernels/kernels.hpp"

namespace evenly {

inline Packing packing_of(const Kernels &kernels) { return {kernels.lanes, kernels.tile_outputs}; }

class FlowPlan {
  public:
    static FlowPlan layout(Arena &arena, const FlowShape &shape, const Kernels &kernels);
    // False if an order is not a permutation. The structure's arrays stay borrowed.
    [[nodiscard]] bool build(const FlowStructure &structure);

    const FlowShape &shape() const { return structure_.shape; }
    const Kernels &kernels() const { return *kernels_; }
    int64_t parameter_count() const { return parameter_count_; }
    int64_t padded(int64_t units) const { return round_up(units, kernels_->lanes); }

    const Stairs &stairs(int32_t layer, int32_t map) const {
        return stairs_[layer * shape().maps() + map];
    }
    // Where a class's weights on a layer's first hidden units start.
    int64_t label_offset(int32_t layer, int32_t label) const {
        return stairs(layer, 0).offset - (shape().classes - label) * padded(shape().widths[0]);
    }
    // Where the weight of `input` lies; input -1 is the bias.
    int64_t index(const Stairs &stairs, int32_t output, int32_t input) const {
        const int32_t lanes = kernels_->lanes;
        return stairs.offset + stairs.panel_start[output / lanes] + int64_t{input + 1} * lanes +
               output % lanes;
    }
    // The first layer's position for each column.
    Span<const int32_t> entry_slots() const { return slots_.row(0, shape().dimensions); }
    // The next layer's position, or after the last layer the column, for each position of `layer`.
    Span<const int32_t> slots(int32_t layer) const {
        return slots_.row(layer + 1, shape().dimensions);
    }

    // Between a model file's order and the packed one.
    void pack(Span<const float> saved, Span<float> packed) const;
    void pack(Span<const Half> saved, Span<float> packed) const;
    void unpack(Span<const float> packed, Span<float> saved) const;

  private:
    void build_stairs();
    void build_slots();
    template <class Visit> void for_each_saved(Visit visit) const;

    FlowStructure structure_;
    const Kernels *kernels_ = nullptr;
    Span<Stairs> stairs_;
    Span<int32_t> tables_; // every map's reach and panel_start
    Span<int32_t> slots_;
    int64_t parameter_count_ = 0;
};

} // namespace evenly
