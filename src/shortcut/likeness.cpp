#include "shortcut/likeness.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace evenly {
namespace {

constexpr int64_t groups = 4;

} // namespace

TraitLikeness::TraitLikeness(Arena &arena, int64_t features)
    : sums_(arena.take<double>(groups * features), groups, features) {}

void TraitLikeness::start() { std::fill(sums_.values.begin(), sums_.values.end(), 0.0); }

void TraitLikeness::add(Span<const float> features, int32_t label, int32_t look, double weight) {
    add_scaled(weight, features, sums_[2 * label + look]);
}

double TraitLikeness::cosine(const Discriminant &probe) const {
    const int64_t dimensions = sums_.columns - 1;
    double total = 0;
    for (int64_t group = 0; group < groups; ++group) {
        if (sums_[group][dimensions] == 0) return 0;
        total += sums_[group][dimensions];
    }

    // The products of the groups' means, at first in the metric of all the rows.
    std::array<std::array<double, groups>, groups> products{};
    for (int64_t j = 0; j < dimensions; ++j) {
        std::array<double, groups> means{};
        for (int64_t a = 0; a < groups; ++a) means[a] = probe.whitened_mean(sums_[a], j);
        for (int64_t a = 0; a < groups; ++a)
            for (int64_t b = 0; b < groups; ++b) products[a][b] += means[a] * means[b];
    }
    // Each mean's own part leaves the covariance, by the Sherman-Morrison formula.
    for (int64_t group = 0; group < groups; ++group) {
        const auto own = products[group];
        const double factor = 1 / (total / sums_[group][dimensions] - own[group]);
        for (int64_t a = 0; a < groups; ++a)
            for (int64_t b = 0; b < groups; ++b) products[a][b] += factor * own[a] * own[b];
    }

    const auto of_steps = [&](int64_t a, int64_t b) {
        return products[a + 1][b + 1] - products[a + 1][b] - products[a][b + 1] + products[a][b];
    };
    const double cosine = of_steps(0, 2) / std::sqrt(of_steps(0, 0) * of_steps(2, 2));
    return std::isfinite(cosine) ? cosine : 0;
}

} // namespace evenly
