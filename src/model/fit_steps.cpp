// The order of a fit: prepare; then, for each fold and lastly for the model itself, fit the density
// and score; calibrate; and write the model's file, seal it and open it.
#include <algorithm>
#include <cmath>

#include "model/fit.hpp"

namespace evenly {
namespace {

using Phase = Fit::Phase;

constexpr int64_t sealed_bytes_per_row = 512; // as much work as training on a small row

void begin_training(Fit &fit) {
    fit.density.start(fit.work_arena(), fit.preparation, fit.in_fold() ? fit.fold : -1);
    fit.phase = Phase::train;
}

Status prepare(Fit &fit, const Parallel &parallel, Error *error) {
    Preparation &prepared = fit.preparation;
    EVENLY_TRY(prepared.step(parallel, error));
    if (prepared.stage() != Preparation::Stage::done) return EVENLY_OK;
    ModelParts &parts = fit.parts;
    parts.column_use = prepared.column_use;
    parts.column_steps = prepared.column_steps;
    parts.repeats = prepared.sample.repeats;
    if (!prepared.reduces()) parts.reducer = EVENLY_REDUCE_NONE;
    parts.reduction = prepared.reduces() ? prepared.reduction.reduction() : Reduction();
    parts.axes = prepared.axes.axes();
    begin_training(fit);
    return EVENLY_OK;
}

Status train(Fit &fit, const Parallel &parallel, Error *error) {
    const bool done = fit.density.step(parallel);
    if (!fit.in_fold()) fit.record = fit.density.record();
    if (!done) return EVENLY_OK;
    fit.parts.density = fit.density.parts();
    fit.parts.held_out_log_likelihood = fit.record.best_held_out;
    return begin_scoring(fit, error);
}

// Scores the current fold's rows among the next `budget`, gathered into blocks.
Status score_fold(Fit &fit, const Parallel &parallel, int64_t end, Error *error) {
    const int64_t columns = fit.rows.columns;
    while (fit.position < end) {
        const int64_t first = fit.position;
        int64_t count = 0;
        for (; fit.position < end && count < fit.gathered_labels.size; ++fit.position) {
            if (fit.preparation.sample.fold[fit.position] != fit.fold) continue;
            if (!fit.labels.empty()) fit.gathered_labels[count] = fit.labels[fit.position];
            fit.rows.read(fit.position, fit.gathered.row(count++, columns));
        }
        const RowResults results{
            fit.gathered_densities.row(0, count), fit.gathered_densities.row(1, count), {}, {}};
        EVENLY_TRY(evaluate(*fit.model, evenly_matrix_f64(fit.gathered.data, count, columns),
                            fit.gathered_labels.first(fit.labels.empty() ? 0 : count), parallel,
                            fit.scratch, results, error));
        for (int64_t row = first, i = 0; row < fit.position; ++row) {
            if (fit.preparation.sample.fold[row] != fit.fold) continue;
            fit.out_of_fold.log_density[row] = results.log_density[i];
            fit.out_of_fold.weight_density[row] = results.weight_density[i++];
        }
    }
    return EVENLY_OK;
}

Status score_all(Fit &fit, const Parallel &parallel, int64_t end, Error *error) {
    const int64_t first = fit.position;
    const int64_t count = end - first;
    fit.position = end;
    const RowResults results{fit.own.log_density.slice(first, count),
                             fit.own.weight_density.slice(first, count),
                             {},
                             {}};
    const Status status = evaluate(*fit.model, fit.rows.slice(first, count),
                                   fit.labels.empty() ? fit.labels : fit.labels.slice(first, count),
                                   parallel, fit.scratch, results, error);
    return status == EVENLY_BAD_DATA ? fit.rows.check_row(first + error->row, error) : status;
}

Status score(Fit &fit, const Parallel &parallel, Error *error) {
    // The ratio rule scores each row under every class.
    const bool ratio = fit.weight_options.label_rule == EVENLY_LABELS_RATIO;
    const int64_t budget = divide_up(fit.options.step_rows, ratio ? 1 + fit.parts.classes() : 1);
    const int64_t end = std::min(fit.rows.rows, fit.position + budget);
    EVENLY_TRY(fit.in_fold() ? score_fold(fit, parallel, end, error)
                             : score_all(fit, parallel, end, error));
    if (end < fit.rows.rows) return EVENLY_OK;
    if (fit.fold + 1 < fit.options.folds) {
        ++fit.fold;
        begin_training(fit);
        return EVENLY_OK;
    }
    Arena arena = fit.work_arena();
    layout_calibrating(arena, fit);
    fit.calibrator.start(fit.current().weight_density, fit.labels, fit.parts.classes(),
                         fit.weight_options, fit.current().saved,
                         fit.source != nullptr ? calibration_of(*fit.source) : nullptr);
    fit.phase = Phase::calibrate;
    return EVENLY_OK;
}

// Puts the values of ranks [first, last] of 0 to 64 in place, halving the range each time.
void find_quantiles(Span<double> values, int64_t from, int64_t to, int64_t first, int64_t last,
                    Span<double> quantiles) {
    if (first > last) return;
    const int64_t middle = (first + last) / 2;
    const int64_t place = middle * (values.size - 1) / (density_quantile_count - 1);
    std::nth_element(values.begin() + from, values.begin() + place, values.begin() + to);
    quantiles[middle] = values[place];
    find_quantiles(values, from, place + 1, first, middle - 1, quantiles);
    find_quantiles(values, place, to, middle + 1, last, quantiles);
}

void write(Fit &fit) {
    const Span<double> copy = fit.work_arena().take<double>(fit.rows.rows);
    std::copy(fit.own.log_density.begin(), fit.own.log_density.end(), copy.data);
    find_quantiles(copy, 0, copy.size, 0, density_quantile_count - 1, fit.density_quantiles);
    raise_warnings(fit);
    fit.parts.calibration_rows = fit.rows.rows;
    fit.sealer = Sealer(model_kind, write_body(fit.parts, fit.file));
    fit.phase = Phase::seal;
}

Status open(Fit &fit, Error *error) {
    Arena arena = fit.work_arena();
    layout_scoring(arena, fit, packed_count(fit.parts.density, *fit.kernels));
    fit.phase = Phase::done;
    return fit.model->open(fit.sealer.file(), error);
}

Status calibrate(Fit &fit, Error *error) {
    if (!fit.calibrator.step()) return EVENLY_OK;
    RowDensities &densities = fit.current();
    EVENLY_TRY(
        Calibration::parse(densities.saved, fit.parts.classes(), densities.calibration, error));
    if (!fit.in_fold()) {
        fit.phase = Phase::write;
        return EVENLY_OK;
    }
    ++fit.fold;
    begin_training(fit);
    return EVENLY_OK;
}

Status advance(Fit &fit, const Parallel &parallel, Error *error) {
    switch (fit.phase) {
    case Phase::prepare:
        return prepare(fit, parallel, error);
    case Phase::train:
        return train(fit, parallel, error);
    case Phase::score:
        return score(fit, parallel, error);
    case Phase::calibrate:
        return calibrate(fit, error);
    case Phase::write:
        write(fit);
        break;
    case Phase::seal:
        if (fit.sealer.step(fit.options.step_rows * sealed_bytes_per_row)) fit.phase = Phase::open;
        break;
    case Phase::open:
        return open(fit, error);
    case Phase::done:
        break;
    }
    return EVENLY_OK;
}

// Training mostly stops early, so its share follows a curve that a typical run nearly completes.
double fraction_done(const Fit &fit) {
    const auto rows = static_cast<double>(fit.rows.rows);
    const double epochs = fit.density.record().epochs;
    const auto flow_at = [&](double own) {
        return 0.15 + 0.83 * (fit.fold + own) / (fit.options.folds + 1);
    };
    switch (fit.phase) {
    case Phase::prepare:
        return 0.14 * fit.preparation.fraction();
    case Phase::train:
        return flow_at(0.9 * std::max(epochs / fit.options.max_epochs, -std::expm1(-epochs / 35)));
    case Phase::score:
        return flow_at(0.9 + 0.1 * static_cast<double>(fit.position) / rows);
    case Phase::done:
        return 1;
    default:
        return 0;
    }
}

int32_t stage_of(const Fit &fit) {
    if (fit.phase == Phase::prepare)
        return fit.preparation.stage() <= Preparation::Stage::repeats ? EVENLY_STAGE_CHECK
                                                                      : EVENLY_STAGE_REDUCE;
    if (fit.in_fold()) return EVENLY_STAGE_FOLDS;
    if (fit.phase == Phase::train) return EVENLY_STAGE_TRAIN;
    return fit.phase == Phase::done ? EVENLY_STAGE_DONE : EVENLY_STAGE_CALIBRATE;
}

} // namespace

// The model that scores the rows has the fit's class counts and label rule, but no calibration yet.
Status begin_scoring(Fit &fit, Error *error) {
    Arena arena = fit.work_arena();
    layout_scoring(arena, fit, packed_count(fit.parts.density, *fit.kernels));
    fit.parts.calibration_rows = 0;
    EVENLY_TRY(fit.model->open(fit.parts, error));
    fit.model->parts.calibration_rows = fit.rows.rows;
    fit.model->calibration.label_rule = fit.weight_options.label_rule;
    fit.position = 0;
    fit.phase = Phase::score;
    return EVENLY_OK;
}

Status step_fit(Fit &fit, const Parallel &parallel, Progress &progress, Error *error) {
    if (fit.failure.status != EVENLY_OK ||
        advance(fit, parallel.at_most(fit.options.threads), &fit.failure) != EVENLY_OK) {
        if (error != nullptr) *error = fit.failure;
        return fit.failure.status;
    }
    fit.fraction = std::max(fit.fraction, fraction_done(fit));
    progress = {sizeof progress, fit.phase == Phase::done, stage_of(fit),      fit.record.epochs,
                fit.fraction,    fit.record.training,      fit.record.held_out};
    return EVENLY_OK;
}

bool is_finished(const Fit &fit) { return fit.phase == Phase::done; }

const Model &fitted_model(const Fit &fit) { return *fit.model; }

Span<const double> fitted_log_density(const Fit &fit) { return fit.own.log_density; }

evenly_fit_summary describe(const Fit &fit) {
    evenly_fit_summary summary{};
    summary.struct_size = sizeof summary;
    summary.warnings = fit.parts.warnings;
    summary.epochs = fit.record.epochs;
    summary.best_epoch = fit.record.best_epoch;
    summary.rows = fit.rows.rows;
    summary.training_rows = fit.preparation.sample.count(EVENLY_ROW_TRAINING);
    summary.held_out_rows = fit.preparation.sample.count(EVENLY_ROW_HELD_OUT);
    summary.outlier_rows = fit.preparation.sample.count(EVENLY_ROW_OUTLIER);
    summary.training_log_likelihood = fit.record.best_training;
    summary.held_out_log_likelihood = fit.record.best_held_out;
    summary.baseline_log_likelihood = fit.record.baseline;
    return summary;
}

} // namespace evenly
