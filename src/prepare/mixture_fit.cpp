// Fits a one-dimensional Gaussian mixture by EM, adding components while the BIC falls.
#include <algorithm>
#include <array>
#include <cmath>

#include "prepare/mixture.hpp"

namespace evenly {
namespace {

constexpr int64_t most = Mixture::components - 1;
constexpr double broad_weight = 1e-3;
constexpr int64_t most_levels = 3;
constexpr int iterations = 60;
constexpr int64_t values_per_component = 20;

struct Moments {
    double weight = 0;
    double sum = 0;
    double squares = 0;

    void add(double x, double share) {
        weight += share;
        sum += share * x;
        squares += share * x * x;
    }
    double mean() const { return sum / weight; }
    double scatter() const { return std::max(0.0, squares - sum * mean()); }
};

struct Candidate {
    int64_t size = 0;
    std::array<double, most> weight{}, mean{}, deviation{};
    double log_likelihood = 0; // a value, less log sqrt(2 pi)
};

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

// Each component's variance also has one value's worth of `prior`, which keeps it from collapsing.
Candidate run_em(Span<const double> points, Span<const int64_t> cuts, double count, double prior) {
    Candidate fit;
    fit.size = cuts.size - 1;
    const double share = 1 / static_cast<double>(points.size);
    std::array<Moments, most> moments{};
    for (int64_t k = 0; k < fit.size; ++k)
        for (int64_t i = cuts[k]; i < cuts[k + 1]; ++i) moments[k].add(points[i], share);
    for (int iteration = 0; iteration < iterations; ++iteration) {
        for (int64_t k = 0; k < fit.size; ++k) {
            fit.weight[k] = moments[k].weight;
            fit.mean[k] = moments[k].mean();
            fit.deviation[k] =
                std::sqrt((count * moments[k].scatter() + prior) / (count * moments[k].weight + 1));
            moments[k] = {};
            moments[k].add(fit.mean[k], 1e-9);
        }
        const double before = fit.log_likelihood;
        fit.log_likelihood = 0;
        for (const double x : points) {
            std::array<double, most> terms{};
            double total = 1e-300;
            for (int64_t k = 0; k < fit.size; ++k) {
                const double t = (x - fit.mean[k]) / fit.deviation[k];
                total += terms[k] = fit.weight[k] / fit.deviation[k] * std::exp(-0.5 * t * t);
            }
            for (int64_t k = 0; k < fit.size; ++k) moments[k].add(x, share * terms[k] / total);
            fit.log_likelihood += share * std::log(total);
        }
        if (iteration > 0 && std::fabs(fit.log_likelihood - before) < 1e-5) break;
    }
    return fit;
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

double fit_mixture(Span<const double> points, int64_t count, double variance, Span<double> parts) {
    const auto values = static_cast<double>(count);
    std::array<int64_t, most + 1> cuts{0, points.size};
    Candidate best = run_em(points, {cuts.data(), 2}, values, variance);
    const double gaussian = best.log_likelihood;
    // The quantiles hold less than all the values do, so they earn a component less easily.
    const double evidence = std::min(values, 8 * static_cast<double>(points.size));
    const double penalty = 1.5 * std::log(evidence) / evidence;
    for (int64_t size = 2; size <= std::min({most, best.size + 2, count / values_per_component});
         ++size) {
        const int64_t cut = best_cut(points, {cuts.data(), size});
        if (cut == 0) break;
        int64_t place = size;
        for (; cuts[place - 1] > cut; --place) cuts[place] = cuts[place - 1];
        cuts[place] = cut;
        const Candidate fit = run_em(points, {cuts.data(), size + 1}, values, variance / 400);
        if (fit.log_likelihood - best.log_likelihood >
            penalty * static_cast<double>(size - best.size))
            best = fit;
    }
    write_parts(best, variance, parts);
    return best.log_likelihood - gaussian;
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
