#include "select/points.hpp"

#include <cfloat>
#include <cmath>

namespace evenly {

Points Points::layout(Arena &arena, int64_t count, int64_t dimensions, bool as_bytes,
                      const Kernels &kernels) {
    const int64_t values = times(count, dimensions);
    Points made;
    made.kernels_ = &kernels;
    if (as_bytes) {
        made.floats_.columns = dimensions;
        made.bytes_ = {arena.take_aligned<int8_t>(values), count, dimensions};
        made.scales_ = arena.take<float>(count);
    } else {
        made.floats_ = {arena.take_aligned<float>(values), count, dimensions};
    }
    made.points = arena.take<Point>(count);
    made.rows = arena.take<int64_t>(count);
    return made;
}

void Points::set(int64_t i, Span<float> coordinates) const {
    if (as_bytes()) {
        float largest = FLT_MIN / FLT_EPSILON;
        for (const float value : coordinates) largest = std::max(largest, std::fabs(value));
        const float factor = INT8_MAX / largest;
        std::transform(coordinates.begin(), coordinates.end(), bytes_[i].begin(), [&](float value) {
            return static_cast<int8_t>(value * factor + std::copysign(0.5F, value));
        });
        scales_[i] = largest / INT8_MAX;
        get(i, coordinates);
    } else {
        std::copy(coordinates.begin(), coordinates.end(), floats_[i].begin());
    }
    points[i].norm = dot(coordinates, coordinates);
}

void Points::read(Range range, float *out) const {
    if (as_bytes())
        kernels_->widen(bytes_[range.first].data, &scales_[range.first], range.size(), dimensions(),
                        out);
    else
        std::copy_n(floats_[range.first].data, range.size() * dimensions(), out);
}

void Points::swap(int64_t a, int64_t b) const {
    if (a == b) return;
    if (as_bytes()) {
        std::swap_ranges(bytes_[a].begin(), bytes_[a].end(), bytes_[b].begin());
        std::swap(scales_[a], scales_[b]);
    } else {
        std::swap_ranges(floats_[a].begin(), floats_[a].end(), floats_[b].begin());
    }
    std::swap(points[a], points[b]);
    std::swap(rows[a], rows[b]);
}

} // namespace evenly
