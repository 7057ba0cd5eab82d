#include "flow/point.hpp"

#include <algorithm>
#include <cmath>

namespace evenly {
namespace {

double damping(double s) { return max_log_scale / (max_log_scale + std::fabs(s)); }

// Where a map's inputs start among a layer's values; its outputs are the next map's inputs.
int64_t start_of(const FlowShape &shape, int32_t map) {
    return map == 0 ? 0 : shape.dimensions + shape.units_before(map - 1);
}

} // namespace

PointFlow PointFlow::layout(Arena &arena, const FlowShape &shape) {
    PointFlow flow;
    flow.width_ = 3 * int64_t{shape.dimensions} + shape.units();
    flow.values_ = arena.take<double>(shape.layers * flow.width_ + shape.dimensions);
    flow.deltas_ = arena.take<double>(flow.width_);
    return flow;
}

// Calls `visit(position, shift, log_scale)` in order, reading x only at earlier positions. Each
// unit is computed once, just before it is first needed, so inverting costs one pass, not one a
// column.
template <class Visit>
void PointFlow::walk(const Flow &flow, int32_t layer, int32_t label, Visit visit) const {
    const FlowPlan &plan = flow.weight_plan();
    const FlowShape &shape = plan.shape();
    const Span<double> own = values(layer);
    std::array<int32_t, EVENLY_MAX_DEPTH + 1> done{};
    std::array<int32_t, EVENLY_MAX_DEPTH + 1> needed{};
    std::fill(own.begin() + shape.dimensions, own.end(), 0.0);
    for (int32_t position = 0; position < shape.dimensions; ++position) {
        needed[shape.depth] = 2 * position + 2;
        for (int32_t map = shape.depth; map > 0; --map)
            needed[map - 1] = needed[map] > 0 ? plan.stairs(layer, map).reach[needed[map] - 1] : 0;
        for (int32_t map = 0; map < shape.maps(); ++map) {
            const Stairs &stairs = plan.stairs(layer, map);
            const double *in = &own[start_of(shape, map)];
            for (int32_t &unit = done[map]; unit < needed[map]; ++unit) {
                const int64_t bias = plan.index(stairs, unit, -1);
                double sum = flow.weight(bias);
                if (map == 0 && shape.classes > 0)
                    sum += flow.weight(plan.label_offset(layer, label) + unit);
                for (int64_t k = 0; k < stairs.reach[unit]; ++k)
                    sum += flow.weight(bias + (k + 1) * plan.kernels().lanes) * in[k];
                own[start_of(shape, map + 1) + unit] = map < shape.depth ? std::max(sum, 0.0) : sum;
            }
        }
        const double *outputs = &own[start_of(shape, shape.maps()) + 2 * position];
        visit(position, outputs[0], outputs[1] * damping(outputs[1]));
    }
}

double PointFlow::forward(const Flow &flow, int32_t label, Span<double> point) const {
    const FlowPlan &plan = flow.weight_plan();
    for (int64_t column = 0; column < point.size; ++column)
        values(0)[plan.entry_slots()[column]] = point[column];
    double sum = 0;
    for (int32_t layer = 0; layer < plan.shape().layers; ++layer)
        walk(flow, layer, label, [&](int32_t position, double shift, double log_scale) {
            values(layer + 1)[plan.slots(layer)[position]] =
                std::clamp<double>(values(layer)[position] * std::exp(log_scale) + shift,
                                   -max_flow_value, max_flow_value);
            sum += log_scale;
        });
    for (int64_t column = 0; column < point.size; ++column) {
        point[column] = values(plan.shape().layers)[column];
        sum -= 0.5 * (point[column] * point[column] + log_two_pi);
    }
    return sum;
}

void PointFlow::gradient(const Flow &flow, Span<double> gradient) const {
    const FlowPlan &plan = flow.weight_plan();
    const FlowShape &shape = plan.shape();
    const int64_t outputs = start_of(shape, shape.maps());
    for (int32_t j = 0; j < shape.dimensions; ++j) deltas_[j] = -values(shape.layers)[j];
    for (int32_t layer = shape.layers - 1; layer >= 0; --layer) {
        const Span<double> own = values(layer);
        std::copy_n(deltas_.data, shape.dimensions, gradient.data); // the gradient at z
        std::fill(deltas_.begin(), deltas_.end(), 0.0);
        for (int32_t j = 0; j < shape.dimensions; ++j) {
            const double s = own[outputs + 2 * j + 1];
            const double at_z = gradient[plan.slots(layer)[j]];
            deltas_[j] = at_z * std::exp(s * damping(s));
            deltas_[outputs + 2 * j] = at_z;
            deltas_[outputs + 2 * j + 1] = (deltas_[j] * own[j] + 1) * damping(s) * damping(s);
        }
        for (int32_t map = shape.depth; map >= 0; --map) {
            const Stairs &stairs = plan.stairs(layer, map);
            double *in = &deltas_[start_of(shape, map)];
            for (int32_t unit = 0; unit < stairs.outputs; ++unit) {
                const int64_t place = start_of(shape, map + 1) + unit;
                if (map < shape.depth && own[place] <= 0) continue;
                const int64_t bias = plan.index(stairs, unit, -1);
                for (int64_t k = 0; k < stairs.reach[unit]; ++k)
                    in[k] += flow.weight(bias + (k + 1) * plan.kernels().lanes) * deltas_[place];
            }
        }
    }
    for (int32_t j = 0; j < shape.dimensions; ++j) gradient[j] = deltas_[plan.entry_slots()[j]];
}

void PointFlow::inverse(const Flow &flow, int32_t label, Span<double> point) const {
    const FlowPlan &plan = flow.weight_plan();
    std::copy(point.begin(), point.end(), values(plan.shape().layers).data);
    for (int32_t layer = plan.shape().layers - 1; layer >= 0; --layer)
        walk(flow, layer, label, [&](int32_t position, double shift, double log_scale) {
            const double z = values(layer + 1)[plan.slots(layer)[position]];
            values(layer)[position] = std::clamp<double>((z - shift) * std::exp(-log_scale),
                                                         -max_flow_value, max_flow_value);
        });
    for (int64_t column = 0; column < point.size; ++column)
        point[column] = values(0)[plan.entry_slots()[column]];
}

} // namespace evenly
