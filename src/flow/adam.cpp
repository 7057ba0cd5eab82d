#include "flow/adam.hpp"

#include <algorithm>
#include <cmath>

#include "base/dense.hpp"
#include "kernels/float_mode.hpp"

namespace evenly {
namespace {

constexpr int64_t longest_coast = 96; // updates, which leave less than 1e-4 of the momentum

double decay(double beta, int64_t updates) { return std::pow(beta, static_cast<double>(updates)); }

} // namespace

Adam Adam::layout(Arena &arena, int64_t parameters, int64_t tables, int64_t labels) {
    Adam adam;
    adam.mean_ = arena.take_aligned<float>(parameters);
    adam.variance_ = arena.take_aligned<float>(parameters);
    adam.table_starts_ = arena.take<int64_t>(tables);
    adam.updated_ = arena.take<int64_t>(labels);
    adam.admitted_ = arena.take<int32_t>(labels);
    adam.is_admitted_ = arena.take<uint8_t>(labels);
    return adam;
}

void Adam::start(const Kernels &kernels, Span<float> parameters, Span<float> gradient,
                 int64_t labels, int64_t width, double warm_up) {
    kernels_ = &kernels;
    parameters_ = parameters;
    gradient_ = gradient;
    width_ = width;
    warm_up_ = warm_up;
    updated_ = updated_.first(labels);
    for (const Span<float> array : {gradient_, mean_, variance_})
        std::fill_n(array.data, parameters.size, 0.0F);
    std::fill_n(updated_.data, labels, 0);
    std::fill_n(is_admitted_.data, labels, 0);
}

// `mean_decay` is beta1 to the power of `update`.
double Adam::rate(double update, double mean_decay) const {
    return learning_rate_ * std::min(1.0, update / warm_up_) / (1 - mean_decay);
}

void Adam::move(const AdamStep &step, int64_t first, int64_t count) const {
    kernels_->adam(step, &gradient_[first], count, &mean_[first], &variance_[first],
                   &parameters_[first]);
}

// Without a gradient both moments fall by a fixed factor in each update, so each move is a multiple
// of the first, but for Adam's epsilon. It leaves the label's gradient at zero.
void Adam::catch_up(int32_t label) {
    const FlushDenormals flush;
    for (const int64_t start : table_starts_)
        std::fill_n(row(gradient_, start, label).data, width_, 0.0F);
    const int64_t first = updated_[label] + 1, missed = updates_ - updated_[label];
    if (first == 1 || missed == 0) return;
    updated_[label] = updates_;

    double mean_decay = decay(adam_beta1, first), variance_decay = decay(adam_beta2, first);
    const double factor = 1 / (1 - variance_decay);
    double total = 0, share = std::sqrt(factor);
    for (int64_t k = 0; k < std::min(missed, longest_coast); ++k) {
        total += share * std::sqrt(1 - variance_decay) *
                 rate(static_cast<double>(first + k), mean_decay);
        share *= adam_beta1 / std::sqrt(double{adam_beta2});
        mean_decay *= adam_beta1;
        variance_decay *= adam_beta2;
    }
    const auto mean_left = static_cast<float>(decay(adam_beta1, missed - 1));
    const auto variance_left = static_cast<float>(decay(adam_beta2, missed - 1));
    for (const int64_t start : table_starts_) {
        move({0, static_cast<float>(total), static_cast<float>(factor)}, start + label * width_,
             width_);
        for (float &mean : row(mean_, start, label)) mean *= mean_left;
        for (float &variance : row(variance_, start, label)) variance *= variance_left;
    }
}

void Adam::admit(int32_t label) {
    if (is_admitted_[label] != 0) return;
    is_admitted_[label] = 1;
    admitted_[admitted_count_++] = label;
    catch_up(label);
}

double Adam::admitted_squares() const {
    const FlushDenormals flush;
    double total = 0;
    for (const int32_t label : admitted_.first(admitted_count_))
        for (const int64_t start : table_starts_)
            total += dot(row(gradient_, start, label), row(gradient_, start, label));
    return total;
}

// `first` and `last` count only the parameters that lie in no table.
void Adam::move_between_tables(const AdamStep &step, int64_t first, int64_t last) const {
    const int64_t table_size = updated_.size * width_;
    for (int64_t passed = 0; first < last; ++passed) {
        const int64_t skipped = passed * table_size;
        const int64_t end =
            passed < table_starts_.size ? std::min(last, table_starts_[passed] - skipped) : last;
        if (end <= first) continue;
        move(step, first + skipped, end - first);
        first = end;
    }
}

void Adam::update(const Parallel &parallel, double learning_rate, double gradient_scale) {
    learning_rate_ = learning_rate;
    const auto t = static_cast<double>(++updates_);
    const AdamStep step{static_cast<float>(gradient_scale),
                        static_cast<float>(rate(t, decay(adam_beta1, updates_))),
                        static_cast<float>(1 / (1 - decay(adam_beta2, updates_)))};
    const int64_t lanes = kernels_->lanes;
    const int64_t vectors =
        (parameters_.size - table_starts_.size * updated_.size * width_) / lanes;
    parallel.split(vectors, [&](int64_t /*worker*/, int64_t from, int64_t to) {
        const FlushDenormals flush;
        move_between_tables(step, from * lanes, to * lanes);
        // It takes the same share of the labels.
        for (int64_t i = admitted_count_ * from / vectors; i < admitted_count_ * to / vectors; ++i)
            for (const int64_t start : table_starts_)
                move(step, start + admitted_[i] * width_, width_);
    });
    for (const int32_t label : admitted_.first(admitted_count_)) updated_[label] = updates_;
    skip();
}

void Adam::skip() {
    for (const int32_t label : admitted_.first(admitted_count_)) is_admitted_[label] = 0;
    admitted_count_ = 0;
}

void Adam::settle() {
    for (int32_t label = 0; label < updated_.size; ++label)
        if (updated_[label] > 0) catch_up(label);
}

} // namespace evenly
