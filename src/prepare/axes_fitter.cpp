#include "prepare/axes_fitter.hpp"

#include <algorithm>

#include "evenly/fit.h"

namespace evenly {

AxesFitter AxesFitter::layout(Arena &lasting, Arena &work, int64_t rows, int64_t dimensions,
                              int64_t classes, int64_t tokens) {
    const int64_t shaped = std::min(dimensions, Axes::most_shaped);
    AxesFitter fitter;
    AxesWork &w = fitter.w_;
    w.classes = classes;
    w.column = lasting.take<int32_t>(dimensions);
    for (Span<double> *array : {&w.center, &w.factor, &w.knee, &w.step})
        *array = lasting.take<double>(dimensions);
    w.mixtures = lasting.take<double>(std::max(shaped, classes) * Mixture::doubles);
    w.whitening = lasting.take<double>(Axes::whitening_size(shaped));
    w.fence = work.take<double>(dimensions);
    w.point = work.take<double>(dimensions);
    w.values = work.take<double>(std::max<int64_t>(rows, 2));
    w.scratch = work.take<double>(w.values.size);
    w.token_sums = work.take<double>(3 * tokens);
    w.is_outlier = work.take<uint8_t>(rows);
    w.gram = Gram::layout(work, std::min(dimensions, AxesWork::most_ranked));
    return fitter;
}

void AxesFitter::start_on_columns(TrainingSample &sample, Span<uint8_t> column_use,
                                  Span<double> column_steps, const AxesSettings &settings) {
    w_.source = sample.source;
    w_.on_columns = true;
    w_.column_use = column_use;
    w_.column_steps = column_steps;
    int64_t dimensions = 0;
    for (int32_t column = 0; column < column_use.size; ++column)
        if (column_use[column] == EVENLY_COLUMN_USED) w_.column[dimensions++] = column;
    begin(sample, dimensions, settings);
}

void AxesFitter::start_on_coordinates(TrainingSample &sample, const MatrixView &coordinates,
                                      const AxesSettings &settings) {
    w_.source = coordinates;
    for (int32_t axis = 0; axis < coordinates.columns; ++axis) w_.column[axis] = axis;
    begin(sample, coordinates.columns, settings);
}

void AxesFitter::begin(TrainingSample &sample, int64_t dimensions, const AxesSettings &settings) {
    w_.sample = &sample;
    w_.settings = settings;
    w_.dimensions = dimensions;
    enter(dimensions > 0 ? &scale_stage : settings.tokens.columns > 0 ? settle_axes(w_) : nullptr);
}

void AxesFitter::enter(const AxesStage *stage) {
    stage_ = stage;
    position_ = 0;
    w_.rows = w_.sample->list(EVENLY_ROW_TRAINING, -1, w_.sample->order);
    if (stage != nullptr)
        items_ = stage->begin(w_);
    else
        log_jacobian_ = w_.axes.constant_log_jacobian();
}

void AxesFitter::step(int64_t budget) {
    constexpr int64_t densities_per_row = 128; // of a mixture, in the time of training on a row
    while (budget > 0 && position_ < items_.count) {
        if (w_.mixture.running()) {
            budget -= 1 + w_.mixture.step() / densities_per_row;
            if (!w_.mixture.running() && stage_->after_mixture != nullptr)
                stage_->after_mixture(w_, position_);
        } else {
            budget -= items_.cost;
            stage_->visit(w_, position_);
        }
        if (!w_.mixture.running()) ++position_;
    }
    if (position_ == items_.count) enter(stage_->finish(w_));
}

double AxesFitter::fill(const void *context, int64_t row, const Random &noise, Span<double> scratch,
                        Span<float> out) {
    const auto &self = *static_cast<const AxesFitter *>(context);
    const AxesWork &w = self.w_;
    for (int64_t axis = 0; axis < out.size; ++axis) scratch[axis] = w.noisy(row, axis, noise);
    const Labels labels = w.sample->labels;
    const Random own = noise.stream(row);
    const double log_jacobian = w.axes.to_flow(labels.empty() ? 0 : labels[row], scratch, &own);
    for (int64_t axis = 0; axis < out.size; ++axis) out[axis] = static_cast<float>(scratch[axis]);
    return log_jacobian + self.log_jacobian_;
}

} // namespace evenly
