#include "collect/learner.hpp"

#include "collect/state.hpp"
#include "model/model.hpp"

namespace evenly {
namespace {

constexpr int64_t copied_per_row = 256; // values, in the time of training on a small row

// Loads a saved model into the learner's memory and puts it to use.
Status install_saved(Collector &collector, Bytes file, Error *error) {
    const Learner &learner = *collector.learner();
    const CollectorShape &shape = collector.shape();
    const LoadOptions options = {sizeof(LoadOptions), learner.fit_options.kernels, 0,
                                 EVENLY_PRECISION_SAVED, 0};
    size_t size = 0;
    EVENLY_TRY(load_size(file, options, size, error));
    if (size > static_cast<uint64_t>(learner.model_memory.size))
        return damaged_state("its model is larger than its options allow", error);
    const Model *model = nullptr;
    EVENLY_TRY(load_model(file, options, learner.model_memory, model, error));
    const evenly_model_info info = describe(*model);
    if (info.columns != shape.columns || !model->parts.schema.same_kinds(shape.schema) ||
        info.classes != shape.classes || calibration_of(*model) == nullptr ||
        scratch_size(*model, 1) > collector.scorer()->scratch_bytes())
        return damaged_state("its model does not suit its options", error);
    collector.use(*model);
    return EVENLY_OK;
}

Status start_refit(Collector &collector, Error *error) {
    Learner &learner = *collector.learner();
    const CollectorOptions &options = collector.options();
    FitOptions fit_options = learner.fit_options;
    fit_options.seed = Random(options.seed).stream(fit_stream).bits(learner.fits);
    WeightOptions weight_options = defaults<WeightOptions>();
    weight_options.tau = options.tau;
    weight_options.cap_quantile = options.cap_quantile;
    const RowStore &rows = learner.frozen;
    const MatrixView matrix = evenly_matrix_f64(rows.values().data, rows.size, rows.columns);
    return start_fit(matrix.under(collector.shape().schema), rows.labels(), fit_options,
                     weight_options, plain_reducer_fitter, learner.fit_memory, learner.fit, error);
}

// Whether the stream changed while the fitted rows came, perhaps before there was a model to show
// it. Until the sample overflows they are in their order, and they are watched from the newest
// back.
bool fitted_across_change(const Collector &collector) {
    const CollectorOptions &options = collector.options();
    const Span<const double> scores = fitted_log_density(*collector.learner()->fit);
    DriftAlarm alarm(options.false_alarm_rows, Random(options.seed).stream(drift_stream));
    for (int64_t row = scores.size - 1; row >= 0; --row)
        if (alarm.observe(row, static_cast<float>(scores[row])).changed) return true;
    return false;
}

// Putting the model to use is a step of its own, after the fit's last.
Status advance_refit(Collector &collector, const Parallel &parallel, Progress &progress,
                     Error *error) {
    Learner &learner = *collector.learner();
    if (learner.steps++ == 0) EVENLY_TRY(start_refit(collector, error));
    const bool finished = is_finished(*learner.fit);
    EVENLY_TRY(step_fit(*learner.fit, parallel, progress, error));
    if (!finished) return EVENLY_OK;
    const Model *model = nullptr;
    EVENLY_TRY(copy_model(fitted_model(*learner.fit), learner.model_memory, model, error));
    collector.use(*model);
    learner.drop_fit();
    learner.sample.note_new_model(collector.info().rows, fitted_across_change(collector));
    ++learner.fits;
    return EVENLY_OK;
}

// One step of the fit of the frozen rows, which ends with its last step or its first failure.
Status step_frozen(Collector &collector, const Parallel &parallel, Progress &progress,
                   Error *error) {
    const Status status = advance_refit(collector, parallel, progress, error);
    if (status != EVENLY_OK) collector.learner()->drop_fit();
    return status;
}

Status step_learner(Collector &collector, const Parallel &parallel, Progress &progress,
                    Error *error) {
    Learner &learner = *collector.learner();
    if (learner.steps == 0) {
        const int64_t budget =
            divide_up(copied_per_row * learner.fit_options.step_rows, learner.frozen.columns);
        if (!learner.frozen.copy_more(learner.sample.rows(), budget)) {
            progress.done = 0;
            progress.stage = EVENLY_STAGE_CHECK;
            progress.fraction = 0;
            return EVENLY_OK;
        }
        learner.sample.note_fit_started();
    }
    EVENLY_TRY(step_frozen(collector, parallel, progress, error));
    progress.done = learner.pending() ? 0 : 1;
    return EVENLY_OK;
}

// The checked arguments of a cold start, and the sizes that follow from them.
struct ColdStart {
    StreamColumns given;
    CollectorOptions options{};
    FitOptions fit_options{};
    FitSizes sizes{};

