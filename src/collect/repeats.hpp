// Cuts the weight of rows that keep coming back, exactly or nearly, as from a stuck sensor.
//
// It holds a few rows as anchors, by the space-saving rule: a row near none of them takes the place
// and the rank of the lowest ranked. So one that draws over 1/32 of the weight is never displaced.
#pragma once

#include "base/schema.hpp"
#include "collect/checks.hpp"

namespace evenly {

class RepeatGuard {
  public:
    // A negative `distance` turns it off. A repeat has the same levels and gaps, at any time.
    static RepeatGuard layout(Arena &arena, int64_t columns, const Schema &schema, double distance);

    // Learns how much each column usually changes from row to row.
    void track_quantiles(Span<const double> values);
    // The row's weight: as given, or less.
    double limit(int64_t row, Span<const double> values, double weight);
    // Whether the last row was one of a long, unbroken run of repeats.
    bool stuck() const { return run_ > longest_run; }

    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(self.studied_, self.used_, self.last_, self.run_, self.previous_, self.units_,
                self.anchors_, self.loads_, self.ranks_);
    }
    bool valid() const;

  private:
    static constexpr int64_t longest_run = 64;

    bool near(int64_t anchor, Span<const double> values) const;
    int64_t find(Span<const double> values) const;
    int64_t adopt(Span<const double> values);

    Schema schema_;
    double reach_ = 0; // the largest squared distance of a repeat, summed over the columns
    int64_t studied_ = 0;
    int64_t used_ = 0; // anchors
    int64_t last_ = 0; // the last row's anchor
    int64_t run_ = 0;  // rows in succession that had it
    Span<double> previous_;
    Span<double> units_;   // each column's usual change; 0 until it has changed
    Span<double> anchors_; // [anchors][columns]
    Span<double> loads_;   // the recent weight of each anchor's rows, before any cut
    Span<double> ranks_;   // the same, with what it took over
};

} // namespace evenly
