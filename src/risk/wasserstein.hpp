// The exact W1 distance between two equally large sets of points: their cheapest matching.
#pragma once

#include "base/arena.hpp"
#include "base/matrix.hpp"
#include "evenly/risk.h"

namespace evenly {

class Transport {
  public:
    static constexpr int64_t row_limit = 8192;

    static Transport layout(Arena &arena, int64_t max_rows);

    // Each sample has a row or more, and both have the same columns.
    [[nodiscard]] Status estimate(const MatrixView &first, const MatrixView &second, uint64_t seed,
                                  evenly_estimate &result, Error *error);

  private:
    [[nodiscard]] Status fill_costs(const MatrixView &first, const MatrixView &second,
                                    Error *error);
    int32_t find_path(int32_t start);
    void match(int32_t start);

    int32_t count_ = 0;
    Span<int64_t> source_rows_; // which rows of each sample were drawn
    Span<int64_t> target_rows_;
    Span<double> costs_;      // [source][target]
    Span<double> prices_;     // of the targets: the dual variables
    Span<int32_t> target_of_; // the matching so far; -1 for none
    Span<int32_t> source_of_;

    // One search for a shortest augmenting path.
    Span<double> lengths_;       // to each target
    Span<int32_t> reached_from_; // the source before each target on its path
    Span<int32_t> targets_;      // those still open, then those settled
    int32_t open_ = 0;
};

} // namespace evenly
