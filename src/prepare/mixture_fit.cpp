#include "prepare/mixture_fit.hpp"

#include <cmath>

namespace evenly {
namespace {

using Candidate = MixtureFitter::Candidate;
using Moments = MixtureFitter::Moments;

constexpr double broad_weight = 1e-3;
constexpr int64_t most_levels = 3;
constexpr int32_t most_iterations = 60;
constexpr int64_t values_per_component = 20;

// Where to cut one of the runs between `cuts` so that the sum of squares falls most; 0 if nowhere.
int64_t best_cut(Span<const double> points, Span<const int64_t> cuts) {
    int64_t best = 0;
    double best_gain = 0;
    for (int64_t run = 0; run + 1 < cuts.size; ++run) {
        Moments all;
        Moments left;
        for (int64_t i = cuts[run]; i < cuts[run + 1]; ++i) all.add(points[i], 1);
        for (int64_t i = cuts[run] + 1; i < cuts[run + 1]; ++i) {
            left.add(points[i - 1], 1);
            const double gap = left.mean() - all.mean();
            const double gain = gap * gap * left.weight * all.weight / (all.weight - left.weight);
            if (gain > best_gain) {
                best_gain = gain;
                best = i;
            }
        }
    }
    return best;
}

void write_parts(const Candidate &fit, double variance, Span<double> parts) {
    std::fill(parts.begin(), parts.end(), 0.0);
    double total = 0;
    for (int64_t k = 0; k < fit.size; ++k) total += fit.weight[k];
    parts[0] = broad_weight;
    parts[2] = std::sqrt(variance);
    for (int64_t k = 0; k < fit.size; ++k) parts[1] += fit.weight[k] / total * fit.mean[k];
    for (int64_t k = 0; k < fit.size; ++k) {
        parts[3 * k + 3] = fit.weight[k] / total * (1 - broad_weight);
        parts[3 * k + 4] = fit.mean[k];
        parts[3 * k + 5] = fit.deviation[k];
        parts[2] = std::max(parts[2], std::fabs(fit.mean[k] - parts[1]) / 3 + fit.deviation[k]);
    }
}

} // namespace

void MixtureFitter::start(Span<const double> points, int64_t count, double variance,
                          Span<double> parts) {
    points_ = points;
    count_ = count;
    variance_ = variance;
    parts_ = parts;
    cuts_ = {0, points.size};
    try_size(1);
}

void MixtureFitter::try_size(int64_t size) {
    tried_ = {size};
    moments_ = {};
    iterations_ = 0;
    const double share = 1 / static_cast<double>(points_.size);
    for (int64_t k = 0; k < size; ++k)
        for (int64_t i = cuts_[k]; i < cuts_[k + 1]; ++i) moments_[k].add(points_[i], share);
}

// Each component's variance also has one value's worth of a prior, which keeps it from collapsing.
// True if another round is needed.
bool MixtureFitter::iterate() {
    Candidate &fit = tried_;
    const auto count = static_cast<double>(count_);
    const double prior = fit.size == 1 ? variance_ : variance_ / 400;
    const double share = 1 / static_cast<double>(points_.size);
    for (int64_t k = 0; k < fit.size; ++k) {
        fit.weight[k] = moments_[k].weight;
        fit.mean[k] = moments_[k].mean();
        fit.deviation[k] =
            std::sqrt((count * moments_[k].scatter() + prior) / (count * moments_[k].weight + 1));
        moments_[k] = {};
        moments_[k].add(fit.mean[k], 1e-9);
    }
    const double before = fit.log_likelihood;
    fit.log_likelihood = 0;
    for (const double x : points_) {
        std::array<double, most> terms{};
        double total = 1e-300;
        for (int64_t k = 0; k < fit.size; ++k) {
            const double t = (x - fit.mean[k]) / fit.deviation[k];
            total += terms[k] = fit.weight[k] / fit.deviation[k] * std::exp(-0.5 * t * t);
        }
        for (int64_t k = 0; k < fit.size; ++k) moments_[k].add(x, share * terms[k] / total);
        fit.log_likelihood += share * std::log(total);
    }
    const bool settled = iterations_ > 0 && std::fabs(fit.log_likelihood - before) < 1e-5;
    return !settled && ++iterations_ < most_iterations;
}

bool MixtureFitter::try_one_more() {
    const int64_t size = tried_.size + 1;
    if (size > std::min({most, best_.size + 2, count_ / values_per_component})) return false;
    const int64_t cut = best_cut(points_, {cuts_.data(), size});
    if (cut == 0) return false;
    int64_t place = size;
    for (; cuts_[place - 1] > cut; --place) cuts_[place] = cuts_[place - 1];
    cuts_[place] = cut;
    try_size(size);
    return true;
}

int64_t MixtureFitter::step() {
    const int64_t densities = points_.size * tried_.size;
    if (iterate()) return densities;
    // The quantiles hold less than all the values do, so they earn a component less easily.
    const auto evidence = static_cast<double>(std::min(count_, 8 * points_.size));
    const double penalty = 1.5 * std::log(evidence) / evidence;
    if (tried_.size == 1) gaussian_ = tried_.log_likelihood;
    if (tried_.size == 1 || tried_.log_likelihood - best_.log_likelihood >
                                penalty * static_cast<double>(tried_.size - best_.size))
        best_ = tried_;
    if (!try_one_more()) {
        write_parts(best_, variance_, parts_);
        tried_.size = 0;
    }
    return densities;
}

bool fit_levels(Span<const double> sorted, double step, Span<double> parts) {
    Candidate fit;
    for (int64_t i = 0; i < sorted.size; ++i) {
        if (i == 0 || sorted[i] != sorted[i - 1]) {
            if (fit.size == most_levels || std::fabs(sorted[i]) > 1e6 * step) return false;
            fit.mean[fit.size] = sorted[i];
            fit.deviation[fit.size++] = step / std::sqrt(12.0);
        }
        ++fit.weight[fit.size - 1];
    }
    write_parts(fit, step * step, parts);
    return true;
}

} // namespace evenly
