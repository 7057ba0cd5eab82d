// Where a fit's memory goes. It is sized before any value is read, for the most dimensions that the
// data could have; the stages that need most take turns with one region.
#include <algorithm>

#include "model/fit.hpp"

namespace evenly {
namespace {

constexpr int64_t gathered_rows = 2 * max_tile_rows;

ReducerShape reducer_shape(const Fit &fit) {
    return {fit.options.reducer, std::max<int64_t>(fit.options.sample_rows, 2), fit.rows.columns,
            fit.options.dimensions, fit.options.threads};
}

RowDensities layout_densities(Arena &arena, int64_t rows, int64_t classes) {
    RowDensities densities;
    densities.log_density = arena.take<double>(rows);
    densities.weight_density = classes > 0 ? arena.take<double>(rows) : densities.log_density;
    densities.saved = arena.take<uint8_t>(Calibration::byte_count(classes), 8);
    return densities;
}

// What every fit has. `fit.parts` arrives with arrays of their largest sizes.
void layout_calibration(Arena &arena, Fit &fit, int64_t packed_count, int64_t other_work) {
    fit.class_rows = arena.take<int64_t>(fit.parts.classes());
    fit.density_quantiles = arena.take<double>(density_quantile_count);
    fit.own = layout_densities(arena, fit.rows.rows, fit.parts.classes());
    fit.warning_texts = arena.take<WarningText>(warning_count);
    fit.parts.class_rows = fit.class_rows;
    fit.parts.density_quantiles = fit.density_quantiles;
    fit.parts.calibration = fit.own.saved;
    fit.file = arena.take<uint8_t>(file_size(fit.parts), 8);
    Arena scoring;
    Arena calibrating;
    layout_scoring(scoring, fit, packed_count);
    layout_calibrating(calibrating, fit);
    fit.work = arena.take<uint8_t>(std::max({other_work, scoring.needed(), calibrating.needed()}));
}

void layout_reduction(Arena &lasting, Arena &work, Fit &fit, const ReducerFitter &fitter) {
    const ReducerShape shape = reducer_shape(fit);
    fit.reduction =
        ReductionFitter::layout(lasting, work, shape, fitter, reducer_block_rows(*fit.kernels));
    Reduction &largest = fit.parts.reduction;
    largest.standardizer = {{nullptr, shape.columns}, {nullptr, shape.columns}};
    largest.reducer.kind = shape.kind;
    largest.reducer.columns = shape.columns;
    largest.reducer.dimensions = shape.dimensions;
    largest.reducer.bytes = {nullptr, fitter.result_bytes(shape)};
}

// The reducer and the axes keep results in `lasting`, and both work in `work` before training does.
void layout_preparation(Arena &lasting, Arena &work, Fit &fit, const ReducerFitter &fitter) {
    const FitOptions &o = fit.options;
    if (fit.parts.reduces()) layout_reduction(lasting, work, fit, fitter);
    fit.axes = AxesFitter::layout(lasting, work, o.sample_rows, o.dimensions, o.classes);
    fit.parts.axes = fit.axes.largest();
}

void layout_fit(Arena &arena, Fit &fit, const ReducerFitter &fitter) {
    const FitOptions &o = fit.options;
    ModelParts &parts = fit.parts;
    parts.columns = static_cast<int32_t>(fit.rows.columns);
    parts.reducer = o.reducer;
    parts.scaling = o.scaling;
    parts.flow.shape = {o.dimensions, o.classes, o.layers, hidden_levels, {o.hidden, o.hidden}};
    const FlowShape &shape = parts.flow.shape;
    parts.column_names = Names::layout(arena, o.column_names, parts.columns);
    parts.class_names = Names::layout(arena, o.class_names, o.classes);
    parts.column_use = fit.column_use = arena.take<uint8_t>(parts.columns);
    parts.column_steps = fit.column_steps = arena.take<double>(parts.columns);
    parts.flow.order = fit.order = arena.take<int32_t>(int64_t{o.layers} * o.dimensions);
    parts.flow.degrees = fit.degrees = arena.take<int32_t>(o.layers * shape.units());
    parts.parameters = fit.parameters = arena.take<float>(most_parameters(shape, {}));
    parts.repeats = {{nullptr, Repeats::most}, {nullptr, Repeats::most}};
    fit.sample =
        Sample::layout(arena, fit.rows.rows, parts.columns, o.classes, o.sample_rows, o.folds);
    if (o.folds > 0) fit.out_of_fold = layout_densities(arena, fit.rows.rows, o.classes);

    const int64_t packed_count = most_parameters(shape, packing_of(*fit.kernels));
    Arena unused;
    Arena preparing;
    Arena training;
    layout_preparation(unused, preparing, fit, fitter);
    layout_training(training, fit, packed_count);
    layout_calibration(arena, fit, packed_count, std::max(preparing.needed(), training.needed()));
    Arena work = arena.placing() ? fit.work_arena() : Arena();
    layout_preparation(arena, work, fit, fitter);
}

// A fit is too large for a small device's stack, so it is built where it will lie. Counting has no
// such place, and only then is one put on the stack.
template <class Layout> [[gnu::noinline]] int64_t count_fit(const Layout &layout) {
    Arena counter;
    counter.take<Fit>(1);
    Fit fit;
    layout(counter, fit);
    return counter.needed();
}

template <class Layout>
Status place_fit(const Layout &layout, Memory memory, Fit *&fit, Error *error) {
    size_t size = 0;
    EVENLY_TRY(to_size(count_fit(layout), size, error));
    EVENLY_TRY(check_buffer(memory.data, memory.size, size, "the fit's memory", error));
    Arena arena(memory.data, size);
    fit = new (arena.take<Fit>(1).data) Fit;
    layout(arena, *fit);
    return EVENLY_OK;
}

struct FitLayout {
    MatrixView rows;
    FitOptions options;
    const ReducerFitter &fitter;
    const Kernels *kernels = nullptr;