    Status complete(Error *error) {
        EVENLY_TRY(given.check(error));
        EVENLY_TRY(check_collector_options(options, false, error));
        fit_options.sample_rows = options.sample_rows;
        fit_options.folds = 0;
        fit_options.column_names = nullptr;
        fit_options.class_names = nullptr;
        fit_options.table = nullptr;
        const MatrixView sample = evenly_matrix_f64(nullptr, options.sample_rows, given.count);
        return fit_sizes(sample.under(given.schema), fit_options, plain_reducer_fitter, sizes,
                         error);
    }

    Collector *layout(Arena &arena) const {
        const int64_t columns = given.count, classes = fit_options.classes;
        Learner made;
        made.step = step_learner;
        made.fit_options = fit_options;
        made.sample = StreamSample::layout(arena, options.sample_rows, columns, classes,
                                           Random(options.seed).stream(sample_stream));
        made.frozen = RowStore::layout(arena, options.sample_rows, columns, classes);
        made.fit_memory = arena.take<uint8_t>(sizes.fit);
        made.model_memory = arena.take<uint8_t>(sizes.model);
        return Collector::layout_for_models(arena, given, options, sizes.scratch, arena.put(made));
    }
};

Status read_learning_header(Bytes file, StateHeader &header, SectionReader &rest, Error *error) {
    EVENLY_TRY(read_cold_header(file, header, rest, error));
    size_t size = 0;
    const Status status =
        cold_size(header.stream_columns(), header.options, header.fit_options, size, error);
    if (status == EVENLY_OK || status == EVENLY_UNSUPPORTED) return status;
    return damaged_state("its fitting options are out of range", error);
}

} // namespace

Status cold_size(const StreamColumns &columns, const CollectorOptions &options,
                 const FitOptions &fit_options, size_t &size, Error *error) {
    if (!learns(options)) return cover_size(columns, options, size, error);
    ColdStart start{columns, options, fit_options};
    EVENLY_TRY(start.complete(error));
    return measure([&](Arena &arena) { start.layout(arena); }, size, error);
}

Status start_cold(const StreamColumns &columns, const CollectorOptions &options,
                  const FitOptions &fit_options, Memory memory, Collector *&collector,
                  Error *error) {
    if (!learns(options)) return start_cover(columns, options, memory, collector, error);
    ColdStart start{columns, options, fit_options};
    EVENLY_TRY(start.complete(error));
    return place([&](Arena &arena) { collector = start.layout(arena); }, memory.data, memory.size,
                 "memory", error);
}

Status cold_load_size(Bytes file, size_t &size, Error *error) {
    StateHeader header;
    SectionReader rest;
    EVENLY_TRY(read_learning_header(file, header, rest, error));
    return cold_size(header.stream_columns(), header.options, header.fit_options, size, error);
}

Status load_cold(Bytes file, Memory memory, Collector *&collector, Error *error) {
    StateHeader header;
    SectionReader rest;
    EVENLY_TRY(read_learning_header(file, header, rest, error));
    EVENLY_TRY(start_cold(header.stream_columns(), header.options, header.fit_options, memory,
                          collector, error));
    if (!header.model.empty()) EVENLY_TRY(install_saved(*collector, header.model, error));
    EVENLY_TRY(read_fields(*collector, rest, error));
    if (collector->learner() == nullptr) return EVENLY_OK;

    // On another instruction set the fit may end sooner, or fail; the collector is sound either
    // way.
    Learner &learner = *collector->learner();
    const int64_t steps = std::exchange(learner.steps, 0);
    Progress progress{};
    while (learner.frozen.size > 0 && learner.steps < steps)
        static_cast<void>(step_frozen(*collector, Parallel(), progress, nullptr));
    return EVENLY_OK;
}

} // namespace evenly
