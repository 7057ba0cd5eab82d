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
    static Cover layout(Arena &arena, const Points &points, int64_t keep, int64_t most_blocks,
                        int64_t threads);

    // The points have their weights. `rows` are the values behind them, which tell copies apart.
    void start(const MatrixView &rows, const Random &random);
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
    // The points that the last of those calls looked at.
    int64_t last_work() const { return last_work_; }

    // After the last choice, until `move_count` are made: lets some choices move within their
    // cells, where that lowers the cost and the rules allow it. It goes block by block, since a
    // block may fit the cache. Without rules the blocks are independent, so each thread takes one
    // of its own.
    void move(Rules &rules, int64_t budget, const Parallel &parallel);
    int64_t move_count() const { return move_sweeps * chosen_count_; }
    int64_t moves_made() const { return moves_made_; }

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
        int64_t moves;
        int64_t last_moved; // a choice

        bool has_moved() const { return moves == move_sweeps * kept; }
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

    // One thread's memory.
    struct Desk {
        Points::Scratch scratch;
        Panel panel;
        Points gathered; // a chunk of them
    };

    // The threads that work on one block. The first desk is the calling thread's.
    struct Crew {
        Parallel parallel;
        Span<const Desk> desks;
    };

    static Offer offer(const State &block, double gain);
    State &block_of(int64_t point) const;
    static Range chunk_of(const State &block, int64_t chunk);
    // Calls `body(chunk, range, desk)`.
    template <class Body> void for_chunks(const State &block, const Crew &crew, Body body) const {
        points_.share_out(crew.parallel, block.points.size())
            .split(block.costs.size, [&](int64_t worker, int64_t first, int64_t end) {
                const FlushDenormals flush;
                for (int64_t chunk = first; chunk < end; ++chunk)
                    body(chunk, chunk_of(block, chunk), crew.desks[worker]);
            });
    }
    template <class Body> void update(State &block, const Crew &crew, Body cover_chunk);
    void sum_costs(State &block);
    void measure(Range chunk, const Points &alike, int64_t from, const Desk &desk) const;
    // Takes the distances that were last measured as those from `centre`.
    void approach(const Centre &centre, Range chunk) const;
    void draw_candidates(const State &block, Span<int64_t> candidates) const;
    int64_t best_candidate(State &block, const Parallel &parallel);
    int64_t next_copy(State &block);
    void cover_with(int64_t choice, bool measured, const Crew &crew);

    Range gather(Span<const Neighbour> some, const Desk &desk) const;
    Span<Neighbour> release(int64_t choice, const Desk &desk) const;
    Span<Neighbour> neighbours_of(int64_t centre, const State &block, int64_t count,
                                  const Crew &crew) const;
    void move_choice(int64_t choice, Rules &rules, const Crew &crew);
    void move_in(State &block, int64_t budget, Rules &rules, const Crew &crew);

    Points points_;
    MatrixView rows_;
    Random random_;
    Span<State> blocks_;
    Span<Cell> cells_;
    Span<float> squares_; // of each point's distance from whatever was last measured
    Span<Choice> choices_;
    Span<Neighbour> neighbours_; // each block has the part at its own points
    Span<Desk> desks_;
    Span<int64_t> moving_; // the blocks whose moves have begun, and are not over
    Span<double> unused_costs_;
    Dense<float> trial_costs_; // [chunk][candidate]
    int64_t block_count_ = 0;
    int64_t chosen_count_ = 0;
    int64_t copies_ = 0;
    int64_t last_work_ = 0;
    int64_t moving_count_ = 0;
    int64_t next_to_move_ = 0; // a block
    int64_t moves_made_ = 0;
};

} // namespace evenly
