// Cuts the points into blocks that are covered apart. A choice then costs one pass over its own
// block, so the time does not grow as rows times kept rows. Each class has blocks of its own, and a
// job of a small budget on few rows has one for each class. Copies always share a block.
#pragma once

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "select/points.hpp"

namespace evenly {

struct Block {
    int32_t label = 0;
    Range points;
    Range in_hand; // the rows in hand that lie in it; true only until the next block is cut
};

class BlockCutter {
  public:
    static int64_t most_blocks(int64_t classes, int64_t keep) { return classes + keep / 4; }
    static BlockCutter layout(Arena &arena, int64_t classes, int64_t keep, const Points &points,
                              int64_t threads);

    // `classes` has each class's points and rows in hand, which are reordered within it.
    void start(const Points &points, const Points &in_hand, Span<const Block> classes, int64_t keep,
               DotsKernel dots, const Random &random);
    // Looks at up to `budget` points, and takes them off it. True if that finished `block`.
    bool step(int64_t &budget, const Parallel &parallel, Block &block);
    bool done() const { return waiting_ == 0 && next_class_ == classes_.size; }

  private:
    // A block that is yet to be cut into `shares`.
    struct Piece {
        Block block;
        int64_t shares;
    };

    // Until a block is covered, each point's gap holds its height along the cut's direction.
    struct Sorting {
        Range unmeasured, unsorted;
    };

    int64_t shares_for(const Block &whole) const;
    void find_cut(Range range);
    // Moves the points to the two ends of their range, by their side of the cut.
    void sort_sides(const Points &points, Sorting &sorting, int64_t &budget,
                    const Parallel &parallel) const;

    Points points_, in_hand_;
    Span<const Block> classes_;
    DotsKernel dots_ = nullptr;
    Random random_;
    int64_t class_budget_ = 0; // what each class that is large enough may expect
    int64_t kept_per_block_ = 0;
    int64_t next_class_ = 0;
    Span<Piece> pieces_; // a stack
    int64_t waiting_ = 0;

    bool cutting_ = false; // the top piece
    Span<float> direction_, sides_, heights_, sorted_;
    Dense<float> sample_;
    Dense<float> scratch_; // a point for each thread
    float threshold_ = 0;
    Sorting sorting_, sorting_in_hand_;
};

} // namespace evenly
