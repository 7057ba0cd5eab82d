#include "select/density.hpp"

#include <cmath>

#include "base/sort.hpp"
#include "model/fit.hpp"

namespace evenly {

SelectionDensity SelectionDensity::layout(Arena &arena, const SelectionRequest &request,
                                          int64_t fit_bytes) {
    const int64_t rows = request.rows.rows;
    const FitOptions &o = request.fit_options;
    SelectionDensity density;
    density.memory_ = arena.take<uint8_t>(
        request.model != nullptr ? scratch_size(*request.model, o.threads) : fit_bytes);
    density.values_ = arena.take<double>(rows);
    density.other_ = arena.take<double>(rows);
    density.row_ = arena.take<double>(request.rows.columns);
    density.ranked_ = arena.take<Ranked>(rows);
    density.saved_ = arena.take<uint8_t>(Calibration::byte_count(o.classes), 8);
    density.calibrator_ = Calibrator::layout(arena, rows, o.classes);
    return density;
}

Status SelectionDensity::start(const SelectionRequest &request, Error *error) {
    request_ = &request;
    model_ = request.model;
    stage_ = model_ != nullptr ? Stage::score : Stage::fit;
    if (model_ != nullptr) return model_->check_labels(request.labels, error);
    return start_fit(request.rows, request.labels, request.fit_options, request.model_weighting(),
                     request.fitter(), memory_, fit_, error);
}

Status SelectionDensity::score(const Parallel &parallel, Error *error) {
    const Labels labels = request_->labels;
    const bool ratio =
        !labels.empty() && request_->weight_options.label_rule == EVENLY_LABELS_RATIO;
    const int64_t budget =
        divide_up(request_->fit_options.step_rows, ratio ? 1 + model_->parts.classes() : 1);
    const int64_t count = std::min(budget, values_.size - position_);
    const RowResults results{
        values_.slice(position_, count), {}, other_.slice(position_, ratio ? count : 0), {}};
    const Status status = evaluate(*model_, request_->rows.slice(position_, count),
                                   labels.empty() ? labels : labels.slice(position_, count),
                                   parallel, memory_, results, error);
    if (status == EVENLY_BAD_DATA) // a gap, for a model fitted without any
        return request_->rows.under(model_->parts.schema).check_row(position_ + error->row, error);
    EVENLY_TRY(status);
    for (int64_t i = 0; i < results.marginal.size; ++i)
        results.log_density[i] -= results.marginal[i];
    position_ += count;
    if (position_ == values_.size) after_scoring();
    return EVENLY_OK;
}

// Under the ratio rule, what is unexplained is the same above and below the line.
void SelectionDensity::after_scoring() {
    position_ = 0;
    const bool ratio =
        !request_->labels.empty() && request_->weight_options.label_rule == EVENLY_LABELS_RATIO;
    if (model_->parts.reducer == EVENLY_REDUCE_PCA && !request_->by_model_alone && !ratio)
        stage_ = Stage::residuals;
    else
        begin_calibrating();
}

void SelectionDensity::measure_residuals() {
    const Reduction &reduction = model_->parts.reduction;
    for (const int64_t end = std::min(values_.size, position_ + request_->fit_options.step_rows);
         position_ < end; ++position_) {
        request_->rows.read(position_, row_);
        reduction.standardizer.apply<double>(row_, row_);
        other_[position_] = std::cbrt(reduction.reducer.squared_residual(row_));
    }
    if (position_ < values_.size) return;
    count_residuals();
    begin_calibrating();
}

// The cube root of a sum of squares is nearly Gaussian (Wilson and Hilferty, 1931). It counts as
// one more coordinate of the density, on its upper side alone: a row that PCA explains well is not
// rare. Counting every unexplained dimension by itself would let their noise drown the flow.
void SelectionDensity::count_residuals() {
    for (int64_t row = 0; row < other_.size; ++row) ranked_[row] = {0, other_[row]};
    const auto quantile = [&](int64_t percent) {
        Ranked *place = ranked_.begin() + ranked_.size * percent / 100;
        std::nth_element(ranked_.begin(), place, ranked_.end());
        return place->second;
    };
    const double median = quantile(50);
    // The floors keep rounding from looking rare where PCA explains everything.
    const double deviation = std::max({quantile(84) - median, 0.01 * median, 0.02});
    for (int64_t row = 0; row < other_.size; ++row) {
        const double excess = std::max(other_[row] - median, 0.0) / deviation;
        values_[row] -= excess * excess / 2;
    }
}

void SelectionDensity::begin_calibrating() {
    calibrator_.start(values_, request_->labels, request_->fit_options.classes,
                      request_->weighting(model_->parts.reducer), saved_);
    stage_ = Stage::calibrate;
}

Status SelectionDensity::step(const Parallel &parallel, Progress &progress, Error *error) {
    switch (stage_) {
    case Stage::fit:
        EVENLY_TRY(step_fit(*fit_, parallel, progress, error));
        if (progress.done != 0) {
            const RowDensities &found = fit_->options.folds > 0 ? fit_->out_of_fold : fit_->own;
            std::copy(found.weight_density.begin(), found.weight_density.end(), values_.begin());
            model_ = fit_->model;
            progress.stage = EVENLY_STAGE_CALIBRATE;
            after_scoring();
        }
        break;
    case Stage::score:
        progress.stage = EVENLY_STAGE_CALIBRATE;
        progress.fraction = static_cast<double>(position_) / static_cast<double>(values_.size);
        return score(parallel, error);
    case Stage::residuals:
        measure_residuals();
        break;
    case Stage::calibrate:
        if (calibrator_.step()) stage_ = Stage::rank;
        break;
    case Stage::rank:
        for (int64_t row = 0; row < values_.size; ++row) ranked_[row] = {label(row), values_[row]};
        sort(ranked_);
        stage_ = Stage::done;
        break;
    case Stage::done:
        break;
    }
    return EVENLY_OK;
}

double SelectionDensity::rarity(int64_t row) const {
    const auto after = [&](double value) {
        return std::upper_bound(ranked_.begin(), ranked_.end(), Ranked{label(row), value});
    };
    const Ranked *end = after(HUGE_VAL);
    return static_cast<double>(end - after(values_[row])) /
           static_cast<double>(end - after(-HUGE_VAL));
}

} // namespace evenly
