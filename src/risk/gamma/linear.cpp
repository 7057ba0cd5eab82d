#include "risk/gamma/linear.hpp"

namespace evenly {
namespace {

constexpr float ridge = 0.1F;          // where a feature's variance is about 1
constexpr float largest_square = 25;   // so that one far value does not decide a regression
constexpr float variance_floor = 0.1F; // of the mean one, or a rare level would lie far out

void clear(Span<float> values) { std::fill(values.begin(), values.end(), 0.0F); }

} // namespace

LinearScores LinearScores::layout(Arena &arena, int64_t dimensions) {
    const auto take = [&] { return arena.take_aligned<float>(dimensions); };
    LinearScores linear;
    linear.means_ = take();
    linear.factors_ = take();
    linear.square_means_ = take();
    for (Solver &solver : linear.solvers_) solver = {take(), take(), take(), take(), take()};
    return linear;
}

void LinearScores::describe(Span<const float> point, bool squared, Span<float> features) const {
    for (int64_t j = 0; j < point.size; ++j) features[j] = (point[j] - means_[j]) * factors_[j];
    for (int64_t j = 0; squared && j < point.size; ++j)
        features[j] = std::min(features[j] * features[j], largest_square) - square_means_[j];
}

void LinearScores::standardise(const RowPool &pool, Dense<const float> points) {
    const Span<float> features = solvers_[0].features, sums = solvers_[0].product;
    const auto share = [&](int64_t i) {
        return static_cast<float>(pool[i].mass / (pool.mass(false) + pool.mass(true)));
    };
    for (const Span<float> values : {means_, factors_, square_means_, sums}) clear(values);
    for (int64_t i = 0; i < pool.size(); ++i) add_scaled(share(i), points[i], means_);
    for (int64_t i = 0; i < pool.size(); ++i)
        for (int64_t j = 0; j < means_.size; ++j)
            factors_[j] += share(i) * (points[i][j] - means_[j]) * (points[i][j] - means_[j]);
    const float total = sum_of<float>(factors_.size, [&](int64_t j) { return factors_[j]; });
    const float floor = variance_floor * total / static_cast<float>(factors_.size) + 1e-12F;
    for (float &factor : factors_) factor = 1 / std::sqrt(factor + floor);
    for (int64_t i = 0; i < pool.size(); ++i) {
        describe(points[i], true, features);
        add_scaled(share(i), features, sums);
    }
    std::copy(sums.begin(), sums.end(), square_means_.begin());
}

void LinearScores::score_distances(Dense<const float> points, Span<float> outward,
                                   Span<float> inward) const {
    const Span<float> squares = solvers_[0].features;
    for (int64_t i = 0; i < points.rows; ++i) {
        describe(points[i], true, squares);
        outward[i] = sum_of<float>(squares.size, [&](int64_t j) { return squares[j]; });
        inward[i] = -outward[i];
    }
}

void LinearScores::start(int32_t fold, bool squared, const RowPool &pool,
                         Dense<const float> points) const {
    const Solver &solver = solvers_[fold];
    double masses[2] = {};
    pool.for_others(fold, [&](int64_t i) { masses[pool[i].compared ? 1 : 0] += pool[i].mass; });
    clear(solver.solution);
    clear(solver.residual);
    pool.for_others(fold, [&](int64_t i) {
        if (pool[i].mass == 0) return;
        describe(points[i], squared, solver.features);
        const double share = pool[i].mass / (pool[i].compared ? masses[1] : -masses[0]);
        add_scaled(static_cast<float>(share), solver.features, solver.residual);
    });
    std::copy(solver.residual.begin(), solver.residual.end(), solver.direction.begin());
}

// One step of conjugate gradients on (covariance + ridge) solution = the difference of the means.
void LinearScores::improve(int32_t fold, bool squared, const RowPool &pool,
                           Dense<const float> points) const {
    const Solver &solver = solvers_[fold];
    const float before = dot(solver.residual, solver.residual);
    if (before < 1e-12F) return;
    const double total = pool.mass(false) + pool.mass(true);
    clear(solver.product);
    add_scaled(ridge, solver.direction, solver.product);
    pool.for_others(fold, [&](int64_t i) {
        describe(points[i], squared, solver.features);
        const double along = dot(solver.features, solver.direction) * pool[i].mass / total;
        add_scaled(static_cast<float>(along), solver.features, solver.product);
    });
    const float length = before / dot(solver.direction, solver.product);
    add_scaled(length, solver.direction, solver.solution);
    add_scaled(-length, solver.product, solver.residual);
    const float kept = dot(solver.residual, solver.residual) / before;
    for (int64_t j = 0; j < solver.direction.size; ++j)
        solver.direction[j] = solver.residual[j] + kept * solver.direction[j];
}

void LinearScores::step(int64_t number, const RowPool &pool, Dense<const float> points,
                        const Parallel &parallel, Dense<float> scores) {
    if (number == 0) {
        standardise(pool, points);
        return score_distances(points, scores[count - 2], scores[count - 1]);
    }
    const bool squared = number > passes;
    const int64_t pass = (number - 1) % passes;
    parallel.split(RowPool::folds, [&](int64_t, int64_t first, int64_t end) {
        for (auto fold = static_cast<int32_t>(first); fold < end; ++fold) {
            if (pass == 0)
                start(fold, squared, pool, points);
            else
                improve(fold, squared, pool, points);
            if (pass > 0 && pass < passes - 1) continue;
            const Solver &solver = solvers_[fold];
            const Span<float> out = scores[(squared ? 2 : 0) + (pass == 0 ? 0 : 1)];
            for (int64_t i = pool.fold(fold).first; i < pool.fold(fold).end; ++i) {
                describe(points[i], squared, solver.features);
                out[i] = dot(solver.features, pass == 0 ? solver.residual : solver.solution);
            }
        }
    });
}

} // namespace evenly
