#include "prepare/reduction.hpp"

#include <algorithm>

namespace evenly {

ReductionBlock ReductionBlock::layout(Arena &arena, const Reducer &shape, int64_t rows) {
    ReductionBlock block;
    block.capacity_ = rows;
    block.rows_ = arena.take_aligned<float>(rows * shape.columns);
    block.scratch_ = arena.take_aligned<float>(
        Reducer::scratch_floats(shape.kind, shape.columns, shape.dimensions, rows));
    block.out_ = arena.take<float>(rows * shape.dimensions);
    return block;
}

void ReductionBlock::set_row(const Reduction &reduction, int64_t i,
                             Span<const double> values) const {
    reduction.standardizer.apply(values, rows_.row(i, values.size));
}

void ReductionBlock::reduce(const Reduction &reduction, DotsKernel dots, int64_t count,
                            Span<double> coordinates) const {
    const Reducer &reducer = reduction.reducer;
    const Span<float> out = out_.first(count * reducer.dimensions);
    if (out.empty()) return;
    reducer.apply(dots, rows_.first(count * reducer.columns), count, scratch_, out);
    for (int64_t i = 0; i < out.size; ++i)
        coordinates[i] = std::clamp(out[i] * reduction.unit, -1e308, 1e308);
}

} // namespace evenly
