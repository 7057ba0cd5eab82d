#include "probe/components.hpp"

#include <algorithm>

namespace evenly {

FitOptions Components::options(FitOptions options, int64_t dimensions, int64_t columns) {
    options.reducer = EVENLY_REDUCE_PCA;
    options.dimensions = static_cast<int32_t>(std::min(dimensions, columns));
    options.folds = 0;
    options.column_names = options.class_names = nullptr;
    return options;
}

Status Components::layout(Arena &arena, const MatrixView &rows, const FitOptions &options,
                          const ReducerFitter &fitter, Error *error) {
    options_ = options;
    EVENLY_TRY(resolve_options(rows, options_, error));
    EVENLY_TRY(choose_kernels(options_.kernels, kernels_, error));
    const ReducerShape shape = reducer_shape(options_, rows.columns);
    EVENLY_TRY(fitter.check(shape, error));
    preparation_.layout(arena, arena, rows, options_, fitter, *kernels_);
    block_ = ReductionBlock::layout(arena, largest_reducer(shape), 1);
    return EVENLY_OK;
}

Status Components::size(const MatrixView &rows, const FitOptions &options,
                        const ReducerFitter &fitter, int64_t &bytes, Error *error) {
    Arena counter;
    counter.take<Components>(1);
    EVENLY_TRY(Components().layout(counter, rows, options, fitter, error));
    bytes = counter.needed();
    return EVENLY_OK;
}

Components *Components::start(const MatrixView &rows, Labels labels, Span<const int64_t> class_rows,
                              const FitOptions &options, const ReducerFitter &fitter,
                              Memory memory) {
    Arena arena(memory.data, memory.size);
    Components *made = arena.put(Components());
    static_cast<void>(made->layout(arena, rows, options, fitter, nullptr));
    made->preparation_.start(rows, labels, class_rows);
    return made;
}

void Components::project(Span<const double> row, Span<double> components) const {
    std::fill(components.begin(), components.end(), 0.0);
    if (!preparation_.reduces()) return;
    const Reduction &reduction = preparation_.reduction.reduction();
    block_.set_row(reduction, 0, row);
    block_.reduce(reduction, kernels_->dots, 1, components);
}

} // namespace evenly
