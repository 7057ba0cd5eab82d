#include "flow/trainer.hpp"

#include <algorithm>
#include <cmath>

#include "base/sort.hpp"

namespace evenly {
namespace {

constexpr double least_progress = 1e-3; // nats a row; less does not reset the patience
constexpr int32_t epochs_per_decay = 3;
constexpr double warm_up_updates = 20;
constexpr double clip_ratio = 3; // a gradient is cut to this many times the recent norm

enum Stream : uint64_t { initial_weights, held_out_noise, shuffles, training_noise };

} // namespace

double fenced_mean(Span<double> values) {
    sort(values);
    const double lower = values[values.size / 4];
    const double fence = lower - 10 * (values[values.size * 3 / 4] - lower + 1);
    double sum = 0;
    for (const double value : values) sum += std::max(value, fence);
    return sum / static_cast<double>(values.size);
}

Trainer Trainer::layout(Arena &arena, const FlowPlan &plan, int64_t parameters, int64_t batch_size,
                        int64_t held_out_rows, int64_t threads) {
    const int64_t dimensions = plan.shape().dimensions;
    Trainer t;
    t.threads_ = threads;
    for (Span<float> *array : {&t.parameters_, &t.best_, &t.gradient_})
        *array = arena.take_aligned<float>(parameters);
    t.adam_ = Adam::layout(arena, parameters, plan.shape().layers, plan.shape().classes);
    t.backprop_ = Backprop::layout(arena, plan, batch_size, threads);
    t.scorers_ = arena.take<FlowScorer>(threads);
    for (int64_t worker = 0; worker < threads; ++worker) {
        const FlowScorer scorer = FlowScorer::layout(arena, plan);
        if (arena.placing()) t.scorers_[worker] = scorer;
    }
    t.batch_values_ = arena.take_aligned<float>(times(batch_size, dimensions));
    t.batch_labels_ = arena.take<int32_t>(batch_size * plan.shape().labels());
    t.batch_jacobians_ = arena.take<double>(batch_size);
    t.batch_densities_ = arena.take<double>(batch_size);
    t.fill_scratch_ = arena.take_aligned<double>(threads * round_up(dimensions, 8));
    t.held_out_densities_ = arena.take<double>(held_out_rows);
    return t;
}

void Trainer::start(const FlowPlan &plan, const TrainingRows &rows,
                    const TrainingSettings &settings) {
    plan_ = &plan;
    rows_ = rows;
    settings_ = settings;
    position_ = rows.training.size;
    backprop_.clear();
    for (Span<float> *array : {&parameters_, &best_, &gradient_}) {
        *array = array->first(plan.parameter_count());
        std::fill(array->begin(), array->end(), 0.0F);
    }
    for (int32_t layer = 0; layer < plan.shape().layers; ++layer)
        adam_.table_starts()[layer] = plan.label_offset(layer, 0);
    adam_.start(plan.kernels(), parameters_, gradient_, plan.shape().classes,
                plan.padded(plan.shape().widths[0]), warm_up_updates);
    initialise_parameters();
}

// Hidden weights are uniform within 1 / sqrt(the inputs that the unit really has). The last map
// stays zero, so training starts from the identity, and so do label weights, so that a class with
// few rows starts from what all classes share.
void Trainer::initialise_parameters() {
    const Random random = settings_.random.stream(initial_weights);
    uint64_t draw = 0;
    for (int32_t layer = 0; layer < plan_->shape().layers; ++layer)
        for (int32_t map = 0; map < plan_->shape().depth; ++map) {
            const Stairs &stairs = plan_->stairs(layer, map);
            for (int32_t unit = 0; unit < stairs.outputs; ++unit) {
                const double bound = 1 / std::sqrt(stairs.reach[unit] + 1.0);
                for (int32_t input = -1; input < stairs.reach[unit]; ++input)
                    parameters_[plan_->index(stairs, unit, input)] =
                        static_cast<float>(bound * (2 * random.uniform(draw++) - 1));
            }
        }
}

bool Trainer::step(const Parallel &parallel, int64_t budget) {
    const Parallel workers = parallel.at_most(threads_);
    const int64_t training = rows_.training.size;
    const int64_t total = training + rows_.held_out.size;
    if (position_ == 0) settings_.random.stream(shuffles).stream(epoch_).shuffle(rows_.training);
    for (const int64_t start = position_; position_ < total && position_ - start < budget;) {
        const int64_t end = position_ < training ? training : total;
        const int64_t count = std::min(settings_.batch_size, end - position_);
        if (position_ < training)
            train_batch(workers, rows_.training.slice(position_, count));
        else
            score_held_out(workers, position_ - training, count);
        position_ += count;
        if (position_ == training) adam_.settle();
    }
    return position_ == total && finish_epoch();
}

void Trainer::fill_batch(Span<const int32_t> rows, const Random &noise, int64_t worker,
                         int64_t first, int64_t last) const {
    const int64_t dimensions = plan_->shape().dimensions;
    const Span<double> scratch = fill_scratch_.slice(worker * round_up(dimensions, 8), dimensions);
    for (int64_t i = first; i < last; ++i) {
        batch_jacobians_[i] = rows_.read(rows[i], noise, scratch, batch_values_.row(i, dimensions));
        const int64_t each = plan_->shape().labels();
        std::copy_n(rows_.labels.row(rows[i], each).data, each, batch_labels_.row(i, each).data);
    }
}

Labels Trainer::batch_labels(int64_t first, int64_t count) const {
    const int64_t each = plan_->shape().labels();
    return batch_labels_.slice(first * each, count * each);
}

void Trainer::train_batch(const Parallel &parallel, Span<const int32_t> batch) {
    const Random noise = settings_.random.stream(training_noise).stream(epoch_);
    const int64_t tile_rows = plan_->kernels().tile_rows;
    const Labels labels = batch_labels(0, batch.size);
    for (const int32_t row : batch)
        for (const int32_t label : rows_.labels.row(row, plan_->shape().labels()))
            adam_.admit(label);
    parallel.split(divide_up(batch.size, tile_rows), [&](int64_t worker, int64_t from, int64_t to) {
        const int64_t first = from * tile_rows;
        const int64_t last = std::min(to * tile_rows, batch.size);
        fill_batch(batch, noise, worker, first, last);
        backprop_.forward({plan_, parameters_.data}, first, last, batch_values_, labels,
                          batch_densities_);
    });
    for (int64_t i = 0; i < batch.size; ++i)
        training_sum_ += batch_densities_[i] + batch_jacobians_[i];
    update(parallel, batch.size,
           backprop_.backward({plan_, parameters_.data}, parallel, batch.size, labels, gradient_));
}

void Trainer::update(const Parallel &parallel, int64_t batch_rows, double squared_norm) {
    squared_norm += adam_.admitted_squares();
    if (!std::isfinite(squared_norm)) return adam_.skip();
    // An epoch's short last batch counts for less, as its gradient is noisier.
    const auto divisor = static_cast<double>(std::max(batch_rows, settings_.batch_size));
    const double norm = std::sqrt(squared_norm) / divisor;
    const double clipped = typical_norm_ > 0 ? std::min(norm, clip_ratio * typical_norm_) : norm;
    typical_norm_ += (typical_norm_ > 0 ? 0.05 : 1) * (clipped - typical_norm_);
    adam_.update(parallel, settings_.learning_rate,
                 (norm > clipped ? clipped / norm : 1) / divisor);
}

void Trainer::score_held_out(const Parallel &parallel, int64_t first, int64_t count) {
    const Random noise = settings_.random.stream(held_out_noise); // the same in every epoch
    const int64_t dimensions = plan_->shape().dimensions;
    const Span<double> densities = held_out_densities_.slice(first, count);
    parallel.split(count, [&](int64_t worker, int64_t from, int64_t to) {
        fill_batch(rows_.held_out.slice(first, count), noise, worker, from, to);
        for (int64_t i = from; i < to; i += FlowScorer::block_rows(*plan_)) {
            const int64_t block = std::min(FlowScorer::block_rows(*plan_), to - i);
            scorers_[worker].score({plan_, parameters_.data},
                                   batch_values_.slice(i * dimensions, block * dimensions),
                                   batch_labels(i, block), densities.slice(i, block));
        }
        for (int64_t i = from; i < to; ++i)
            densities[i] = std::fmax(densities[i] + batch_jacobians_[i], -1e300); // never NaN
    });
}

bool Trainer::finish_epoch() {
    const Span<double> densities = held_out_densities_.first(rows_.held_out.size);
    record_.epochs = epoch_;
    if (epoch_ > 0) record_.training = training_sum_ / static_cast<double>(rows_.training.size);
    if (!densities.empty()) record_.held_out = fenced_mean(densities);
    const double score = densities.empty() ? epoch_ : record_.held_out; // else later is better
    if (epoch_ == 0) record_.baseline = record_.held_out;
    if (epoch_ == 0 || score > best_score_) {
        best_score_ = score;
        record_.best_epoch = epoch_;
        record_.best_training = record_.training;
        record_.best_held_out = record_.held_out;
        std::copy(parameters_.begin(), parameters_.end(), best_.data);
    }
    if (epoch_ == 0 || score > score_to_beat_) {
        score_to_beat_ = score + least_progress;
        stale_epochs_ = 0;
    } else if (++stale_epochs_ % epochs_per_decay == 0) {
        settings_.learning_rate *= settings_.learning_rate_decay;
    }
    position_ = 0;
    training_sum_ = 0;
    if (stale_epochs_ >= settings_.patience) return true;
    if (epoch_++ < settings_.max_epochs) return false;
    record_.out_of_epochs =
        settings_.max_epochs > 0 && !densities.empty() && stale_epochs_ < epochs_per_decay;
    return true;
}

} // namespace evenly
