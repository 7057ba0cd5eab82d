#include "flow/flow.hpp"

#include <algorithm>

#include "base/dense.hpp"
#include "kernels/float_mode.hpp"

namespace evenly {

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

void Flow::sum_labels(int32_t layer, const int32_t *labels, int64_t first, Span<float> sums) const {
    const auto weights = [&](int32_t k) {
        return Span<const float>(parameters + plan->label_offset(layer, labels[k]) + first,
                                 sums.size);
    };
    std::copy_n(weights(0).data, sums.size, sums.data);
    for (int32_t k = 1; k < plan->shape().labels(); ++k) add_scaled(1.0F, weights(k), sums);
}

void Flow::run_layer(int32_t layer, const LayerTile &tile) const {
    const FlowShape &shape = plan->shape();
    const Kernels &kernels = plan->kernels();
    const int64_t stride = kernels.tile_rows;
    if (shape.labels() > 1) {
        constexpr int64_t chunk = 64;
        float sums[chunk];
        for (int64_t row = 0; row < plan->padded(tile.rows); ++row)
            for (int64_t first = 0; first < shape.widths[0]; first += chunk) {
                const Span<float> some(sums, std::min(chunk, shape.widths[0] - first));
                sum_labels(layer, tile.labels + (row < tile.rows ? row * shape.labels() : 0), first,
                           some);
                for (int64_t j = 0; j < some.size; ++j)
                    tile.hidden[(first + j) * stride + row] = some[j];
            }
    } else if (shape.classes > 0) {
        const float *first = parameters + plan->label_offset(layer, 0);
        const int64_t width = plan->padded(shape.widths[0]);
        const float *sources[max_tile_rows];
        for (int32_t row = 0; row < stride; ++row)
            sources[row] = first + (row < tile.rows ? tile.labels[row] * width : 0);
        kernels.rows_to_tile(sources, shape.widths[0], tile.rows, tile.hidden);
    }
    const float *in = tile.x;
    float *out = tile.hidden;
    for (int32_t map = 0; map < shape.depth; ++map) {
        const auto finish = map == 0 && shape.classes > 0 ? Finish::add_then_relu : Finish::relu;
        kernels.forward(plan->stairs(layer, map), parameters, 0, shape.widths[map], finish, in,
                        tile.rows, out);
        in = out;
        out += plan->padded(shape.widths[map]) * stride;
    }
    for (int32_t first = 0; first < shape.dimensions; first += affine_chunk) {
        const int32_t count = std::min(affine_chunk, shape.dimensions - first);
        float *outputs = tile.outputs + (tile.keep_outputs ? 2 * first * stride : 0);
        kernels.forward(plan->stairs(layer, shape.depth), parameters, 2 * first,
                        2 * (first + count), Finish::linear, in, tile.rows, outputs);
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

FlowScorer FlowScorer::layout(Arena &arena, const FlowPlan &plan) {
    const FlowShape &shape = plan.shape();
    const int64_t stride = plan.kernels().tile_rows;
    const int64_t outputs = plan.padded(2 * shape.dimensions);
    FlowScorer scorer;
    scorer.x_ = arena.take_aligned<float>(block_rows(plan) * shape.dimensions);
    scorer.z_ = arena.take_aligned<float>(block_rows(plan) * shape.dimensions);
    scorer.hidden_ = arena.take_aligned<float>(stride * Flow::hidden_before(plan, shape.depth));
    scorer.outputs_ = arena.take_aligned<float>(
        std::max(outputs, stride * std::min<int64_t>(outputs, 2 * affine_chunk)));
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
    if (count <= 2) { // a tile would leave most lanes idle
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
    for (int32_t layer = 0; layer < flow.plan->shape().layers; ++layer, std::swap(x, z))
        for_each_tile([&](int64_t first, int32_t used, int64_t place) {
            flow.run_layer(layer, {x + place, hidden_.data, outputs_.data, false, z + place,
                                   &log_density[first], labels_of(first), used});
        });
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
        const float *in = x;
        float *out = hidden_.data;
        for (int32_t map = 0; map < shape.depth; ++map) {
            const int64_t width = plan.padded(shape.widths[map]);
            const bool labelled = map == 0 && shape.classes > 0;
            if (labelled) flow.sum_labels(layer, labels, 0, {out, width});
            kernels.forward_row(plan.stairs(layer, map), flow.parameters,
                                labelled ? Finish::add_then_relu : Finish::relu, in, out);
            in = out;
            out += width;
        }
        kernels.forward_row(plan.stairs(layer, shape.depth), flow.parameters, Finish::linear, in,
                            outputs_.data);
        for (int32_t first = 0; first < shape.dimensions; first += affine_chunk)
            kernels.affine_row(&outputs_[2 * first], x + first, &plan.slots(layer)[first],
                               std::min(affine_chunk, shape.dimensions - first), z, &sum);
    }
    for (int32_t j = 0; j < shape.dimensions; ++j) sum -= 0.5 * (double{x[j]} * x[j] + log_two_pi);
    return sum;
}

} // namespace evenly
