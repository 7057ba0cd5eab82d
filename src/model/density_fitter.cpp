#include "model/density_fitter.hpp"

#include <algorithm>

namespace evenly {
namespace {

constexpr int32_t hidden_levels = 2;

// Patience counts epochs, so even a small sample must have enough updates in each.
int64_t batch_size_for(const evenly_fit_options &options, int64_t training_rows) {
    const int64_t automatic = std::clamp<int64_t>(training_rows / 256 * 8, 32, 256);
    return std::min<int64_t>(options.batch_size > 0 ? options.batch_size : automatic,
                             training_rows);
}

} // namespace

int64_t most_packed(const DensityParts &parts, const Kernels &kernels) {
    return parts.is_flow ? most_parameters(parts.flow.shape, packing_of(kernels)) : 0;
}

// One coordinate that nothing conditions has its mixture, and needs no flow.
void DensityFitter::set_shape(int32_t dimensions, const Vocabulary &vocabulary, bool few_rows) {
    const evenly_fit_options &o = *options_;
    const bool is_flow = !few_rows && dimensions > (vocabulary.conditions > 0 ? 0 : 1);
    parts_ = {dimensions, o.classes, is_flow, {}, {}, {}, vocabulary, {}};
    if (!is_flow) return;
    parts_.flow.shape = {0, 0, o.layers, hidden_levels, {o.hidden, o.hidden}};
    parts_.complete(parts_.flow.shape);
}

DensityParts DensityFitter::layout(Arena &lasting, const evenly_fit_options &options,
                                   const Kernels &kernels, const Vocabulary &largest) {
    options_ = &options;
    kernels_ = &kernels;
    set_shape(options.dimensions, largest, false);
    parts_.level_weights = level_weights_ = lasting.take<float>(parts_.levels().weight_count());
    if (!parts_.is_flow) return parts_;
    const FlowShape shape = parts_.flow.shape;
    order_ = lasting.take<int32_t>(int64_t{shape.layers} * shape.dimensions);
    degrees_ = lasting.take<int32_t>(shape.layers * shape.units());
    parts_.flow = {shape, order_, degrees_};
    parts_.parameters = parameters_ = lasting.take<float>(most_parameters(shape, {}));
    return parts_;
}

// A trainer takes more than scoring without one does.
int64_t DensityFitter::work_size() {
    Arena counter;
    layout_work(counter, most_packed(parts_, *kernels_));
    return counter.needed();
}

void DensityFitter::layout_work(Arena &work, int64_t packed_count) {
    const evenly_fit_options &o = *options_;
    training_rows_ = work.take<int32_t>(o.sample_rows);
    held_out_rows_ = work.take<int32_t>(o.sample_rows / 2 + 1);
    levels_ = LevelFitter::layout(work, parts_.vocabulary, o.classes, o.sample_rows);
    if (parts_.is_flow) {
        plan_ = FlowPlan::layout(work, parts_.flow.shape, *kernels_);
        trainer_ = Trainer::layout(work, plan_, packed_count, batch_size_for(o, o.sample_rows),
                                   held_out_rows_.size, o.threads);
    } else {
        point_ = work.take<double>(parts_.dimensions);
        rounded_ = work.take<float>(parts_.dimensions);
        scores_ = work.take<double>(held_out_rows_.size);
    }
}

void DensityFitter::start(Arena work, const Preparation &prepared, int32_t without) {
    const evenly_fit_options &o = *options_;
    const auto dimensions = static_cast<int32_t>(prepared.axes.axes().dimensions());
    set_shape(dimensions, prepared.levels.vocabulary(), prepared.axes.few_rows());
    const Span<float> level_weights = level_weights_.first(parts_.levels().weight_count());
    parts_.level_weights = level_weights;
    if (parts_.is_flow) {
        parts_.flow = spread_structure(parts_.flow.shape, order_, degrees_);
        parts_.parameters = parameters_.first(parts_.flow.parameter_count({}));
    }
    layout_work(work, packed_count(parts_, *kernels_));
    const TrainingSample &sample = prepared.sample;
    rows_ = {AxesFitter::fill, &prepared.axes, sample.labels,
             sample.list(EVENLY_ROW_TRAINING, without, training_rows_),
             sample.list(EVENLY_ROW_HELD_OUT, without, held_out_rows_)};
    record_ = {};
    position_ = 0;
    const bool trains = !rows_.training.empty() && !prepared.axes.few_rows();
    const TrainingSettings settings{batch_size_for(o, std::max<int64_t>(rows_.training.size, 1)),
                                    trains ? o.max_epochs : 0,
                                    o.patience,
                                    o.learning_rate,
                                    o.learning_rate_decay,
                                    Random(o.seed).stream(training_stream + without + 1)};
    levels_.start(prepared, *kernels_, settings, rows_, level_weights);
    if (!parts_.is_flow) return;
    static_cast<void>(plan_.build(parts_.flow)); // our own orders are permutations
    trainer_.start(plan_, rows_, settings);
}

bool DensityFitter::step(const Parallel &parallel) {
    if (!levels_.done()) {
        levels_.step(options_->step_rows);
        return false;
    }
    if (!parts_.is_flow) return score_held_out();
    if (!trainer_.step(parallel, options_->step_rows)) return false;
    plan_.unpack(trainer_.best_parameters(), parameters_);
    return true;
}

bool DensityFitter::score_held_out() {
    const Random noise = Random(options_->seed).stream(training_stream);
    const Span<double> scores = scores_.first(rows_.held_out.size);
    for (const int64_t end = std::min(scores.size, position_ + options_->step_rows);
         position_ < end; ++position_) {
        const double log_jacobian = rows_.read(rows_.held_out[position_], noise, point_, rounded_);
        scores[position_] = log_jacobian + standard_normal(point_);
    }
    if (position_ < scores.size) return false;
    if (!scores.empty())
        record_.held_out = record_.best_held_out = record_.baseline = fenced_mean(scores);
    return true;
}

} // namespace evenly
