#include "flow/backprop.hpp"

#include <algorithm>

#include "kernels/float_mode.hpp"

namespace evenly {
namespace {

// A group's deltas are read again for each block of inputs. This many stay in an L1 cache of 32 KB.
constexpr int64_t group_floats = 6400;
// The deltas that are worth a thread's while between two meetings, and stay in its L2 cache.
constexpr int64_t thread_floats = 131072;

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
    b.unit_start_[1] = plan.padded(shape.dimensions);
    for (int32_t map = 0; map < b.maps_; ++map)
        b.unit_start_[map + 2] = b.unit_start_[map + 1] + plan.padded(shape.outputs(map));
    const int64_t units = b.unit_start_[b.maps_ + 1];
    const int64_t rows = b.tiles_ * b.tile_rows_;
    const int64_t near_rows = group_floats / b.tile_rows_ / b.tile_rows_ * b.tile_rows_;
    b.stage_rows_ = threads > 1 ? rows : std::min(rows, near_rows);
    b.panel_stride_ = b.stage_rows_ * b.lanes_;
    // Threads get a layer each or more. The room must not grow as the flow shrinks, so it is
    // settled first.
    const int64_t per_layer = times(units - b.unit_start_[1], b.stage_rows_);
    const int64_t room =
        threads > 1 ? times(threads, std::max(per_layer, thread_floats)) : per_layer;
    b.stage_layers_ =
        static_cast<int32_t>(std::min<int64_t>(room / threads / per_layer * threads, shape.layers));
    b.kept_ = arena.take_aligned<float>(times(shape.layers * units, rows));
    b.deltas_ = arena.take_aligned<float>(std::min(room, times(shape.layers, per_layer)));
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

float *Backprop::deltas(const Stage &stage, int32_t layer, int32_t map) const {
    const int64_t per_layer = unit_start_[maps_ + 1] - unit_start_[1];
    return deltas_.data +
           ((layer - stage.first_layer) * per_layer + unit_start_[map + 1] - unit_start_[1]) *
               stage_rows_;
}

void Backprop::forward(const Flow &flow, int64_t first, int64_t last, Span<const float> rows,
                       Labels labels, Span<double> log_density) const {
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
}

void Backprop::back_through(const Flow &flow, const Stage &stage, int32_t layer, int64_t worker,
                            int64_t row) const {
    const int64_t tile = row / tile_rows_;
    const auto rows = static_cast<int32_t>(std::min(tile_rows_, stage.last_row - row));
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
                               deltas(stage, layer, map) + (row - stage.first_row) * lanes_,
                               panel_stride_);
        if (map > 0)
            kernels.backward(stairs, flow.parameters, delta_in(map + 1), kept(layer, tile, map),
                             rows, delta_in(map));
        else if (layer > 0) // the data itself needs no gradient
            kernels.backward(stairs, flow.parameters, delta_in(1), nullptr, rows, delta_x);
    }
}

void Backprop::add_labels(const FlowPlan &plan, const Stage &stage, int32_t layer, Labels labels,
                          Span<float> gradient) const {
    const int64_t width = plan.padded(plan.shape().widths[0]);
    const Span<float> table =
        gradient.slice(plan.label_offset(layer, 0), plan.shape().classes * width);
    const int64_t each = plan.shape().labels();
    plan.kernels().add_by_label(deltas(stage, layer, 0), panel_stride_,
                                labels.data + stage.first_row * each, each,
                                stage.last_row - stage.first_row, width, table.data);
}

float Backprop::add_piece(const FlowPlan &plan, const Stage &stage, int64_t piece, Labels labels,
                          Span<float> gradient) const {
    const int64_t per_layer = pieces_per_layer(plan);
    const auto layer = static_cast<int32_t>(piece / per_layer);
    int64_t group = piece % per_layer;
    int32_t map = 0;
    while (map < maps_ && group >= groups_of(plan, map)) group -= groups_of(plan, map++);
    if (map == maps_) {
        add_labels(plan, stage, layer, labels, gradient);
        return 0;
    }
    const GradientRows rows{kept(layer, stage.first_row / tile_rows_, map),
                            unit_start_[maps_ + 1] * tile_rows_,
                            deltas(stage, layer, map),
                            panel_stride_,
                            static_cast<int32_t>(stage.last_row - stage.first_row),
                            stage.first_row == 0,
                            stage.closes};
    return plan.kernels().gradient(plan.stairs(layer, map), group, rows, gradient.data);
}

void Backprop::run_stage(const Flow &flow, const Parallel &parallel, const Stage &stage,
                         Labels labels, Span<float> gradient) const {
    const int64_t tiles = divide_up(stage.last_row - stage.first_row, tile_rows_);
    parallel.split(tiles, [&](int64_t worker, int64_t from, int64_t to) {
        const FlushDenormals flush;
        for (int32_t layer = stage.last_layer - 1; layer >= stage.first_layer; --layer)
            for (int64_t tile = from; tile < to; ++tile)
                back_through(flow, stage, layer, worker, stage.first_row + tile * tile_rows_);
    });
    const int64_t per_layer = pieces_per_layer(*flow.plan);
    const int64_t first = stage.first_layer * per_layer;
    const int64_t pieces = stage.last_layer * per_layer - first;
    parallel.split(pieces, [&](int64_t /*worker*/, int64_t from, int64_t to) {
        const FlushDenormals flush;
        for (int64_t piece = first + from; piece < first + to; ++piece)
            squares_[piece] = add_piece(*flow.plan, stage, piece, labels, gradient);
    });
}

double Backprop::backward(const Flow &flow, const Parallel &parallel, int64_t count, Labels labels,
                          Span<float> gradient) const {
    for (int32_t top = flow.plan->shape().layers; top > 0; top -= stage_layers_)
        for (int64_t row = 0; row < count; row += stage_rows_) {
            const int64_t last = std::min(row + stage_rows_, count);
            const Stage stage{top - std::min(top, stage_layers_), top, row, last, last == count};
            run_stage(flow, parallel, stage, labels, gradient);
        }
    double total = 0;
    for (const float part : squares_) total += part;
    return total;
}

} // namespace evenly
