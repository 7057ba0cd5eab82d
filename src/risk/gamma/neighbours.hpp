// Scores that see clusters grow and shrink: the odds that a row's nearest neighbours, in the other
// folds, are compared rows.
#pragma once

#include "base/parallel.hpp"
#include "risk/gamma/pool.hpp"

namespace evenly {

class NeighbourScores {
  public:
    static constexpr int64_t count = 3; // among the nearest 4, 16 and 64

    static NeighbourScores layout(Arena &arena, int64_t rows);

    // Scores the next few rows of each fold. `scores` has `count` rows. `remoteness` gets each
    // row's squared distance from the nearest row of the data. Returns the share that is done.
    double step(int64_t number, const RowPool &pool, Dense<const float> points,
                const Parallel &parallel, Dense<float> scores, Span<float> remoteness) const;

  private:
    static constexpr int64_t nearest = 64, rows_per_step = 48, run_length = 64;

    struct Neighbour {
        float distance; // squared, less the squared length of the row whose neighbour it is
        int32_t row;

        bool operator<(const Neighbour &other) const {
            return distance < other.distance || (distance == other.distance && row < other.row);
        }
    };
    struct Search {
        Dense<Neighbour> heaps; // one for each row of the step
        Span<float> products;
    };

    void scan(Range own, Range others, const RowPool &pool, Dense<const float> points,
              const Search &search, Span<float> remoteness) const;
    static void score(int64_t i, Span<Neighbour> heap, const RowPool &pool, Dense<float> scores);

    Span<float> norms_;
    std::array<Search, RowPool::folds> searches_;
};

} // namespace evenly
