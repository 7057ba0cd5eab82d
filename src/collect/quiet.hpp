// Notices when a column that nearly always holds one value leaves it. A model cannot: it drops a
// constant column, and its weights are capped.
#pragma once

#include "collect/ledger.hpp"

namespace evenly {

class QuietWatch {
  public:
    static constexpr double least_odds = 16; // against a move, in a quiet column

    static QuietWatch layout(Arena &arena, int64_t columns);

    // The weight that the row earns by such a move, or 0. `repeats` says that it is like a recent
    // row in all columns.
    double weigh(Span<const double> values, const Schema &schema, bool repeats);

    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(self.run_, self.echoes_.recent, self.values_, self.stays_, self.moves_);
    }
    bool valid() const;

  private:
    double observe(int64_t column, double value);

    int64_t run_ = 0; // rows in succession with such a move
    Echoes echoes_;
    Span<double> values_; // each column's usual one
    Span<int32_t> stays_; // rows that had it
    Span<int32_t> moves_; // and that did not
};

} // namespace evenly
