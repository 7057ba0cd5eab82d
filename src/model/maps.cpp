// Between coordinates and the standard normal, one point at a time.
#include <algorithm>

#include "base/random.hpp"
#include "model/model.hpp"

namespace evenly {
namespace {

struct Mapper {
    DensityMap map;
    Span<double> given, point;

    void layout(Arena &arena, const DensityParts &density) {
        map = DensityMap::layout(arena, density);
        given = arena.take<double>(density.dimensions);
        point = arena.take<double>(density.dimensions);
    }

    Status start(const Model &model, Labels labels, int64_t count, Memory scratch, Error *error) {
        EVENLY_TRY(model.require_only_numbers(error));
        EVENLY_TRY(model.require_labels(labels, count, error));
        EVENLY_TRY(
            check_buffer(scratch.data, scratch.size, scratch_size(model, 1), "scratch", error));
        Arena arena(scratch.data, scratch.size);
        layout(arena, model.parts.density);
        return EVENLY_OK;
    }

    void invert(const Model &model, int32_t label, Span<double> latent) const {
        map.inverse(model.density, label, latent);
        model.parts.axes.from_flow(label, latent);
    }
};

int32_t label_of(Labels labels, int64_t row) { return labels.empty() ? 0 : labels[row]; }

} // namespace

int64_t point_scratch_size(const DensityParts &density) {
    Arena counter;
    Mapper().layout(counter, density);
    return counter.needed();
}

Status forward(const Model &model, const MatrixView &coordinates, Labels labels, Memory scratch,
               Span<double> latent, Span<double> log_density, Span<double> gradient, Error *error) {
    Mapper mapper;
    EVENLY_TRY(model.check_width(coordinates, true, error));
    EVENLY_TRY(mapper.start(model, labels, coordinates.rows, scratch, error));
    const Span<double> point = mapper.point;
    const MatrixView points = coordinates.under({});
    for (int64_t row = 0; row < coordinates.rows; ++row) {
        if (!points.read(row, mapper.given)) return points.check_row(row, error);
        const int32_t label = label_of(labels, row);
        std::copy(mapper.given.begin(), mapper.given.end(), point.data);
        const double log_jacobian = model.parts.axes.to_flow(label, point) + model.log_jacobian;
        const Span<double> slope = gradient.empty() ? gradient : gradient.row(row, point.size);
        const double density =
            mapper.map.forward(model.density, label, point, slope) + log_jacobian;
        if (!log_density.empty()) log_density[row] = density;
        if (!latent.empty()) std::copy(point.begin(), point.end(), &latent[row * point.size]);
        if (!slope.empty()) model.parts.axes.pull_back(label, mapper.given, slope);
    }
    return EVENLY_OK;
}

Status inverse(const Model &model, const MatrixView &latent, Labels labels, Memory scratch,
               Span<double> coordinates, Error *error) {
    Mapper mapper;
    EVENLY_TRY(model.check_width(latent, true, error));
    EVENLY_TRY(mapper.start(model, labels, latent.rows, scratch, error));
    const MatrixView points = latent.under({});
    for (int64_t row = 0; row < latent.rows; ++row) {
        const Span<double> point = coordinates.row(row, latent.columns);
        if (!points.read(row, point)) return points.check_row(row, error);
        mapper.invert(model, label_of(labels, row), point);
    }
    return EVENLY_OK;
}

Status sample(const Model &model, Labels labels, int64_t count, uint64_t seed, Memory scratch,
              Span<double> coordinates, Error *error) {
    Mapper mapper;
    EVENLY_TRY(mapper.start(model, labels, count, scratch, error));
    for (int64_t row = 0; row < count; ++row) {
        const Random random = Random(seed).stream(row);
        const Span<double> point = coordinates.row(row, model.parts.dimensions());
        for (int64_t j = 0; j < point.size; ++j) point[j] = random.normal(j);
        mapper.invert(model, label_of(labels, row), point);
    }
    return EVENLY_OK;
}

} // namespace evenly
