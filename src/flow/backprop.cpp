#include "flow/backprop.hpp"

#include <algorithm>

#include "base/dense.hpp"
#include "kernels/float_mode.hpp"

namespace evenly {
namespace {

int64_t groups_of(const FlowPlan &plan, int32_t map) {
    return divide_up(plan.shape().outputs(map), plan.kernels().tile_rows);
}

// The label weights, and each group of each map.
int64_t pieces_per_layer(const FlowPlan &plan) {
    int64_t pieces = 1;
    for (int32_t map = 0; map < plan.shape().maps(); ++map) pieces += groups_of(plan, map);
    return pieces;
}

} // namespace

Backprop Backprop::layout(Arena &arena, const FlowPlan &plan, int64_t batch_rows, int64_t threads) {
    const FlowShape &shape = plan.shape();
    Backprop b;
    b.tile_rows_ = plan.kernels().tile_rows;
    b.lanes_ = plan.kernels().lanes;
    b.maps_ = shape.maps();
    b.tiles_ = divide_up(batch_rows, b.tile_rows_);
    b.panel_stride_ = b.tiles_ * b.tile_rows_ * b.lanes_;
    b.unit_start_[1] = plan.padded(shape.dimensions);
    for (int32_t map = 0; map < b.maps_; ++map)
        b.unit_start_[map + 2] = b.unit_start_[map + 1] + plan.padded(shape.outputs(map));
    const int64_t units = b.unit_start_[b.maps_ + 1];
    const int64_t rows = b.tiles_ * b.tile_rows_;
    b.kept_ = arena.take_aligned<float>(times(shape.layers * units, rows));
    b.deltas_ = arena.take_aligned<float>(times(shape.layers * (units - b.unit_start_[1]), rows));
    b.between_ = arena.take_aligned<float>(times(2 * b.unit_start_[1], rows));
    b.working_ = arena.take_aligned<float>(threads * units * b.tile_rows_);
    b.squares_ = arena.take<float>(shape.layers * pieces_per_layer(plan));
    return b;
}

// The units that pad a panel are never written, and must give a zero gradient.
void Backprop::clear() const {
    for (const Span<float> buffer : {kept_, between_, working_})
        std::fill(buffer.begin(), buffer.end(), 0.0F);
}

float *Backprop::kept(int32_t layer, int64_t tile, int32_t map) const {
    return kept_.data +
           ((layer * tiles_ + tile) * unit_start_[maps_ + 1] + unit_start_[map]) * tile_rows_;
}

float *Backprop::deltas(int32_t layer, int32_t map) const {
    const int64_t per_layer = unit_start_[maps_ + 1] - unit_start_[1];
    return deltas_.data +
           (layer * per_layer + unit_start_[map + 1] - unit_start_[1]) * tiles_ * tile_rows_;
}

void Backprop::run_rows(const Flow &flow, int64_t worker, int64_t first, int64_t last,
                        Span<const float> rows, Labels labels, Span<double> log_density) const {
    const FlushDenormals flush;
    const FlowShape &shape = flow.plan->shape();
    const auto for_each_tile = [&](auto visit) {
        for (int64_t row = first; row < last; row += tile_rows_)
            visit(row / tile_rows_, row, static_cast<int32_t>(std::min(tile_rows_, last - row)));
    };
    // The gradient of z^2 / 2 is z, so the latent point lies where the last layer looks for that.
    const auto latent = [&](int64_t tile) {
        return between_.row(shape.layers % 2 * tiles_ + tile, unit_start_[1] * tile_rows_).data;
    };
    std::fill_n(&log_density[first], last - first, 0.0);
    for_each_tile([&](int64_t tile, int64_t row, int32_t used) {
        for (int32_t i = 0; i < used; ++i)
            flow.enter(rows.row(row + i, shape.dimensions), i, kept(0, tile, 0));
        flow.pad(used, kept(0, tile, 0));
    });
    for (int32_t layer = 0; layer < shape.layers; ++layer)
        for_each_tile([&](int64_t tile, int64_t row, int32_t used) {
            float *z = layer + 1 < shape.layers ? kept(layer + 1, tile, 0) : latent(tile);
            flow.run_layer(layer,
                           {kept(layer, tile, 0), kept(layer, tile, 1), kept(layer, tile, maps_),
                            true, z, &log_density[row], labels.data + row * shape.labels(), used});
        });
    for_each_tile([&](int64_t tile, int64_t row, int32_t used) {
        flow.add_base_density(latent(tile), used, &log_density[row]);
    });
    for (int32_t layer = shape.layers - 1; layer >= 0; --layer)
        for_each_tile([&](int64_t tile, int64_t /*row*/, int32_t used) {
            back_through(flow, layer, worker, tile, used);
        });
}

void Backprop::back_through(const Flow &flow, int32_t layer, int64_t worker, int64_t tile,
                            int32_t rows) const {
    const FlowPlan &plan = *flow.plan;
    const Kernels &kernels = plan.kernels();
    const int64_t x_size = unit_start_[1] * tile_rows_;
    const float *delta_z = between_.row((layer + 1) % 2 * tiles_ + tile, x_size).data;
    float *delta_x = between_.row(layer % 2 * tiles_ + tile, x_size).data;
    const auto delta_in = [&](int32_t map) {
        return &working_[(worker * unit_start_[maps_ + 1] + unit_start_[map]) * tile_rows_];
    };
    kernels.affine_backward(kept(layer, tile, maps_), kept(layer, tile, 0), plan.slots(layer).data,
                            plan.shape().dimensions, rows, delta_z, delta_in(maps_), delta_x);
    for (int32_t map = maps_ - 1; map >= 0; --map) {
        const Stairs &stairs = plan.stairs(layer, map);
        kernels.tile_to_panels(delta_in(map + 1), stairs.outputs, rows,
                               deltas(layer, map) + tile * tile_rows_ * lanes_, panel_stride_);
        if (map > 0)
            kernels.backward(stairs, flow.parameters, delta_in(map + 1), kept(layer, tile, map),
                             rows, delta_in(map));
        else if (layer > 0) // the data itself needs no gradient
            kernels.backward(stairs, flow.parameters, delta_in(1), nullptr, rows, delta_x);
    }
}

float Backprop::label_gradient(const FlowPlan &plan, int32_t layer, Labels labels,
                               Span<float> gradient) const {
    const int64_t width = plan.padded(plan.shape().widths[0]);
    const Span<float> table =
        gradient.slice(plan.label_offset(layer, 0), plan.shape().classes * width);
    std::fill(table.begin(), table.end(), 0.0F);
    const int64_t each = plan.shape().labels();
    for (int64_t k = 0; k < each; ++k)
        plan.kernels().add_by_label(deltas(layer, 0), panel_stride_, labels.data + k, each,
                                    labels.size / each, width, table.data);
    return dot(table, table);
}

double Backprop::sum_gradient(const FlowPlan &plan, const Parallel &parallel, int64_t count,
                              Labels labels, Span<float> gradient) const {
    const int64_t per_layer = pieces_per_layer(plan);
    const int64_t tile_stride = unit_start_[maps_ + 1] * tile_rows_;
    parallel.split(squares_.size, [&](int64_t /*worker*/, int64_t first, int64_t last) {
        const FlushDenormals flush;
        for (int64_t piece = first; piece < last; ++piece) {
            const auto layer = static_cast<int32_t>(piece / per_layer);
            int64_t group = piece % per_layer;
            int32_t map = 0;
            while (map < maps_ && group >= groups_of(plan, map)) group -= groups_of(plan, map++);
            squares_[piece] =
                map == maps_
                    ? label_gradient(plan, layer, labels, gradient)
                    : plan.kernels().gradient(plan.stairs(layer, map), group, kept(layer, 0, map),
                                              tile_stride, deltas(layer, map), panel_stride_, count,
                                              gradient.data);
        }
    });
    double total = 0;
    for (const float part : squares_) total += part;
    return total;
}

} // namespace evenly
