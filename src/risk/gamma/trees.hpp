// Scores that see sharp edges, as of a slice, and levels and gaps: boosted trees, grown for each
// fold on the other folds.
#pragma once

#include "base/parallel.hpp"
#include "risk/gamma/bins.hpp"

namespace evenly {

class TreeScores {
  public:
    static constexpr int64_t count = 2; // after a quarter of the trees, and after all
    static constexpr int64_t steps = 40;

    static TreeScores layout(Arena &arena, int64_t rows, int64_t features);

    // Grows one tree for each fold. `scores` has `count` rows.
    void step(int64_t number, const RowPool &pool, const BinnedColumns &binned,
              const Parallel &parallel, Dense<float> scores) const;

    // After the last step: the column that most of the gain is owed to, or -1.
    int64_t leading_column(const BinnedColumns &binned) const;

  private:
    static constexpr int32_t depth = 4, leaves = 1 << depth;
    static constexpr int64_t most_features = 64; // of more, those that gain most at the first root

    // Of the logistic loss, over some rows.
    struct Sums {
        float gradient, curvature;

        void operator+=(const Sums &more) {
            gradient += more.gradient;
            curvature += more.curvature;
        }
        float worth() const;
    };
    struct Split {
        float gain = 0;
        int64_t feature = -1; // none: every row goes left
        std::array<bool, BinnedColumns::bins> goes_right{};
    };
    struct Forest {
        Span<float> log_odds; // of every row
        Span<Sums> sums;
        Span<uint8_t> nodes;
        Dense<Sums> histograms; // for each node of a level
        Span<int64_t> features;
        Span<float> gains; // of each feature, beyond what noise gives
    };

    static void improve(Split &best, Span<const Sums> histogram, int64_t feature, bool ordered);
    static void count_bins(const Forest &forest, int32_t fold, const RowPool &pool,
                           Span<const uint8_t> codes, int32_t nodes);
    static void choose_features(const Forest &forest, int32_t fold, const RowPool &pool,
                                const BinnedColumns &binned);
    static void grow(const Forest &forest, int32_t fold, const RowPool &pool,
                     const BinnedColumns &binned);

    std::array<Forest, RowPool::folds> forests_;
};

} // namespace evenly
