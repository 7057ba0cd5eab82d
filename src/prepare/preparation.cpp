#include "prepare/preparation.hpp"

#include <algorithm>

namespace evenly {

ReducerShape reducer_shape(const evenly_fit_options &options, int64_t columns) {
    return {options.reducer, std::max<int64_t>(options.sample_rows, 2), columns, options.dimensions,
            options.threads};
}

void Preparation::layout(Arena &lasting, Arena &work, const MatrixView &rows,
                         const evenly_fit_options &options, const ReducerFitter &fitter,
                         const Kernels &kernels) {
    options_ = &options;
    dots_ = kernels.dots;
    reduces_ = options.reducer != EVENLY_REDUCE_NONE;
    column_use = lasting.take<uint8_t>(rows.columns);
    column_steps = lasting.take<double>(rows.columns);
    sample = TrainingSample::layout(lasting, rows.rows, rows.columns, options.classes,
                                    options.sample_rows, options.folds);
    if (reduces_)
        reduction = ReductionFitter::layout(lasting, work, reducer_shape(options, rows.columns),
                                            fitter, reducer_block_rows(kernels));
    levels = VocabularyFitter::layout(lasting, work, rows, options.sample_rows);
    axes = AxesFitter::layout(lasting, work, options.sample_rows, options.dimensions,
                              options.classes, levels.largest().token_count());
}

void Preparation::start(const MatrixView &rows, Labels labels, Span<const int64_t> class_rows) {
    sample.start(rows, labels, class_rows, Random(options_->seed).stream(sampling_stream));
}

Status Preparation::step(const Parallel &parallel, Error *error) {
    const int64_t budget = options_->step_rows;
    switch (stage_) {
    case Stage::scan:
        EVENLY_TRY(sample.scan(budget, error));
        if (sample.scanned()) stage_ = Stage::repeats;
        break;
    case Stage::repeats:
        after_scan();
        break;
    case Stage::reduce:
        EVENLY_TRY(reduction.step(parallel, budget, error));
        if (reduction.done()) begin_levels();
        break;
    case Stage::levels:
        levels.step(budget);
        if (levels.done()) begin_axes();
        break;
    case Stage::axes:
        if (axes.done())
            stage_ = Stage::done;
        else
            axes.step(budget);
        break;
    case Stage::done:
        break;
    }
    return EVENLY_OK;
}

void Preparation::after_scan() {
    sample.thin_repeats();
    bool varies = false;
    for (int64_t column = 0; column < column_use.size; ++column) {
        const bool constant = sample.constant(column);
        column_use[column] = !sample.source.schema.is_number(column) ? EVENLY_COLUMN_LEVELS
                             : constant                              ? EVENLY_COLUMN_CONSTANT
                                                                     : EVENLY_COLUMN_USED;
        column_steps[column] = 0;
        varies = varies || !constant;
    }
    reduces_ = reduces_ && varies;
    if (!reduces_) return begin_levels();
    reduction.start(sample, options_->dimensions, options_->units,
                    Random(options_->seed).bits(reducing_stream), dots_);
    stage_ = Stage::reduce;
}

void Preparation::begin_levels() {
    levels.start(sample);
    stage_ = Stage::levels;
    if (levels.done()) begin_axes();
}

void Preparation::begin_axes() {
    const Vocabulary &vocabulary = levels.vocabulary();
    for (int64_t i = 0; i < vocabulary.size(); ++i)
        if (sample.constant(vocabulary[i].column))
            column_use[vocabulary[i].column] = EVENLY_COLUMN_LEVELS;
    const AxesSettings settings{options_->scaling, options_->held_out_fraction,
                                Random(options_->seed).stream(scaling_stream), levels.tokens()};
    if (reduces_)
        axes.start_on_coordinates(sample, reduction.coordinates(), settings);
    else
        axes.start_on_columns(sample, column_use, column_steps, settings);
    stage_ = Stage::axes;
}

double Preparation::fraction() const {
    if (stage_ > Stage::reduce) return 1;
    return 0.2 * static_cast<double>(sample.position) / static_cast<double>(sample.source.rows) +
           0.8 * reduction.fraction();
}

} // namespace evenly
