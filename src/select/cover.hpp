// Greedy facility location. A point's cost is its weight times the fourth power of its distance to
// the nearest kept point. Each choice draws candidates in proportion to their cost, and keeps the
// one that lowers the total most. cover_moves.cpp then improves the result.
//
// In d dimensions, the best points under a power r have a density of p^(d / (d + r)). So the fourth
// power itself evens the data out, and more so than the square that k-means lowers.
#pragma once

#include <cmath>
#include <utility>

#include "base/matrix.hpp"
#include "base/parallel.hpp"
#include "kernels/float_mode.hpp"
#include "select/blocks.hpp"
#include "select/rules.hpp"
#include "select/turns.hpp"

namespace evenly {

// Squared distances. A point counts as no further than the first from a kept one, so that one
// corrupt row cannot outweigh all others. Only a true copy counts as nearer than the second.
constexpr float widest_gap = 1e4F;
constexpr float narrowest_gap = 1e-15F;

// What is nearest to a point in its block.
struct Cell {
    int64_t choice; // a chosen point, by its place in the order of choice; -1 if there is none
    float gap;      // squared
    float gap_in_hand;

    float least_gap() const { return std::min({gap, gap_in_hand, widest_gap}); }
};

class Cover {
  public:
    static Cover layout(Arena &arena, int64_t rows, int64_t dimensions, int64_t keep,
                        int64_t most_blocks);

    // The points have their weights. `rows` are the values behind them, which tell copies apart.
    void start(const Points &points, const MatrixView &rows, const Kernels &kernels,
               const Random &random);
    void add_block(Range range);
    // Lets a run of the rows in hand cover the last block.
    void add_in_hand(const Points &in_hand, Range run, const MatrixView &rows,
                     const Parallel &parallel);
    Offer first_offer() { return current_offer(block_count_ - 1); }
    // With all of the block's cost for its gain.
    Offer current_offer(int64_t block);

    // The best point to keep next, of a block whose current offer is not nothing.
    int64_t propose(int64_t block, const Parallel &parallel);
    // Keeps a point, and returns what its block offers next.
    Offer keep(int64_t point, const Parallel &parallel);
    int64_t chosen() const { return chosen_count_; }
    // A point that is not kept loses its weight, and is never proposed.
    void bar(int64_t point);
    void sum_costs_again(); // after weights have changed
    // After the last choice, `move_count` times: lets one move within its cell, if that lowers the
    // cost and the rules allow it. It goes block by block, since a block may fit the cache.
    void move(Rules &rules, const Parallel &parallel);
    int64_t move_count() const { return move_sweeps * choices_.size; }

    // The points that the last of those calls looked at.
    int64_t last_work() const { return last_work_; }
    int64_t point_of(int64_t choice) const { return choices_[choice].point; }
    Span<const Cell> cells() const { return cells_; }
    int64_t copies() const { return copies_; }

  private:
    // The best losers of a choice run again in the next, so that good candidates add up.
    static constexpr int64_t most_carried = 16;
    static constexpr int64_t move_sweeps = 2; // more gain nothing
    // Points are summed in chunks of this many, whatever the number of threads.
    static constexpr int64_t chunk_points = 256;

    struct State {
        Range points;
        Span<double> costs; // of each chunk
        double cost;
        int64_t next_copy; // no point before it is left
        int64_t kept;
        int64_t first_choice, last_choice; // or -1
        int64_t carried_count;
        int64_t carried[most_carried];
        int64_t barred;
        bool stale; // its costs count points that were barred since
    };

    struct Choice {
        int64_t point;
        int64_t block;
        int64_t next; // choice of that block, or -1
    };

    using Neighbour = std::pair<float, int64_t>; // how near, and a point

    // A point that has just been kept, or is in hand.
    struct Centre {
        const MatrixView &rows;
        int64_t row;
        int64_t choice; // -1 in hand
    };

    static Offer offer(const State &block, double gain);
    State &block_of(int64_t point) const;
    static Range chunk_of(const State &block, int64_t chunk);
    template <class Body>
    void for_chunks(const State &block, const Parallel &parallel, Body body) const {
        constexpr int64_t least_shared_values = 20000; // fewer are not worth another thread
        const int64_t values = block.points.size() * points_.coordinates.columns;
        parallel.at_most(divide_up(values, least_shared_values))
            .split(block.costs.size, [&](int64_t, int64_t first, int64_t end) {
                const FlushDenormals flush;
                for (int64_t chunk = first; chunk < end; ++chunk)
                    body(chunk, chunk_of(block, chunk));
            });
    }
    template <class Body> void update(State &block, const Parallel &parallel, Body cover_chunk);
    void measure(const float *from, Range chunk) const;
    // Takes the distances that were last measured as those from `centre`.
    void approach(const Centre &centre, Range chunk) const;
    void draw_candidates(const State &block, Span<int64_t> candidates) const;
    int64_t best_candidate(State &block, const Parallel &parallel);
    int64_t next_copy(State &block);
    void cover_with(int64_t choice, bool measured, const Parallel &parallel);

    int64_t next_to_move();
    PointRun gather(Span<const Neighbour> some) const;
    Span<Neighbour> release(int64_t choice) const;
    Span<Neighbour> neighbours_of(int64_t centre, const State &block, int64_t count,
                                  const Parallel &parallel) const;

    Points points_;
    MatrixView rows_;
    const Kernels *kernels_ = nullptr;
    Random random_;
    Span<State> blocks_;
    Span<Cell> cells_;
    Span<float> squares_; // of each point's distance from whatever was last measured
    Span<Choice> choices_;
    Span<Neighbour> neighbours_;
    Points gathered_; // a chunk of them
    Span<double> unused_costs_;
    Span<float> panel_;
    Dense<float> trial_costs_; // [chunk][candidate]
    int64_t block_count_ = 0;
    int64_t chosen_count_ = 0;
    int64_t copies_ = 0;
    int64_t last_work_ = 0;
    int64_t moving_ = -1; // the next choice to move, or -1 before a sweep
    int64_t sweeps_ = 0;  // begun, over all blocks
};

} // namespace evenly