    Status check(Error *error) {
        EVENLY_TRY(resolve_options(rows.rows, rows.columns, options, error));
        EVENLY_TRY(choose_kernels(options.kernels, kernels, error));
        EVENLY_TRY(Names::check(options.column_names, rows.columns, "column", error));
        EVENLY_TRY(Names::check(options.class_names, options.classes, "class", error));
        if (options.reducer == EVENLY_REDUCE_NONE) return EVENLY_OK;
        return fitter.check({options.reducer, std::max<int64_t>(options.sample_rows, 2),
                             rows.columns, options.dimensions, options.threads},
                            error);
    }

    void operator()(Arena &arena, Fit &fit) const {
        fit.rows = rows;
        fit.options = options;
        fit.kernels = kernels;
        layout_fit(arena, fit, fitter);
    }
};

struct CalibrationLayout {
    const Model &model;
    int64_t rows;
    int32_t threads;

    Status check(Error *error) const {
        if (rows == 0) return fail(error, EVENLY_BAD_DATA, "there are no rows to calibrate on");
        EVENLY_TRY(check_count(rows, 1, EVENLY_MAX_ROWS, "the number of rows", error));
        return check_count(threads, 1, EVENLY_MAX_THREADS, "threads", error);
    }

    void operator()(Arena &arena, Fit &fit) const {
        fit.rows.rows = rows;
        fit.options = fit_preset(EVENLY_PRESET_DEFAULT);
        fit.options.threads = threads;
        fit.kernels = &model.plan.kernels();
        fit.parts = model.parts;
        layout_calibration(arena, fit, model.plan.parameter_count(), 0);
    }
};

Status count_labels(Fit &fit, Error *error) {
    std::fill(fit.class_rows.begin(), fit.class_rows.end(), 0);
    for (int64_t row = 0; row < fit.labels.size; ++row) {
        const int32_t label = fit.labels[row];
        if (label < 0 || label >= fit.class_rows.size)
            return fail_at(error, EVENLY_BAD_DATA, row, -1,
                           "row %lld has label %lld; labels are class numbers from 0 to %lld",
                           lld(row), lld(label), lld(fit.class_rows.size - 1));
        ++fit.class_rows[label];
    }
    return EVENLY_OK;
}

} // namespace

void layout_training(Arena &arena, Fit &fit, int64_t packed_count) {
    const FitOptions &o = fit.options;
    fit.plan = FlowPlan::layout(arena, fit.parts.flow.shape, *fit.kernels);
    fit.training_rows = arena.take<int32_t>(o.sample_rows);
    fit.held_out_rows = arena.take<int32_t>(o.sample_rows / 2 + 1);
    fit.trainer = Trainer::layout(arena, fit.plan, packed_count, batch_size_for(o, o.sample_rows),
                                  fit.held_out_rows.size, o.threads);
}

void layout_scoring(Arena &arena, Fit &fit, int64_t packed_count) {
    const FlowShape &shape = fit.parts.flow.shape;
    const int64_t gathered = fit.in_fold() ? gathered_rows * fit.options.threads : 0;
    fit.model = Model::layout(arena, shape, *fit.kernels, packed_count);
    fit.scratch = arena.take<uint8_t>(
        scratch_size(worker_scratch_size(fit.parts, *fit.kernels), shape, fit.options.threads));
    fit.gathered = arena.take<double>(gathered * fit.parts.columns);
    fit.gathered_densities = arena.take<double>(2 * gathered);
    fit.gathered_labels = arena.take<int32_t>(gathered);
}

void layout_calibrating(Arena &arena, Fit &fit) {
    fit.calibrator = Calibrator::layout(arena, fit.rows.rows, fit.parts.classes());
}

Status fit_sizes(int64_t rows, int64_t columns, const FitOptions &options,
                 const ReducerFitter &fitter, FitSizes &sizes, Error *error) {
    FitLayout layout{evenly_matrix{nullptr, EVENLY_FLOAT32, rows, columns, 0, 0}, options, fitter};
    EVENLY_TRY(layout.check(error));
    sizes.fit = count_fit([&](Arena &arena, Fit &fit) {
        layout(arena, fit);
        const FlowShape &shape = fit.parts.flow.shape;
        Arena loaded;
        loaded.take<uint8_t>(fit.file.size, 8);
        Model::layout(loaded, shape, *fit.kernels,
                      most_parameters(shape, packing_of(*fit.kernels)));
        sizes.file = fit.file.size;
        sizes.model = loaded.needed();
        sizes.scratch = scratch_size(worker_scratch_size(fit.parts, *fit.kernels), shape, 1);
    });
    size_t size = 0;
    return to_size(sizes.fit, size, error);
}

Status start_fit(const MatrixView &rows, Labels labels, const FitOptions &options,
                 const WeightOptions &weight_options, const ReducerFitter &fitter, Memory memory,
                 Fit *&fit, Error *error) {
    FitLayout layout{rows, options, fitter};
    EVENLY_TRY(layout.check(error));
    EVENLY_TRY(place_fit(layout, memory, fit, error));
    fit->labels = labels;
    fit->weight_options = weight_options;
    fit->options.column_names = fit->options.class_names = nullptr; // they were copied
    EVENLY_TRY(count_labels(*fit, error));
    fit->sample.start(rows, labels, fit->class_rows, Random(options.seed).stream(0));
    fit->tag = Fit::valid_tag;
    return EVENLY_OK;
}

Status calibration_size(const Model &model, int64_t rows, int32_t threads, size_t &size,
                        Error *error) {
    const CalibrationLayout layout{model, rows, threads};
    EVENLY_TRY(layout.check(error));
    return to_size(count_fit(layout), size, error);
}

Status start_calibration(const Model &model, const MatrixView &rows, Labels labels,
                         const WeightOptions &weight_options, int32_t threads, Memory memory,
                         Fit *&fit, Error *error) {
    const CalibrationLayout layout{model, rows.rows, threads};
    EVENLY_TRY(layout.check(error));
    EVENLY_TRY(model.check_width(rows, false, error));
    EVENLY_TRY(model.require_labels(labels, rows.rows, error));
    EVENLY_TRY(place_fit(layout, memory, fit, error));
    fit->rows = rows;
    fit->labels = labels;
    fit->weight_options = weight_options;
    EVENLY_TRY(count_labels(*fit, error));
    EVENLY_TRY(begin_scoring(*fit, error));
    fit->tag = Fit::valid_tag;
    return EVENLY_OK;
}

} // namespace evenly
