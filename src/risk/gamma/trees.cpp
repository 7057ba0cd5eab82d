#include "risk/gamma/trees.hpp"

#include <numeric>

namespace evenly {
namespace {

constexpr float ridge = 5;        // on a leaf's value
constexpr float rate = 0.25F;     // the share of Newton's step that a leaf takes
constexpr float longest_step = 4; // Newton's overshoots where one set is far smaller
constexpr float least_gain = 4;   // a split on noise gains about as much as a chi-square
constexpr float clear_gain = 20;  // and the best of many such splits seldom this much
constexpr int32_t bins = BinnedColumns::bins;

} // namespace

float TreeScores::Sums::worth() const { return gradient * gradient / (curvature + ridge); }

TreeScores TreeScores::layout(Arena &arena, int64_t rows, int64_t features) {
    TreeScores trees;
    for (Forest &forest : trees.forests_)
        forest = {arena.take_aligned<float>(rows),
                  arena.take<Sums>(rows),
                  arena.take<uint8_t>(rows),
                  {arena.take<Sums>(leaves / 2 * bins), leaves / 2, bins},
                  arena.take<int64_t>(features),
                  arena.take<float>(features)};
    return trees;
}

// Levels are put in the order of their own best values, where the best split is a cut.
void TreeScores::improve(Split &best, Span<const Sums> histogram, int64_t feature, bool ordered) {
    std::array<uint8_t, bins> order{};
    std::iota(order.begin(), order.end(), uint8_t{0});
    const auto value = [&](uint8_t bin) {
        return std::pair(histogram[bin].gradient / (histogram[bin].curvature + ridge), bin);
    };
    if (!ordered)
        std::sort(order.begin(), order.end(),
                  [&](uint8_t a, uint8_t b) { return value(a) < value(b); });
    Sums all{}, left{};
    for (const Sums &sums : histogram) all += sums;
    int32_t cut = 0;
    for (int32_t k = 1; k < bins; ++k) {
        left += histogram[order[k - 1]];
        const Sums right = {all.gradient - left.gradient, all.curvature - left.curvature};
        const float gain = left.worth() + right.worth() - all.worth();
        if (gain <= best.gain) continue;
        best.gain = gain;
        cut = k;
    }
    if (cut == 0) return;
    best.feature = feature;
    for (int32_t k = 0; k < bins; ++k) best.goes_right[order[k]] = k >= cut;
}

void TreeScores::count_bins(const Forest &forest, int32_t fold, const RowPool &pool,
                            Span<const uint8_t> codes, int32_t nodes) {
    std::fill_n(forest.histograms.values.begin(), nodes * bins, Sums{});
    Sums *const cells = forest.histograms.values.data;
    pool.for_others(fold,
                    [&](int64_t i) { cells[forest.nodes[i] * bins + codes[i]] += forest.sums[i]; });
}

void TreeScores::choose_features(const Forest &forest, int32_t fold, const RowPool &pool,
                                 const BinnedColumns &binned) {
    for (int64_t feature = 0; feature < forest.features.size; ++feature) {
        Split split;
        count_bins(forest, fold, pool, binned[feature], 1);
        improve(split, forest.histograms[0], feature, binned.features()[feature].is_ordered());
        forest.features[feature] = feature;
        forest.gains[feature] = split.gain;
    }
    std::sort(forest.features.begin(), forest.features.end(), [&](int64_t a, int64_t b) {
        return std::pair(-forest.gains[a], a) < std::pair(-forest.gains[b], b);
    });
    std::fill(forest.gains.begin(), forest.gains.end(), 0.0F);
}

void TreeScores::grow(const Forest &forest, int32_t fold, const RowPool &pool,
                      const BinnedColumns &binned) {
    const Span<int64_t> features =
        forest.features.first(std::min(forest.features.size, most_features));
    for (int32_t nodes = 1; nodes < leaves; nodes *= 2) {
        std::array<Split, leaves / 2> splits;
        for (Split &split : splits) split.gain = least_gain;
        for (const int64_t feature : features) {
            count_bins(forest, fold, pool, binned[feature], nodes);
            for (int32_t node = 0; node < nodes; ++node)
                improve(splits[node], forest.histograms[node], feature,
                        binned.features()[feature].is_ordered());
        }
        for (const Split &split : splits)
            if (split.gain > clear_gain) forest.gains[split.feature] += split.gain - clear_gain;
        for (int64_t i = 0; i < pool.size(); ++i) {
            const Split &split = splits[forest.nodes[i]];
            const bool right = split.feature >= 0 && split.goes_right[binned[split.feature][i]];
            forest.nodes[i] = static_cast<uint8_t>(2 * forest.nodes[i] + (right ? 1 : 0));
        }
    }
    std::array<Sums, leaves> totals{};
    pool.for_others(fold, [&](int64_t i) { totals[forest.nodes[i]] += forest.sums[i]; });
    for (int64_t i = 0; i < pool.size(); ++i) {
        const Sums &leaf = totals[forest.nodes[i]];
        forest.log_odds[i] += rate * std::clamp(leaf.gradient / (leaf.curvature + ridge),
                                                -longest_step, longest_step);
    }
}

void TreeScores::step(int64_t number, const RowPool &pool, const BinnedColumns &binned,
                      const Parallel &parallel, Dense<float> scores) const {
    const auto prior = static_cast<float>(std::log(pool.mass(true) / pool.mass(false)));
    parallel.split(RowPool::folds, [&](int64_t, int64_t first, int64_t end) {
        for (auto fold = static_cast<int32_t>(first); fold < end; ++fold) {
            const Forest &forest = forests_[fold];
            for (int64_t i = 0; i < pool.size(); ++i) {
                if (number == 0) forest.log_odds[i] = prior;
                const float chance = 1 / (1 + std::exp(-forest.log_odds[i]));
                const auto mass = static_cast<float>(pool[i].mass);
                forest.sums[i] = {mass * (pool[i].compared ? 1 - chance : -chance),
                                  mass * chance * (1 - chance)};
                forest.nodes[i] = 0;
            }
            if (number == 0) choose_features(forest, fold, pool, binned);
            grow(forest, fold, pool, binned);
            for (int64_t i = pool.fold(fold).first; i < pool.fold(fold).end; ++i)
                scores[4 * number < steps ? 0 : 1][i] = forest.log_odds[i];
        }
    });
}

int64_t TreeScores::leading_column(const BinnedColumns &binned) const {
    const Span<const BinnedColumns::Feature> features = binned.features();
    double total = 0, own = 0, most = 0;
    int64_t leader = -1;
    for (int64_t feature = 0; feature < features.size; ++feature) {
        if (feature > 0 && features[feature].column != features[feature - 1].column) own = 0;
        for (const Forest &forest : forests_) {
            own += forest.gains[feature];
            total += forest.gains[feature];
        }
        if (own <= most) continue;
        most = own;
        leader = features[feature].column;
    }
    return 3 * most > 2 * total ? leader : -1;
}

} // namespace evenly
