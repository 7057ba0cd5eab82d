#include "flow/plan.hpp"

#include <algorithm>

namespace evenly {

FlowPlan FlowPlan::layout(Arena &arena, const FlowShape &shape, const Kernels &kernels) {
    FlowPlan plan;
    plan.structure_.shape = shape;
    plan.kernels_ = &kernels;
    int64_t panels = 0;
    for (int32_t map = 0; map < shape.maps(); ++map)
        panels += divide_up(shape.outputs(map), kernels.lanes);
    plan.stairs_ = arena.take<Stairs>(shape.layers * shape.maps());
    plan.tables_ = arena.take<int32_t>(shape.layers * panels * (kernels.lanes + 1));
    plan.slots_ = arena.take<int32_t>(int64_t{shape.layers + 1} * shape.dimensions);
    return plan;
}

bool FlowPlan::build(const FlowStructure &structure) {
    structure_ = structure;
    if (!structure.orders_valid(slots_.first(shape().dimensions))) return false;
    build_stairs();
    build_slots();
    return true;
}

void FlowPlan::build_stairs() {
    const int32_t lanes = kernels_->lanes;
    int32_t *table = tables_.data;
    int64_t offset = 0;
    for (int32_t layer = 0; layer < shape().layers; ++layer) {
        offset += shape().classes * padded(shape().widths[0]);
        for (int32_t map = 0; map < shape().maps(); ++map) {
            const int32_t outputs = shape().outputs(map);
            const Span<int32_t> reach(table, padded(outputs));
            const Span<int32_t> panel_start(reach.end(), reach.size / lanes);
            table = panel_start.end();
            structure_.for_each_reach(layer, map, [&](int32_t o, int32_t own) { reach[o] = own; });
            std::fill(reach.begin() + outputs, reach.end(), reach[outputs - 1]);
            int64_t size = 0;
            for (int64_t panel = 0; panel < panel_start.size; ++panel) {
                panel_start[panel] = static_cast<int32_t>(size);
                size += packing_of(*kernels_).panel_floats(reach[(panel + 1) * lanes - 1]);
            }
            stairs_[layer * shape().maps() + map] = {shape().inputs(map), outputs, reach.data,
                                                     panel_start.data, offset};
            offset += size;
        }
    }
    parameter_count_ = offset;
}

// Works from the last layer back. Row 0 always holds each column's position in the layer after the
// current one, and so ends as the entry slots.
void FlowPlan::build_slots() {
    const int32_t dimensions = shape().dimensions;
    const Span<int32_t> position_of = slots_.row(0, dimensions);
    for (int32_t column = 0; column < dimensions; ++column) position_of[column] = column;
    for (int32_t layer = shape().layers - 1; layer >= 0; --layer) {
        const Span<const int32_t> order = structure_.order.row(layer, dimensions);
        for (int32_t position = 0; position < dimensions; ++position) {
            slots_.row(layer + 1, dimensions)[position] = position_of[order[position]];
            position_of[order[position]] = position;
        }
    }
}

// Calls `visit` with the packed index of each parameter, in a model file's order.
template <class Visit> void FlowPlan::for_each_saved(Visit visit) const {
    for (int32_t layer = 0; layer < shape().layers; ++layer) {
        for (int32_t label = 0; label < shape().classes; ++label)
            for (int32_t unit = 0; unit < shape().widths[0]; ++unit)
                visit(label_offset(layer, label) + unit);
        for (int32_t map = 0; map < shape().maps(); ++map) {
            const Stairs &matrix = stairs(layer, map);
            for (int32_t output = 0; output < matrix.outputs; ++output) {
                const int64_t bias = index(matrix, output, -1);
                for (int64_t i = 0; i <= matrix.reach[output]; ++i)
                    visit(bias + i * kernels_->lanes);
            }
        }
    }
}

void FlowPlan::pack(Span<const float> saved, Span<float> packed) const {
    std::fill_n(packed.data, parameter_count_, 0.0F);
    int64_t next = 0;
    for_each_saved([&](int64_t place) { packed[place] = saved[next++]; });
}

void FlowPlan::pack(Span<const Half> saved, Span<float> packed) const {
    std::fill_n(packed.data, parameter_count_, 0.0F);
    int64_t next = 0;
    for_each_saved([&](int64_t place) { packed[place] = from_half(saved[next++]); });
}

void FlowPlan::unpack(Span<const float> packed, Span<float> saved) const {
    int64_t next = 0;
    for_each_saved([&](int64_t place) { saved[next++] = packed[place]; });
}

} // namespace evenly
