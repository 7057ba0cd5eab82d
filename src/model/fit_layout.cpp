// Where a fit's memory goes. It is sized before any value is read, for the most dimensions that the
// data could have; the stages that need most take turns with one region.
#include <algorithm>
#include <cfloat>

#include "model/fit.hpp"

namespace evenly {
namespace {

constexpr int64_t gathered_rows = 2 * max_tile_rows;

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
    fit.class_shares = arena.take<double>(fit.parts.classes());
    fit.labels = arena.take<int32_t>(fit.parts.classes() > 0 ? fit.rows.rows : 0);
    fit.density_quantiles = arena.take<double>(density_quantile_count);
    fit.own = layout_densities(arena, fit.rows.rows, fit.parts.classes());
    fit.warning_texts = arena.take<WarningText>(warning_count);
    fit.parts.class_rows = fit.class_rows;
    fit.parts.class_shares = fit.class_shares;
    fit.parts.density_quantiles = fit.density_quantiles;
    fit.parts.calibration = fit.own.saved;
    fit.file = arena.take<uint8_t>(file_size(fit.parts), 8);
    Arena scoring;
    Arena calibrating;
    layout_scoring(scoring, fit, packed_count);
    layout_calibrating(calibrating, fit);
    fit.work = arena.take<uint8_t>(std::max({other_work, scoring.needed(), calibrating.needed()}));
}

// Gives the parts that preparing makes their largest sizes.
void bound_parts(Fit &fit, const ReducerFitter &fitter) {
    ModelParts &parts = fit.parts;
    parts.column_use = fit.preparation.column_use;
    parts.column_steps = fit.preparation.column_steps;
    parts.repeats = {{nullptr, Repeats::most}, {nullptr, Repeats::most}, {nullptr, Repeats::most}};
    parts.axes = fit.preparation.axes.largest();
    if (!parts.reduces()) return;
    const ReducerShape shape = reducer_shape(fit.options, parts.columns);
    parts.reduction.standardizer = {{nullptr, shape.columns}, {nullptr, shape.columns}};
    parts.reduction.reducer = largest_reducer(shape);
    parts.reduction.reducer.bytes = {nullptr, fitter.result_bytes(shape)};
}

void layout_fit(Arena &arena, Fit &fit, const ReducerFitter &fitter) {
    const FitOptions &o = fit.options;
    ModelParts &parts = fit.parts;
    parts.columns = static_cast<int32_t>(fit.rows.columns);
    parts.reducer = o.reducer;
    parts.scaling = o.scaling;
    parts.column_names = o.column_names != nullptr
                             ? Names::layout(arena, o.column_names, parts.columns)
                             : Names::layout(arena, fit.rows.schema.names);
    parts.class_names = Names::layout(arena, o.class_names, o.classes);
    parts.schema = fit.rows.schema.copy(arena);
    if (o.folds > 0) fit.out_of_fold = layout_densities(arena, fit.rows.rows, o.classes);

    // The preparation is counted first, since the region that it works in serves later stages too.
    Arena unused;
    Arena preparing;
    fit.preparation.layout(unused, preparing, fit.rows, o, fitter, *fit.kernels);
    parts.density = fit.density.layout(arena, o, *fit.kernels, fit.preparation.levels.largest());
    bound_parts(fit, fitter);
    layout_calibration(arena, fit, most_packed(parts.density, *fit.kernels),
                       std::max(preparing.needed(), fit.density.work_size()));
    Arena work = arena.placing() ? fit.work_arena() : Arena();
    fit.preparation.layout(arena, work, fit.rows, o, fitter, *fit.kernels);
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
        EVENLY_TRY(resolve_options(rows, options, error));
        EVENLY_TRY(choose_kernels(options.kernels, kernels, error));
        EVENLY_TRY(Names::check(options.column_names, rows.columns, "column", error));
        EVENLY_TRY(Names::check(options.class_names, options.classes, "class", error));
        if (options.reducer == EVENLY_REDUCE_NONE) return EVENLY_OK;
        return fitter.check(reducer_shape(options, rows.columns), error);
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
        fit.options = defaults<FitOptions>();
        fit.options.threads = threads;
        fit.kernels = &model.density.kernels();
        fit.source = &model;
        fit.parts = model.parts;
        layout_calibration(arena, fit, packed_count(fit.parts.density, *fit.kernels), 0);
    }
};

