#include "flow/flow.hpp"

#include <algorithm>

#include "base/dense.hpp"
#include "kernels/float_mode.hpp"

namespace evenly {
namespace {

// A map's stairs, for parameters that start at its layer's first matrix.
Stairs within_layer(const FlowPlan &plan, int32_t layer, int32_t map) {
    Stairs stairs = plan.stairs(layer, map);
    stairs.offset -= plan.stairs(layer, 0).offset;
    return stairs;
}

// What a row's labels add to some of a layer's first hidden units, from `first` on, in floats.
void sum_some_labels(const Flow &flow, int32_t layer, const int32_t *labels, int64_t first,
                     Span<float> sums) {
    const auto weights = [&](int32_t k) {
        return Span<const float>(
            flow.parameters + flow.plan->label_offset(layer, labels[k]) + first, sums.size);
    };
    std::copy_n(weights(0).data, sums.size, sums.data);
    for (int32_t k = 1; k < flow.plan->shape().labels(); ++k) add_scaled(1.0F, weights(k), sums);
}

// Starts a tile's first hidden units with what its rows' labels add.
void enter_labels(const Flow &flow, int32_t layer, const LayerTile &tile) {
    const FlowPlan &plan = *flow.plan;
    const FlowShape &shape = plan.shape();
    const int64_t stride = plan.kernels().tile_rows;
    if (shape.labels() > 1 && flow.halves == nullptr) {
        constexpr int64_t chunk = 64;
        float sums[chunk];
        for (int64_t row = 0; row < plan.padded(tile.rows); ++row)
            for (int64_t first = 0; first < shape.widths[0]; first += chunk) {
                const Span<float> some(sums, std::min(chunk, shape.widths[0] - first));
                sum_some_labels(flow, layer,
                                tile.labels + (row < tile.rows ? row * shape.labels() : 0), first,
                                some);
                for (int64_t j = 0; j < some.size; ++j)
                    tile.hidden[(first + j) * stride + row] = some[j];
            }
        return;
    }
    const int64_t width = plan.padded(shape.widths[0]);
    const float *sources[max_tile_rows];
    for (int64_t row = 0; row < tile.rows; ++row)
        if (flow.halves != nullptr) {
            sources[row] = tile.label_sums + row * width;
            flow.sum_labels(layer, tile.labels + row * shape.labels(),
                            tile.label_sums + row * width);
        } else {
            sources[row] = flow.parameters + plan.label_offset(layer, tile.labels[row]);
        }
    std::fill(sources + tile.rows, sources + stride, sources[0]);
    plan.kernels().rows_to_tile(sources, shape.widths[0], tile.rows, tile.hidden);
}

} // namespace

int64_t Flow::hidden_before(const FlowPlan &plan, int32_t level) {
    int64_t units = 0;
    for (int32_t i = 0; i < level; ++i) units += plan.padded(plan.shape().widths[i]);
    return units;
}

void Flow::enter(Span<const float> values, int32_t row, float *tile) const {
    const int64_t stride = plan->kernels().tile_rows;
    const Span<const int32_t> slot = plan->entry_slots();
    for (int64_t column = 0; column < slot.size; ++column)
        tile[slot[column] * stride + row] = values[column];
}

void Flow::pad(int32_t rows, float *tile) const {
    const int64_t stride = plan->kernels().tile_rows;
    for (int64_t row = rows; row < plan->padded(rows); ++row)
        for (int64_t j = 0; j < plan->shape().dimensions; ++j) tile[j * stride + row] = 0;
}

void Flow::sum_labels(int32_t layer, const int32_t *labels, float *sums) const {
    const int32_t width = plan->shape().widths[0];
    if (halves == nullptr)
        return sum_some_labels(*this, layer, labels, 0, {sums, plan->padded(width)});
    for (int32_t k = 0; k < plan->shape().labels(); ++k)
        plan->kernels().half.widen(halves->saved() + weight_plan().label_offset(layer, labels[k]),
                                   width, k > 0, sums);
}

Flow Flow::widened(int32_t layer, float *room) const {
    for (int32_t map = 0; map < plan->shape().maps(); ++map)
        plan->kernels().half.widen_matrix(within_layer(*plan, layer, map),
                                          halves->matrix(layer, map), room);
    return {plan, room, halves};
}

void Flow::run_layer(int32_t layer, const LayerTile &tile) const {
    const FlowShape &shape = plan->shape();
    const Kernels &kernels = plan->kernels();
    const int64_t stride = kernels.tile_rows;
    const auto forward = [&](int32_t map, auto... rest) {
        if (halves == nullptr)
            kernels.forward(plan->stairs(layer, map), parameters, rest...);
        else if (parameters != nullptr)
            kernels.forward(within_layer(*plan, layer, map), parameters, rest...);
        else
            kernels.half.forward(plan->stairs(layer, map), halves->matrix(layer, map), rest...);
    };
    if (shape.classes > 0) enter_labels(*this, layer, tile);
    const float *in = tile.x;
    float *out = tile.hidden;
    for (int32_t map = 0; map < shape.depth; ++map) {
        const auto finish = map == 0 && shape.classes > 0 ? Finish::add_then_relu : Finish::relu;
        forward(map, 0, shape.widths[map], finish, in, tile.rows, out);
        in = out;
        out += plan->padded(shape.widths[map]) * stride;
    }
    for (int32_t first = 0; first < shape.dimensions; first += affine_chunk) {
        const int32_t count = std::min(affine_chunk, shape.dimensions - first);
        float *outputs = tile.outputs + (tile.keep_outputs ? 2 * first * stride : 0);
        forward(shape.depth, 2 * first, 2 * (first + count), Finish::linear, in, tile.rows,
                outputs);
        kernels.affine(outputs, tile.x + first * stride, plan->slots(layer).data + first, count,
                       tile.rows, tile.z, tile.log_determinant);
    }
}

void Flow::add_base_density(const float *z, int32_t rows, double *sums) const {
    for (int32_t j = 0; j < plan->shape().dimensions; ++j, z += plan->kernels().tile_rows)
        for (int32_t row = 0; row < rows; ++row)
            sums[row] -= 0.5 * (double{z[row]} * z[row] + log_two_pi);
}

int64_t FlowScorer::block_rows(const FlowPlan &plan) {
    // Small devices run the scalar kernels, and have no cache to make a long block pay.
    return plan.kernels().lanes == 1 ? plan.kernels().tile_rows : 4 * max_tile_rows;
}

FlowScorer FlowScorer::layout(Arena &arena, const FlowPlan &plan, bool of_halves) {
    const FlowShape &shape = plan.shape();
    const int64_t stride = plan.kernels().tile_rows;
    const int64_t outputs = plan.padded(2 * shape.dimensions);
    FlowScorer scorer;
    scorer.x_ = arena.take_aligned<float>(block_rows(plan) * shape.dimensions);
    scorer.z_ = arena.take_aligned<float>(block_rows(plan) * shape.dimensions);
    scorer.hidden_ = arena.take_aligned<float>(stride * Flow::hidden_before(plan, shape.depth));
    scorer.outputs_ = arena.take_aligned<float>(
        std::max(outputs, stride * std::min<int64_t>(outputs, 2 * affine_chunk)));
    if (plan.kernels().lanes > 1)
        scorer.active_ =
            arena.take<int32_t>(std::max(shape.dimensions, shape.widest()) + active_spare);
    if (of_halves && shape.classes > 0)
        scorer.label_sums_ = arena.take_aligned<float>(stride * plan.padded(shape.widths[0]));
    if (of_halves && plan.kernels().lanes > 1) {
        FlowShape matrices = shape;
        matrices.layers = 1;
        matrices.classes = 0;
        scorer.widened_ =
            arena.take_aligned<float>(most_parameters(matrices, packing_of(plan.kernels())));
    }
    return scorer;
}

void FlowScorer::score(const Flow &flow, Span<const float> rows, Labels labels,
                       Span<double> log_density) const {
    const FlushDenormals flush;
    const int64_t dimensions = flow.plan->shape().dimensions;
    const int64_t count = log_density.size;
    const auto labels_of = [&](int64_t row) {
        return labels.data + row * flow.plan->shape().labels();
    };
    // A tile would leave most lanes idle, and might first need its weights widened.
    const bool widens = flow.halves != nullptr && flow.plan->kernels().lanes > 1;
    if (count <= (widens ? 6 : 2)) {
        for (int64_t i = 0; i < count; ++i)
            log_density[i] = score_row(flow, rows.row(i, dimensions), labels_of(i));
        return;
    }
    const int64_t stride = flow.plan->kernels().tile_rows;
    const auto for_each_tile = [&](auto visit) {
        for (int64_t first = 0; first < count; first += stride)
            visit(first, static_cast<int32_t>(std::min(stride, count - first)), first * dimensions);
    };
    float *x = x_.data;
    float *z = z_.data;
    std::fill(log_density.begin(), log_density.end(), 0.0);
    for_each_tile([&](int64_t first, int32_t used, int64_t place) {
        for (int32_t i = 0; i < used; ++i)
            flow.enter(rows.row(first + i, dimensions), i, x + place);
        flow.pad(used, x + place);
    });
    for (int32_t layer = 0; layer < flow.plan->shape().layers; ++layer, std::swap(x, z)) {
        const Flow ready = widens ? flow.widened(layer, widened_.data) : flow;
        for_each_tile([&](int64_t first, int32_t used, int64_t place) {
            ready.run_layer(layer, {x + place, hidden_.data, outputs_.data, false, z + place,
                                    &log_density[first], labels_of(first), used, label_sums_.data});
        });
    }
    for_each_tile([&](int64_t first, int32_t used, int64_t place) {
        flow.add_base_density(x + place, used, &log_density[first]);
    });
}

double FlowScorer::score_row(const Flow &flow, Span<const float> row, const int32_t *labels) const {
    const FlowPlan &plan = *flow.plan;
    const FlowShape &shape = plan.shape();
    const Kernels &kernels = plan.kernels();
    float *x = x_.data;
    float *z = z_.data;
    for (int32_t column = 0; column < shape.dimensions; ++column)
        x[plan.entry_slots()[column]] = row[column];
    double sum = 0;
    for (int32_t layer = 0; layer < shape.layers; ++layer, std::swap(x, z)) {
        const auto forward = [&](int32_t map, auto... rest) {
            const Stairs &stairs = plan.stairs(layer, map);
            if (flow.halves != nullptr)
                kernels.half.forward_row(stairs, flow.halves->matrix(layer, map), rest...);
            else
                kernels.forward_row(stairs, flow.parameters, rest...);
        };
        const float *in = x;
        float *out = hidden_.data;
        for (int32_t map = 0; map < shape.depth; ++map) {
            const int64_t width = plan.padded(shape.widths[map]);
            const bool labelled = map == 0 && shape.classes > 0;
            if (labelled) flow.sum_labels(layer, labels, out);
            forward(map, labelled ? Finish::add_then_relu : Finish::relu, in, active_.data, out);
            in = out;
            out += width;
        }
        forward(shape.depth, Finish::linear, in, active_.data, outputs_.data);
        for (int32_t first = 0; first < shape.dimensions; first += affine_chunk)
            kernels.affine_row(&outputs_[2 * first], x + first, &plan.slots(layer)[first],
                               std::min(affine_chunk, shape.dimensions - first), z, &sum);
    }
    for (int32_t j = 0; j < shape.dimensions; ++j) sum -= 0.5 * (double{x[j]} * x[j] + log_two_pi);
    return sum;
}

} // namespace evenly
