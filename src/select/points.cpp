#include "select/points.hpp"

#include <cmath>
#include <cstring>

namespace evenly {
namespace {

// Of a point's whole numbers, so that the product of two fits in 32 bits.
constexpr float longest_whole = 32000;
constexpr float least_scale = 1e-16F;

// Sets the numbers, and returns their scale.
template <class Number> float round_off(Span<const float> coordinates, Span<Number> numbers) {
    float scale = std::max(std::sqrt(dot(coordinates, coordinates)) / longest_whole, least_scale);
    if constexpr (std::is_same_v<Number, int8_t>)
        for (const float value : coordinates) scale = std::max(scale, std::fabs(value) / INT8_MAX);
    const float factor = 1 / scale;
    numbers[numbers.size - 1] = 0; // it may only complete a pair
    std::transform(coordinates.begin(), coordinates.end(), numbers.begin(), [&](float value) {
        return static_cast<Number>(value * factor + std::copysign(0.5F, value));
    });
    return scale;
}

template <class Number> void scale_up(Span<Number> numbers, float scale, Span<float> coordinates) {
    std::transform(numbers.begin(), numbers.begin() + coordinates.size, coordinates.begin(),
                   [scale](Number number) { return scale * static_cast<float>(number); });
}

} // namespace

Points Points::layout(Arena &arena, int64_t count, int64_t dimensions, int32_t form,
                      const Kernels &kernels) {
    Points made;
    made.kernels_ = &kernels;
    made.dimensions_ = dimensions;
    made.form_ = form;
    const auto take = [&](auto &values, int64_t length) {
        using Value = std::remove_reference_t<decltype(values.values[0])>;
        values = {arena.take_aligned<Value>(times(count, length)), count, length};
    };
    if (form == EVENLY_COORDINATES_FLOAT32) take(made.floats_, dimensions);
    if (form == EVENLY_COORDINATES_INT16) take(made.shorts_, made.whole_length());
    if (form == EVENLY_COORDINATES_INT8) take(made.bytes_, made.whole_length());
    made.scales_ = arena.take<float>(made.is_whole() ? count : 0);
    made.points = arena.take<Point>(count);
    made.rows = arena.take<int64_t>(count);
    return made;
}

// A run of bytes, and then the one point that it is measured from.
Points::Scratch Points::take_scratch(Arena &arena) const {
    return arena.take_aligned<int16_t>(is_bytes() ? (widened_at_once() + 1) * whole_length() : 0);
}

Panel Points::take_panel(Arena &arena) const {
    return {arena.take_aligned<float>(is_whole() ? 2 * int64_t{panel_points}
                                                 : Panel::size(dimensions_)),
            arena.take_aligned<int16_t>(is_whole() ? whole_length() * panel_points : 0)};
}

void Points::set(int64_t i, Span<float> coordinates) const {
    if (is_whole()) {
        scales_[i] =
            is_bytes() ? round_off(coordinates, bytes_[i]) : round_off(coordinates, shorts_[i]);
        get(i, coordinates);
    } else {
        std::copy(coordinates.begin(), coordinates.end(), floats_[i].begin());
    }
    points[i].norm = dot(coordinates, coordinates);
}

void Points::get(int64_t i, Span<float> coordinates) const {
    if (is_bytes())
        scale_up(bytes_[i], scales_[i], coordinates);
    else if (is_whole())
        scale_up(shorts_[i], scales_[i], coordinates);
    else
        std::copy_n(floats_[i].data, dimensions_, coordinates.data);
}

// The forms that are not in use have no columns.
void Points::copy(int64_t i, const Points &alike, int64_t from) const {
    std::copy_n(alike.floats_[from].data, floats_.columns, floats_[i].data);
    std::copy_n(alike.shorts_[from].data, shorts_.columns, shorts_[i].data);
    std::copy_n(alike.bytes_[from].data, bytes_.columns, bytes_[i].data);
    if (is_whole()) scales_[i] = alike.scales_[from];
    points[i] = alike.points[from];
}

void Points::swap(int64_t a, int64_t b) const {
    if (a == b) return;
    const auto swap_in = [&](const auto &values) {
        std::swap_ranges(values[a].begin(), values[a].end(), values[b].begin());
    };
    swap_in(floats_);
    swap_in(shorts_);
    swap_in(bytes_);
    if (is_whole()) std::swap(scales_[a], scales_[b]);
    std::swap(points[a], points[b]);
    std::swap(rows[a], rows[b]);
}

PointRun Points::float_run(Range range) const {
    return {floats_[range.first].data, &points[range.first], range.size(), dimensions_};
}

WholeRun Points::whole_run(Range range, Scratch widened) const {
    if (is_bytes())
        std::copy_n(bytes_[range.first].data, range.size() * whole_length(), widened.data);
    return {is_bytes() ? widened.data : shorts_[range.first].data, &scales_[range.first],
            &points[range.first], range.size(), whole_length()};
}

template <class Visit>
void Points::for_whole_runs(Range range, Scratch scratch, Visit visit) const {
    const int64_t most = is_bytes() ? widened_at_once() : range.size();
    for (int64_t first = range.first; first < range.end; first += most)
        visit(whole_run({first, std::min(first + most, range.end)}, scratch), first);
}

void Points::measure(Range range, const Points &alike, int64_t from, Scratch scratch,
                     float *out) const {
    if (!is_whole()) return kernels_->distances(alike.floats_[from].data, float_run(range), out);
    const int64_t aside = is_bytes() ? whole_length() : 0;
    const WholeRun centre =
        alike.whole_run({from, from + 1}, scratch.slice(scratch.size - aside, aside));
    for_whole_runs(range, scratch, [&](const WholeRun &run, int64_t first) {
        kernels_->whole_distances(centre, run, out + (first - range.first));
    });
}

void Points::pack(Span<const int64_t> candidates, const Panel &panel, Scratch scratch) const {
    for (int64_t lane = 0; lane < candidates.size; ++lane) {
        const int64_t i = candidates[lane];
        if (!is_whole()) {
            Panel::pack(floats_[i], lane, panel.floats);
            continue;
        }
        const WholeRun one = whole_run({i, i + 1}, scratch);
        panel.floats[lane] = points[i].norm;
        panel.floats[panel_points + lane] = scales_[i];
        for (int64_t j = 0; j < one.dimensions; j += 2)
            std::memcpy(&panel.pairs[j * panel_points + 2 * lane], one.coordinates + j,
                        2 * sizeof(int16_t));
    }
}

void Points::add_costs(Range range, const Panel &panel, Scratch scratch, float *out) const {
    if (!is_whole()) return kernels_->costs(panel.floats.data, float_run(range), out);
    const WholePanel whole = {panel.floats.data, &panel.floats[panel_points], panel.pairs.data};
    for_whole_runs(range, scratch,
                   [&](const WholeRun &run, int64_t) { kernels_->whole_costs(whole, run, out); });
}

} // namespace evenly