// p(y) is the share of the rows. A calibration leaves a class that its rows lack the share it had.
void share_classes(Fit &fit) {
    double lacking = 0;
    for (int32_t label = 0; label < fit.class_rows.size; ++label) {
        const bool keeps = fit.source != nullptr && fit.class_rows[label] == 0;
        fit.class_shares[label] = keeps ? fit.source->parts.class_share(label) : 0;
        lacking += fit.class_shares[label];
    }
    const double rest = std::max(1 - lacking, DBL_EPSILON);
    for (int32_t label = 0; label < fit.class_rows.size; ++label)
        fit.class_shares[label] +=
            rest * static_cast<double>(fit.class_rows[label]) / static_cast<double>(fit.rows.rows);
}

Status take_labels(Fit &fit, Labels labels, Error *error) {
    std::copy(labels.begin(), labels.end(), fit.labels.begin());
    std::fill(fit.class_rows.begin(), fit.class_rows.end(), 0);
    for (int64_t row = 0; row < fit.labels.size; ++row) {
        const int32_t label = fit.labels[row];
        if (label < 0 || label >= fit.class_rows.size)
            return fail_at(error, EVENLY_BAD_DATA, row, -1,
                           "row %lld has label %lld; labels are class numbers from 0 to %lld",
                           lld(row), lld(label), lld(fit.class_rows.size - 1));
        ++fit.class_rows[label];
    }
    share_classes(fit);
    return EVENLY_OK;
}

} // namespace

void layout_scoring(Arena &arena, Fit &fit, int64_t packed_count) {
    const DensityParts &density = fit.parts.density;
    const int64_t gathered = fit.in_fold() ? gathered_rows * fit.options.threads : 0;
    fit.model = Model::layout(arena, density, *fit.kernels, packed_count);
    fit.scratch = arena.take<uint8_t>(
        scratch_size(worker_scratch_size(fit.parts, *fit.kernels), density, fit.options.threads));
    fit.gathered = arena.take<double>(gathered * fit.parts.columns);
    fit.gathered_densities = arena.take<double>(2 * gathered);
    fit.gathered_labels = arena.take<int32_t>(gathered);
}

void layout_calibrating(Arena &arena, Fit &fit) {
    fit.calibrator = Calibrator::layout(arena, fit.rows.rows, fit.parts.classes());
}

Status fit_sizes(const MatrixView &rows, const FitOptions &options, const ReducerFitter &fitter,
                 FitSizes &sizes, Error *error) {
    FitLayout layout{rows, options, fitter};
    EVENLY_TRY(layout.check(error));
    sizes.fit = count_fit([&](Arena &arena, Fit &fit) {
        layout(arena, fit);
        const DensityParts &density = fit.parts.density;
        Arena loaded;
        loaded.take<uint8_t>(fit.file.size, 8);
        Model::layout(loaded, density, *fit.kernels, most_packed(density, *fit.kernels));
        sizes.file = fit.file.size;
        sizes.model = loaded.needed();
        sizes.scratch = scratch_size(worker_scratch_size(fit.parts, *fit.kernels), density, 1);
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
    fit->weight_options = weight_options;
    fit->options.column_names = fit->options.class_names = nullptr; // they were copied
    fit->options.table = nullptr;
    EVENLY_TRY(take_labels(*fit, labels, error));
    fit->preparation.start(rows, fit->labels, fit->class_rows);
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
    fit->rows = rows.under(model.parts.schema);
    fit->weight_options = weight_options;
    EVENLY_TRY(take_labels(*fit, labels, error));
    EVENLY_TRY(begin_scoring(*fit, error));
    fit->tag = Fit::valid_tag;
    return EVENLY_OK;
}

} // namespace evenly
