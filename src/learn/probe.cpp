#include "learn/probe.hpp"

#include <algorithm>
#include <cmath>

#include "learn/algebra.hpp"

namespace evenly {
namespace {

constexpr int64_t step_products = int64_t{1} << 25;

// Returns the cross-entropy, and turns the logits into its gradient times `weight`.
double softmax_loss(Span<float> logits, int32_t label, float weight) {
    const float largest = *std::max_element(logits.begin(), logits.end());
    const float margin = largest - logits[label];
    float sum = 0;
    for (float &logit : logits) {
        logit = std::exp(std::max(logit - largest, -30.0F)); // clear of the denormal numbers
        sum += logit;
    }
    const float scale = weight / sum;
    for (float &logit : logits) logit *= scale;
    logits[label] -= weight;
    return static_cast<double>(margin) + std::log(sum);
}

// The same for half the squared error.
double squared_loss(float &output, float target, float weight) {
    const float residual = output - target;
    output = weight * residual;
    return 0.5 * residual * residual;
}

} // namespace

Probe::Probe(Arena &arena, int64_t features, int64_t outputs)
    : minimizer_(arena, times(features, outputs)) {
    for (auto *table : {&coefficients_, &block_gradient_})
        *table = {arena.take_aligned<float>(times(outputs, features)), outputs, features};
    block_outputs_ = {arena.take_aligned<float>(times(block_rows, outputs)), block_rows, outputs};
    if (arena.placing()) std::fill(minimizer_.point().begin(), minimizer_.point().end(), 0.0);
}

void Probe::start(const ProbeRows &rows, Span<const float> weights, Span<const double> penalties) {
    rows_ = rows;
    weights_ = weights;
    penalties_ = penalties;
    minimizer_.start();
    load_point();
}

int64_t Probe::step_rows() const {
    return round_up(divide_up(step_products, coefficients_.values.size + 256), block_rows);
}

bool Probe::step() {
    const int64_t end = std::min(next_row_ + step_rows(), weights_.size);
    for (; next_row_ < end; next_row_ += block_rows)
        add_block(next_row_, std::min(block_rows, end - next_row_));
    return end == weights_.size && finish_evaluation();
}

void Probe::load_point() {
    std::transform(minimizer_.point().begin(), minimizer_.point().end(),
                   coefficients_.values.begin(), [](double v) { return static_cast<float>(v); });
    std::fill(minimizer_.gradient().begin(), minimizer_.gradient().end(), 0.0);
    next_row_ = 0;
    loss_ = 0;
}

Dense<float> Probe::predict(Dense<const float> features) const {
    const Dense<float> outputs = block_outputs_.slice(0, features.rows);
    gemm(Product::a_bt, features, coefficients_, 0.0F, outputs);
    return outputs;
}

void Probe::add_block(int64_t first, int64_t count) {
    const Dense<const float> features = rows_.features.slice(first, count);
    const Dense<float> outputs = predict(features);
    for (int64_t i = 0; i < count; ++i) {
        const float weight = weights_[first + i];
        loss_ += weight * (rows_.labels.empty()
                               ? squared_loss(outputs[i][0], rows_.targets[first + i], weight)
                               : softmax_loss(outputs[i], rows_.labels[first + i], weight));
    }
    gemm(Product::at_b, outputs, features, 0.0F, block_gradient_);
    add_scaled(1.0, block_gradient_.values, minimizer_.gradient());
}

bool Probe::finish_evaluation() {
    const auto rows = static_cast<double>(weights_.size);
    const Span<double> point = minimizer_.point(), gradient = minimizer_.gradient();
    for (int64_t j = 0; j < point.size; ++j) {
        const double pull = penalties_[j % penalties_.size] * point[j];
        loss_ += pull * point[j] / 2;
        gradient[j] = (gradient[j] + pull) / rows;
    }
    const bool done = minimizer_.report(loss_ / rows);
    load_point();
    return done;
}

void Probe::losses(const ProbeRows &rows, int64_t first, int64_t count, Span<double> all) const {
    for (int64_t start = first; start < first + count; start += block_rows) {
        const Dense<float> outputs =
            predict(rows.features.slice(start, std::min(block_rows, first + count - start)));
        for (int64_t i = 0; i < outputs.rows; ++i) {
            const Span<float> output = outputs[i];
            if (rows.labels.empty()) {
                const double residual = static_cast<double>(output[0]) - rows.targets[start + i];
                all[start + i] = residual * residual;
            } else {
                const auto guess = std::max_element(output.begin(), output.end()) - output.begin();
                all[start + i] = guess == rows.labels[start + i] ? 0 : 1;
            }
        }
    }
}

} // namespace evenly
