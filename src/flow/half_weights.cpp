#include "flow/half_weights.hpp"

#include <algorithm>

namespace evenly {
namespace {

// Packs one matrix, whose stairs are those of the file. Returns where it ends.
Half *pack(const Stairs &stairs, const Half *saved, Half *panel) {
    for (int32_t first = 0; first < stairs.outputs; first += half_panel) {
        const int32_t last = std::min(first + half_panel, stairs.outputs);
        const int64_t size = int64_t{1 + stairs.reach[last - 1]} * half_panel;
        std::fill_n(panel, size, Half{0});
        for (int32_t output = first; output < last; ++output)
            for (int64_t k = 0; k <= stairs.reach[output]; ++k)
                panel[k * half_panel + output - first] = *saved++;
        panel += size;
    }
    return panel;
}

} // namespace

int64_t HalfWeights::packed_count(const FlowStructure &structure, const Kernels &kernels) {
    FlowStructure matrices = structure;
    matrices.shape.classes = 0; // the label weights stay in the file
    return kernels.lanes > 1 ? matrices.parameter_count({half_panel, 1}) : 0;
}

HalfWeights HalfWeights::layout(Arena &arena, const FlowShape &shape, const Kernels &kernels,
                                int64_t packed_count) {
    HalfWeights weights;
    weights.matrices_ = arena.take<const Half *>(int64_t{shape.layers} * shape.maps());
    if (kernels.lanes == 1) return weights;
    weights.saved_plan_ = FlowPlan::layout(arena, shape, *find_kernels(EVENLY_KERNELS_SCALAR));
    weights.packed_ = arena.take_aligned<Half>(packed_count);
    return weights;
}

void HalfWeights::open(const FlowPlan &plan, const FlowStructure &structure,
                       Span<const Half> saved) {
    saved_ = saved.data;
    if (packed_.empty())
        saved_plan_ = plan;
    else if (!saved_plan_.build(structure))
        __builtin_trap(); // `plan` was built from the same orders
    Half *next = packed_.data;
    const Half **matrix = matrices_.data;
    for (int32_t layer = 0; layer < plan.shape().layers; ++layer)
        for (int32_t map = 0; map < plan.shape().maps(); ++map) {
            const Stairs &stairs = saved_plan_.stairs(layer, map);
            *matrix++ = packed_.empty() ? saved_ + stairs.offset : next;
            if (!packed_.empty()) next = pack(stairs, saved_ + stairs.offset, next);
        }
}

} // namespace evenly
