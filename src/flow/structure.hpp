// What a masked autoregressive flow looks like, apart from its weights.
//
// Each layer takes the columns in its own order, and has a ReLU network of depth + 1 linear maps. A
// hidden unit of degree k sees the label and the first k positions. Position p takes its shift and
// scale from outputs 2p and 2p + 1, which read the units of degree up to p.
#pragma once

#include <array>
#include <cstring>

#include "base/span.hpp"
#include "base/status.hpp"

namespace evenly {

struct FlowShape {
    int32_t dimensions = 0;
    int32_t classes = 0;
    int32_t layers = 0;
    int32_t depth = 0;
    std::array<int32_t, EVENLY_MAX_DEPTH> widths{};
    // A row's labels past its first. Each is one of `classes`, and their weights add up.
    int32_t more_labels = 0;

    int32_t labels() const { return classes > 0 ? 1 + more_labels : 0; } // of a row
    int32_t maps() const { return depth + 1; }
    int32_t inputs(int32_t map) const { return map == 0 ? dimensions : widths[map - 1]; }
    int32_t outputs(int32_t map) const { return map == depth ? 2 * dimensions : widths[map]; }
    // The hidden units of one layer that come before `level`.
    int64_t units_before(int32_t level) const;
    int64_t units() const { return units_before(depth); }
    int32_t widest() const;

    [[nodiscard]] Status check(Error *error) const;
};

// How parameters are packed; see kernels.hpp. The default is a model file's order: for each layer,
// the label weights [class][unit], then for each map and output, its bias and its unmasked weights.
struct Packing {
    int32_t lanes = 1;
    int32_t input_step = 1;

    int64_t panel_floats(int32_t reach) const { return (1 + round_up(reach, input_step)) * lanes; }
};

// No flow of this shape, or of fewer dimensions, has more parameters.
int64_t most_parameters(const FlowShape &shape, const Packing &packing);

struct FlowStructure {
    FlowShape shape;
    Span<const int32_t> order;   // [layer][position]: the column there
    Span<const int32_t> degrees; // [layer][level][unit], never falling within a level

    // Sizing reads degrees from bytes of any alignment.
    int32_t degree(int32_t layer, int32_t level, int32_t unit) const {
        const int64_t index = layer * shape.units() + shape.units_before(level) + unit;
        int32_t value = 0;
        std::memcpy(&value, reinterpret_cast<const char *>(degrees.data) + 4 * index, 4);
        return value;
    }

    // Calls `visit(output, reach)` for each output of a map, in order.
    template <class Visit> void for_each_reach(int32_t layer, int32_t map, Visit visit) const {
        int32_t reach = 0;
        for (int32_t output = 0; output < shape.outputs(map); ++output) {
            const int32_t own = map == shape.depth ? output / 2 : degree(layer, map, output);
            if (map == 0) reach = own;
            while (map > 0 && reach < shape.inputs(map) && degree(layer, map - 1, reach) <= own)
                ++reach;
            visit(output, reach);
        }
    }

    bool degrees_valid() const;
    // `seen` is scratch of one entry for each dimension.
    bool orders_valid(Span<int32_t> seen) const;
    int64_t parameter_count(const Packing &packing) const; // needs valid degrees
};

// Our own structure: orders that alternate in direction, and degrees spread evenly over all inputs.
FlowStructure spread_structure(const FlowShape &shape, Span<int32_t> order, Span<int32_t> degrees);

} // namespace evenly
