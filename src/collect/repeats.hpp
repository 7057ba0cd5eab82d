// Cuts the weight of rows that keep coming back, exactly or nearly, as from a stuck sensor.
//
// It holds a few rows as anchors, by the space-saving rule: a row near none of them takes the place
// and the rank of the lowest ranked. So one that draws over its even share of the weight stays.
#pragma once

#include "base/schema.hpp"
#include "collect/checks.hpp"

namespace evenly {

class RepeatGuard {
  public:
    // A negative `distance` turns it off. A repeat has the same levels and gaps, at any time.
    // It has room for `room` anchors, and uses `anchors`.
    static RepeatGuard layout(Arena &arena, int64_t columns, const Schema &schema, double distance,
                              int64_t room, int64_t anchors);

    // Learns how much each column usually changes from row to row.
    void track_quantiles(Span<const double> values);
    // The row's weight: as given, or less.
    double limit(int64_t row, Span<const double> values, double weight);
    // Whether the last row was one of a long, unbroken run of repeats.
    bool stuck(int64_t window = 1) const { return run_ > std::max(longest_run, window); }
    // Whether it was a repeat at all.
    bool matched() const { return matched_; }

    template <class Archive, class Self>
    static void fields(Archive &archive, Self &self, bool format_1) {
        if (!format_1) archive(self.count_);
        if (!is_count(self.count_, self.loads_.size)) return;
        archive(self.studied_, self.used_, self.last_, self.run_, self.previous_, self.units_,
                self.anchors_.first(self.count_ * self.units_.size), self.loads_.first(self.count_),
                self.ranks_.first(self.count_));
    }
    void as_in_format_1() { count_ = loads_.size; }
    bool valid() const;

  private:
    static constexpr int64_t longest_run = 64;

    bool near(int64_t anchor, Span<const double> values) const;
    int64_t find(Span<const double> values) const;
    int64_t adopt(Span<const double> values);

    Schema schema_;
    double reach_ = 0; // the largest squared distance of a repeat, summed over the columns
    bool matched_ = false;
    int64_t count_ = 0; // of anchors
    int64_t studied_ = 0;
    int64_t used_ = 0;
    int64_t last_ = 0; // the last row's anchor
    int64_t run_ = 0;  // rows in succession that had it
    Span<double> previous_;
    Span<double> units_;   // each column's usual change; 0 until it has changed
    Span<double> anchors_; // [anchors][columns]
    Span<double> loads_;   // the recent weight of each anchor's rows, before any cut
    Span<double> ranks_;   // the same, with what it took over
};

} // namespace evenly
