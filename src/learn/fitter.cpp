// The reducer fitter of builds with BLAS.
#include "evenly/model.h"
#include "learn/pca_fit.hpp"
#include "learn/umap_fit.hpp"

namespace evenly {
namespace {

// One of the two is in use.
struct State {
    PcaFit *pca = nullptr;
    UmapFit *umap = nullptr;
};

int64_t result_bytes(const ReducerShape &shape) {
    return shape.kind == EVENLY_REDUCE_PCA ? PcaIteration::result_bytes(shape)
                                           : UmapFit::result_bytes(shape);
}

void *layout(Arena &arena, const ReducerShape &shape) {
    State state;
    if (shape.kind == EVENLY_REDUCE_PCA)
        state.pca = arena.put(PcaFit(arena, shape));
    else
        state.umap = arena.put(UmapFit(arena, shape));
    return arena.put(state);
}

Status step(void *memory, const ReducerInput &input, const Parallel &parallel,
            ReducerResult &result, Error *error) {
    const State &state = *static_cast<State *>(memory);
    return state.pca != nullptr ? state.pca->step(input, result, error)
                                : state.umap->step(input, parallel, result, error);
}

} // namespace

const ReducerFitter blas_reducer_fitter = {PcaIteration::check, result_bytes, layout, step};

} // namespace evenly
