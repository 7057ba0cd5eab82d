#include "flow/structure.hpp"

#include <algorithm>

namespace evenly {

int64_t FlowShape::units_before(int32_t level) const {
    int64_t count = 0;
    for (int32_t i = 0; i < level; ++i) count += widths[i];
    return count;
}

int32_t FlowShape::widest() const { return *std::max_element(widths.begin(), widths.end()); }

Status FlowShape::check(Error *error) const {
    EVENLY_TRY(check_count(layers, 1, EVENLY_MAX_LAYERS, "layers", error));
    EVENLY_TRY(check_count(dimensions, 1, EVENLY_MAX_COLUMNS, "dimensions", error));
    EVENLY_TRY(check_count(classes, 0, int64_t{2} * EVENLY_MAX_CLASSES, "classes", error));
    EVENLY_TRY(check_count(depth, 1, EVENLY_MAX_DEPTH, "depth", error));
    for (int32_t level = 0; level < depth; ++level)
        EVENLY_TRY(check_count(widths[level], 1, EVENLY_MAX_HIDDEN, "hidden", error));
    return EVENLY_OK;
}

// Within the limits that check() sets, none of the counts below can overflow.
int64_t most_parameters(const FlowShape &shape, const Packing &packing) {
    int64_t count = shape.classes * round_up(shape.widths[0], packing.lanes);
    for (int32_t map = 0; map < shape.maps(); ++map)
        count +=
            divide_up(shape.outputs(map), packing.lanes) * packing.panel_floats(shape.inputs(map));
    return count * shape.layers;
}

bool FlowStructure::degrees_valid() const {
    for (int32_t layer = 0; layer < shape.layers; ++layer)
        for (int32_t level = 0; level < shape.depth; ++level) {
            int32_t previous = 0;
            for (int32_t unit = 0; unit < shape.widths[level]; ++unit) {
                const int32_t own = degree(layer, level, unit);
                if (own < previous || own > shape.dimensions) return false;
                previous = own;
            }
        }
    return true;
}

bool FlowStructure::orders_valid(Span<int32_t> seen) const {
    std::fill(seen.begin(), seen.end(), -1);
    for (int32_t layer = 0; layer < shape.layers; ++layer)
        for (const int32_t column : order.row(layer, shape.dimensions)) {
            if (column < 0 || column >= shape.dimensions || seen[column] == layer) return false;
            seen[column] = layer;
        }
    return true;
}

int64_t FlowStructure::parameter_count(const Packing &packing) const {
    int64_t count = shape.classes * round_up(shape.widths[0], packing.lanes) * shape.layers;
    for (int32_t layer = 0; layer < shape.layers; ++layer)
        for (int32_t map = 0; map < shape.maps(); ++map)
            for_each_reach(layer, map, [&](int32_t output, int32_t reach) {
                if ((output + 1) % packing.lanes == 0 || output + 1 == shape.outputs(map))
                    count += packing.panel_floats(reach);
            });
    return count;
}

FlowStructure spread_structure(const FlowShape &shape, Span<int32_t> order, Span<int32_t> degrees) {
    const int32_t dimensions = shape.dimensions;
    // A unit of degree 0 is of use only if there is a label for it to see.
    const int64_t lowest = shape.classes > 0 || dimensions == 1 ? 0 : 1;
    int64_t next = 0;
    for (int32_t layer = 0; layer < shape.layers; ++layer) {
        for (int32_t position = 0; position < dimensions; ++position)
            order.row(layer, dimensions)[position] =
                layer % 2 == 0 ? position : dimensions - 1 - position;
        for (int32_t level = 0; level < shape.depth; ++level)
            for (int32_t unit = 0; unit < shape.widths[level]; ++unit)
                degrees[next++] = lowest + unit * (dimensions - lowest) / shape.widths[level];
    }
    return {shape, order.first(int64_t{shape.layers} * dimensions), degrees.first(next)};
}

} // namespace evenly
