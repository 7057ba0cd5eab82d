// Decides which block chooses the next row: the classes take turns, and within a class the block
// that gained most by its last choice goes on.
#pragma once

#include "base/arena.hpp"

namespace evenly {

// What a block has to offer. An earlier kind goes first, whichever class's turn it is.
struct Offer {
    enum class Kind { required, distinct, copy, nothing };

    Kind kind = Kind::nothing;
    double gain = 0;
};

class Turns {
  public:
    static Turns layout(Arena &arena, int64_t classes, int64_t most_blocks);

    // Blocks are numbered as they are added, class after class. `head_start` is how many rows the
    // block's class has already.
    void add(int32_t label, int64_t head_start, Offer offer);
    // After the last add().
    void start();

    int64_t next() const { return blocks_[classes_[0].first].block; }
    Offer::Kind next_kind() const { return blocks_[classes_[0].first].offer.kind; }
    // The block of next() has chosen so many rows, and now offers this.
    void pass_on(Offer offer, int64_t rows);

  private:
    struct Entry {
        Offer offer;
        int64_t block;
    };
    struct Class {
        int32_t label;
        int64_t first, count; // its heap in `blocks_`
        int64_t rows;         // kept or in hand
    };

    static bool block_waits(const Entry &a, const Entry &b);
    auto class_waits() const;

    Span<Entry> blocks_;
    Span<Class> classes_; // a heap
    int64_t block_count_ = 0;
    int64_t class_count_ = 0;
};

} // namespace evenly
