// A random flow, and the plain double-precision version of it that every kernel is tested against.
// It takes its masks straight from the degrees, and shares no code with the library's plan.
#pragma once

#include <cmath>
#include <vector>

#include "base/random.hpp"
#include "flow/plan.hpp"

extern const evenly::Kernels wide_kernels;

namespace testing {

inline std::vector<const evenly::Kernels *> every_set() {
    std::vector<const evenly::Kernels *> sets{&wide_kernels};
    for (int32_t id = EVENLY_KERNELS_SCALAR; id <= EVENLY_KERNELS_NEON; ++id)
        if (const evenly::Kernels *kernels = evenly::find_kernels(id)) sets.push_back(kernels);
    return sets;
}

template <class T> evenly::Span<T> span_of(std::vector<T> &values) {
    return {values.data(), static_cast<int64_t>(values.size())};
}

// Runs `layout(arena)` in memory of exactly the size that it asks for, filled with NaN.
template <class Layout> auto placed(std::vector<uint8_t> &memory, Layout layout) {
    evenly::Arena counter;
    layout(counter);
    memory = std::vector<uint8_t>(counter.needed(), 0xff);
    evenly::Arena arena(memory.data(), memory.size());
    return layout(arena);
}

struct RandomFlow {
    evenly::FlowShape shape;
    std::vector<int32_t> order, degrees;
    evenly::FlowStructure structure;
    std::vector<double> parameters; // in a model file's order

    explicit RandomFlow(const evenly::FlowShape &of)
        : shape(of), order(size_t{1} * of.layers * of.dimensions), degrees(of.layers * of.units()),
          structure(evenly::spread_structure(of, span_of(order), span_of(degrees))) {
        const evenly::Random random(of.dimensions);
        for (int32_t layer = 0; layer < of.layers; ++layer)
            random.stream(layer).shuffle(span_of(order).row(layer, of.dimensions));
        const double size = 1.2 / std::sqrt(std::max(of.widest(), of.dimensions));
        for (int64_t i = 0, count = structure.parameter_count({}); i < count; ++i)
            parameters.push_back(static_cast<float>(size * random.normal(i)));
    }
    RandomFlow(const RandomFlow &) = delete;

    // Maps `x` to the latent space, in place.
    double log_density(std::vector<double> &x, int32_t label) const {
        const double *next = parameters.data();
        double sum = 0;
        for (int32_t layer = 0; layer < shape.layers; ++layer) {
            const int32_t *columns = &order[size_t{1} * layer * shape.dimensions];
            std::vector<double> values(shape.dimensions);
            for (int32_t p = 0; p < shape.dimensions; ++p) values[p] = x[columns[p]];
            values = network(layer, label, values, next);
            for (size_t p = 0; p < x.size(); ++p) {
                const double s = values[2 * p + 1];
                const double a = s / (1 + std::fabs(s) / std::log(1000.0));
                x[columns[p]] = x[columns[p]] * std::exp(a) + values[2 * p];
                sum += a;
            }
        }
        for (const double z : x) sum -= 0.5 * z * z + 0.5 * std::log(2 * M_PI);
        return sum;
    }

    std::vector<double> network(int32_t layer, int32_t label, std::vector<double> in,
                                const double *&next) const {
        const double *label_weights = next + int64_t{label} * shape.widths[0];
        next += int64_t{shape.classes} * shape.widths[0];
        for (int32_t map = 0; map <= shape.depth; ++map) {
            std::vector<double> out(shape.outputs(map));
            for (int32_t o = 0; o < shape.outputs(map); ++o) {
                const int32_t own = map == shape.depth ? o / 2 : structure.degree(layer, map, o);
                out[o] = *next++ + (map == 0 && shape.classes > 0 ? label_weights[o] : 0);
                for (int32_t i = 0; i < shape.inputs(map); ++i)
                    if ((map == 0 ? i + 1 : structure.degree(layer, map - 1, i)) <= own)
                        out[o] += *next++ * in[i];
                if (map < shape.depth) out[o] = std::max(out[o], 0.0);
            }
            in = out;
        }
        return in;
    }
};

struct PackedFlow {
    std::vector<uint8_t> memory;
    evenly::FlowPlan plan;
    std::vector<float> packed;

    PackedFlow(const RandomFlow &flow, const evenly::Kernels &kernels)
        : plan(placed(memory, [&](evenly::Arena &arena) {
              return evenly::FlowPlan::layout(arena, flow.shape, kernels);
          })) {
        REQUIRE(plan.build(flow.structure));
        REQUIRE(plan.parameter_count() == flow.structure.parameter_count(packing_of(kernels)));
        std::vector<float> saved(flow.parameters.begin(), flow.parameters.end());
        packed.resize(plan.parameter_count());
        plan.pack(span_of(saved), span_of(packed));
    }
};

} // namespace testing
