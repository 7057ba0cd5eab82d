#include "model/level_fitter.hpp"

#include <cmath>

#include "kernels/float_mode.hpp"

namespace evenly {
namespace {

constexpr int64_t hidden = LevelNetwork::hidden;
constexpr double learning_rate = 0.01;
constexpr int32_t most_epochs = 40, patience = 3;
constexpr double least_progress = 2e-3; // nats a row; less halves the learning rate
constexpr float negligible_slope = 1e-5F;
// In so many rows the flow sees a facet's shared token in place of the level's own. It thus learns
// what to expect of a level that it has never seen.
constexpr double hidden_share = 0.02;

enum Stream : uint64_t { initial_weights = 100, shuffles, hiding };

} // namespace

LevelFitter LevelFitter::layout(Arena &work, const Vocabulary &vocabulary, int64_t classes,
                                int64_t sample_rows) {
    LevelFitter f;
    f.classes_ = static_cast<int32_t>(classes);
    if (vocabulary.size() == 0) return f;
    const int64_t count = LevelNetwork{vocabulary, classes, nullptr, nullptr}.weight_count();
    const int64_t padded = round_up(count, Arena::alignment);
    f.weights_ = work.take_aligned<float>(padded);
    f.gradient_ = work.take_aligned<float>(padded);
    f.adam_ = Adam::layout(work, padded, 1, std::max<int64_t>(classes, 1));
    f.slopes_ = work.take<float>(vocabulary.conditions * hidden);
    f.conditions_ = work.take<int32_t>(sample_rows * (vocabulary.conditions + 1));
    f.offsets_ = work.take<float>(sample_rows);
    return f;
}

LevelNetwork LevelFitter::network(Span<const float> weights) const {
    return {prepared_->levels.vocabulary(), classes_, kernels_->dots, weights.data};
}

int32_t LevelFitter::label(int64_t row) const {
    return classes_ > 0 ? prepared_->sample.labels[row] : 0;
}

void LevelFitter::start(const Preparation &prepared, const Kernels &kernels,
                        const TrainingSettings &settings, TrainingRows &rows, Span<float> result) {
    if (offsets_.empty()) return;
    prepared_ = &prepared;
    kernels_ = &kernels;
    settings_ = settings;
    settings_.learning_rate = learning_rate;
    settings_.max_epochs = result.empty() ? 0 : std::min(settings.max_epochs, most_epochs);
    training_ = rows.training;
    held_out_ = rows.held_out;
    best_ = result;
    rows.labels = conditions_;
    rows.offsets = offsets_;
    stage_ = result.empty() ? Stage::serve : Stage::hold_out;
    if (!result.empty()) initialise();
}

// It starts from the facets' plain shares.
void LevelFitter::initialise() {
    std::fill(weights_.begin(), weights_.end(), 0.0F);
    const LevelNetwork net = network(weights_);
    adam_.table_starts()[0] = net.class_place(0);
    adam_.start(*kernels_, weights_, gradient_, std::max<int64_t>(classes_, 1), hidden, 1);
    const Random random = settings_.random.stream(initial_weights);
    for (int64_t i = 0; i < net.output_place(0); ++i)
        weights_[i] = static_cast<float>(random.uniform(i) - (i < net.input_place(0) ? 0.25 : 0.5));
    for (int32_t token = 0; token < net.vocabulary.token_count(); ++token)
        weights_[net.bias_place(token)] = std::log(net.vocabulary.token_shares[token]);
}

void LevelFitter::add_gradient(int64_t row) {
    const LevelNetwork net = network(weights_);
    const Span<const int32_t> tokens = prepared_->levels.tokens()[row];
    int64_t next = 0;
    adam_.admit(label(row));
    net.run(label(row), tokens,
            [&](const Vocabulary::Facet &facet, int32_t token, Span<const float> units,
                Span<float> chances) {
                float slopes[hidden] = {};
                if (token >= 0) chances[token - facet.first_token] -= 1;
                for (int32_t k = facet.first_token; token >= 0 && k < facet.end_token; ++k) {
                    const float slope = chances[k - facet.first_token];
                    if (std::fabs(slope) < negligible_slope) continue;
                    gradient_[net.bias_place(k)] += slope;
                    add_scaled(slope, units, gradient_.slice(net.output_place(k), hidden));
                    add_scaled(slope, weights_.slice(net.output_place(k), hidden),
                               Span<float>(slopes, hidden));
                }
                for (int64_t j = 0; j < hidden; ++j)
                    slopes_[next * hidden + j] = units[j] > 0 ? slopes[j] : 0;
                ++next;
            });
    float later[hidden] = {}; // the slopes of the facets that see a token
    const Span<float> sums(later, hidden);
    for (int64_t k = tokens.size - 1; k >= 0; --k) {
        add_scaled(1.0F, sums, gradient_.slice(net.input_place(plain_token(tokens[k])), hidden));
        add_scaled(1.0F, slopes_.row(k, hidden), sums);
    }
    add_scaled(1.0F, sums, gradient_.slice(net.class_place(label(row)), hidden));
}

void LevelFitter::train_batch() {
    if (position_ == 0) settings_.random.stream(shuffles).stream(epoch_).shuffle(training_);
    const int64_t end = std::min(training_.size, position_ + settings_.batch_size);
    for (; position_ < end; ++position_) add_gradient(training_[position_]);
    adam_.update(Parallel(), settings_.learning_rate,
                 1 / static_cast<double>(settings_.batch_size));
    std::fill(&gradient_[network(weights_).input_place(0)], gradient_.end(), 0.0F);
    if (position_ < training_.size) return;
    adam_.settle();
    position_ = 0;
    stage_ = Stage::hold_out;
}

// Without rows held out, later is better.
void LevelFitter::finish_epoch() {
    const double score = held_out_.empty() ? epoch_ : score_ / static_cast<double>(held_out_.size);
    if (epoch_ > 0 && !(score > best_score_ + least_progress)) {
        ++stale_epochs_;
        settings_.learning_rate /= 2;
    }
    if (epoch_ == 0 || score > best_score_) {
        best_score_ = score;
        std::copy_n(weights_.data, best_.size, best_.data);
    }
    score_ = 0;
    position_ = 0;
    const bool over = stale_epochs_ > patience || epoch_++ >= settings_.max_epochs;
    stage_ = over ? Stage::serve : Stage::train;
}

void LevelFitter::serve(int64_t row) {
    const LevelNetwork net = network(best_);
    const Span<const int32_t> tokens = prepared_->levels.tokens()[row];
    offsets_[row] = prepared_->levels.log_shares()[row] +
                    static_cast<float>(tokens.empty() ? 0 : net.log_chance(label(row), tokens));
    const Span<int32_t> own = conditions_.row(row, tokens.size + (classes_ > 0 ? 1 : 0));
    write_conditions(classes_, label(row), tokens, own);
    if (prepared_->sample.roles[row] != EVENLY_ROW_TRAINING) return;
    const Random random = settings_.random.stream(hiding).stream(row);
    for (int64_t i = 0, next = own.size - tokens.size; next < own.size; ++i) {
        const Vocabulary::Facet facet = net.vocabulary[i];
        if (!facet.has_tokens()) continue;
        if (facet.aspect != Vocabulary::gap && random.uniform(i) < hidden_share)
            own[next] = classes_ + facet.end_token - 1;
        ++next;
    }
}

void LevelFitter::step(int64_t budget) {
    const FlushDenormals flush;
    while (budget > 0 && !done()) {
        budget -= stage_ == Stage::train ? settings_.batch_size : 1;
        if (stage_ == Stage::train) {
            train_batch();
        } else if (stage_ == Stage::serve) {
            serve(position_++);
            if (position_ == prepared_->sample.rows.size) stage_ = Stage::done;
        } else if (position_ < held_out_.size) {
            const int32_t row = held_out_[position_++];
            score_ += network(weights_).log_chance(label(row), prepared_->levels.tokens()[row]);
        } else {
            finish_epoch();
        }
    }
}

} // namespace evenly
