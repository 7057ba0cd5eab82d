#include "prepare/reducer.hpp"

#include "evenly/model.h"
#include "prepare/pca_map.hpp"
#include "prepare/umap_map.hpp"

namespace evenly {
namespace {

// These two are for a reducer that has been parsed.
PcaMap pca_of(const Reducer &reducer) {
    Reader reader(reducer.bytes);
    return PcaMap::read(reader, reducer.columns, reducer.dimensions);
}

UmapMap umap_of(const Reducer &reducer) {
    Reader reader(reducer.bytes);
    UmapMap map;
    UmapMap::read(reader, reducer.columns, reducer.dimensions, map);
    return map;
}

bool sizes_agree(const Reducer &reducer) {
    if (reducer.columns > EVENLY_MAX_COLUMNS || reducer.dimensions < 0 ||
        reducer.dimensions > reducer.columns)
        return false;
    if (reducer.kind != EVENLY_REDUCE_PCA && reducer.kind != EVENLY_REDUCE_UMAP) return false;
    if (reducer.dimensions == 0) return reducer.bytes.empty();
    Reader reader(reducer.bytes);
    UmapMap map;
    if (reducer.kind == EVENLY_REDUCE_PCA)
        PcaMap::read(reader, reducer.columns, reducer.dimensions);
    else if (!UmapMap::read(reader, reducer.columns, reducer.dimensions, map))
        return false;
    return reader.finished();
}

} // namespace

Status Reducer::parse(Bytes bytes, int32_t kind, int64_t columns, int64_t dimensions,
                      Reducer &reducer, Error *error) {
    const Reducer stored{kind, columns, dimensions, bytes};
    if (!sizes_agree(stored))
        return fail(error, EVENLY_BAD_FILE,
                    "the model's reducer does not fit its shape; the file is damaged");
    reducer = stored;
    return EVENLY_OK;
}

Status Reducer::check_values(Error *error) const {
    if (dimensions == 0) return EVENLY_OK;
    if (kind == EVENLY_REDUCE_PCA ? pca_of(*this).valid() : umap_of(*this).valid())
        return EVENLY_OK;
    return fail(error, EVENLY_BAD_FILE,
                "the model's reducer holds a value out of range; the file is damaged");
}

int64_t Reducer::scratch_floats(int32_t kind, int64_t columns, int64_t dimensions, int64_t count) {
    return kind == EVENLY_REDUCE_UMAP ? UmapMap::scratch_floats(columns, dimensions, count) : 0;
}

void Reducer::apply(DotsKernel dots, Span<const float> rows, int64_t count, Span<float> scratch,
                    Span<float> out) const {
    if (dimensions == 0) return;
    if (kind == EVENLY_REDUCE_PCA)
        pca_of(*this).apply(dots, {rows, count, columns}, {out, count, dimensions});
    else
        umap_of(*this).apply(dots, {rows, count, columns}, scratch, {out, count, dimensions});
}

double Reducer::squared_residual(Span<const double> row) const {
    double rest = dot(row, row);
    for (int64_t k = 0; k < dimensions; ++k) {
        const double along = dot(row, pca_of(*this).directions[k]);
        rest -= along * along;
    }
    return std::max(rest, 0.0);
}

} // namespace evenly
