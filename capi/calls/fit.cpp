// Running a fit or a calibration, and reading its results.
#include "model/fit.hpp"

#include "weights.hpp"

using namespace evenly;

namespace {

Status open_finished(const evenly_fit *fit, const Fit *&self, Error *error) {
    EVENLY_TRY(open_handle(fit, self, "fit", error));
    if (self->phase == Fit::Phase::done && self->failure.status == EVENLY_OK) return EVENLY_OK;
    return fail(error, EVENLY_NOT_READY, "the fit is not finished; step it until it is done");
}

} // namespace

evenly_status evenly_fit_options_init(int32_t preset, size_t struct_size,
                                      evenly_fit_options *options, evenly_error *error) {
    EVENLY_TRY(check_preset(preset, error));
    return write_struct(defaults<FitOptions>(preset), struct_size, options, "options", error);
}

evenly_status evenly_calibrate_size(const evenly_model *model, int64_t count, int32_t threads,
                                    size_t *size, evenly_error *error) {
    const Model *source = nullptr;
    EVENLY_TRY(open_handle(model, source, "model", error));
    EVENLY_REQUIRE(size);
    return calibration_size(*source, count, threads, *size, error);
}

evenly_status evenly_calibrate_init(const evenly_model *model, const evenly_matrix *rows,
                                    const int32_t *labels,
                                    const evenly_weight_options *weight_options, int32_t threads,
                                    void *memory, size_t memory_size, evenly_fit **fit,
                                    evenly_error *error) {
    const Model *source = nullptr;
    EVENLY_TRY(open_handle(model, source, "model", error));
    EVENLY_TRY(check_matrix(rows, "rows", error));
    EVENLY_REQUIRE(fit);
    WeightOptions weighing;
    EVENLY_TRY(read_weight_options(weight_options, weighing, error));
    Fit *started = nullptr;
    EVENLY_TRY(start_calibration(*source, *rows, labels_of(labels, rows->rows), weighing, threads,
                                 memory_of(memory, memory_size), started, error));
    *fit = reinterpret_cast<evenly_fit *>(started);
    return EVENLY_OK;
}

evenly_status evenly_fit_step(evenly_fit *fit, const evenly_parallel *parallel,
                              evenly_progress *progress, evenly_error *error) {
    Fit *self = nullptr;
    EVENLY_TRY(open_handle(fit, self, "fit", error));
    EVENLY_TRY(check_parallel(parallel, error));
    Progress now{};
    EVENLY_TRY(write_result(now, progress, "progress", error));
    EVENLY_TRY(step_fit(*self, Parallel(parallel), now, error));
    return write_result(now, progress, "progress", error);
}

evenly_status evenly_fit_model(const evenly_fit *fit, const evenly_model **model,
                               evenly_error *error) {
    const Fit *self = nullptr;
    EVENLY_TRY(open_finished(fit, self, error));
    EVENLY_REQUIRE(model);
    *model = reinterpret_cast<const evenly_model *>(self->model);
    return EVENLY_OK;
}

evenly_status evenly_fit_weights(const evenly_fit *fit, int32_t out_of_fold, double *log_density,
                                 double *weights, evenly_weight_summary *summary,
                                 evenly_error *error) {
    const Fit *self = nullptr;
    EVENLY_TRY(open_finished(fit, self, error));
    if (out_of_fold != 0 && self->options.folds == 0)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "out-of-fold results need a fit with folds set to 2 or more");
    const RowDensities &densities = out_of_fold != 0 ? self->out_of_fold : self->own;
    if (log_density != nullptr)
        std::copy(densities.log_density.begin(), densities.log_density.end(), log_density);
    return weigh_with_summary(densities.calibration, densities.weight_density, self->labels,
                              optional(weights, self->rows.rows), summary, error);
}

evenly_status evenly_fit_weigh(const evenly_fit *fit, double *log_density, double *weights,
                               evenly_weight_summary *summary, evenly_error *error) {
    const Fit *self = nullptr;
    EVENLY_TRY(open_finished(fit, self, error));
    return evenly_fit_weights(fit, self->options.folds > 0, log_density, weights, summary, error);
}

evenly_status evenly_fit_row_roles(const evenly_fit *fit, uint8_t *roles, evenly_error *error) {
    const Fit *self = nullptr;
    EVENLY_TRY(open_finished(fit, self, error));
    EVENLY_REQUIRE(roles);
    std::fill_n(roles, self->rows.rows, EVENLY_ROW_UNUSED);
    for (int64_t i = 0; i < self->preparation.sample.rows.size; ++i)
        roles[self->preparation.sample.rows[i]] = self->preparation.sample.roles[i];
    return EVENLY_OK;
}

evenly_status evenly_fit_describe(const evenly_fit *fit, evenly_fit_summary *summary,
                                  evenly_error *error) {
    const Fit *self = nullptr;
    EVENLY_TRY(open_finished(fit, self, error));
    return write_result(describe(*self), summary, "summary", error);
}

const char *evenly_fit_warning_text(const evenly_fit *fit, uint32_t flag) {
    const Fit *self = nullptr;
    if (open_finished(fit, self, nullptr) != EVENLY_OK || warning_text(flag) == nullptr ||
        (self->parts.warnings & flag) == 0)
        return nullptr;
    return self->warning_texts[__builtin_ctz(flag)].data();
}
