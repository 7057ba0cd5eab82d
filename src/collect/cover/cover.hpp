// The method `cover`. A row's score is its squared distance from the nearest of the latest events,
// and more if it lies far from the recent rows in any one column. A window counts as one row.
#pragma once

#include "collect/cover/features.hpp"
#include "collect/cover/price.hpp"
#include "collect/cover/scales.hpp"
#include "collect/cover/tally.hpp"
#include "collect/options.hpp"

namespace evenly {

class Cover {
  public:
    // `run_length` is the windows that an event keeps.
    static Cover layout(Arena &arena, const CollectorShape &shape, const CollectorOptions &options,
                        double run_length);

    struct Bid {
        Terms terms;
        Claim claim;
        float score = 0;
        float cut = 1;
        float chance = 0; // of being an event
    };

    // `cut` is what the repeat guard leaves of a weight of 1. Returns whether a window is complete.
    bool add(const CollectorShape &shape, int64_t row, Span<const double> values, int32_t label,
             double cut);
    // For that window, which is the `number`th from 0.
    Bid bid(int64_t number, bool stuck);
    // With a reservoir, events only serve to weigh rows.
    double reservoir_weight(const Bid &bid, bool event) const;
    void settle(const Bid &bid, bool event, double cost);

    // For the drift alarm: a fixed function of the window, until the next `freeze`.
    void freeze() { scales_.freeze(); }
    float strangeness() const;

    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(self.cut_, self.echoes_.recent, self.burst_.recent);
        Price::fields(archive, self.price_);
        Features::fields(archive, self.features_);
        Scales::fields(archive, self.scales_);
        Tally::fields(archive, self.tally_);
        Landmarks::fields(archive, self.landmarks_);
    }
    bool valid() const;

  private:
    Terms terms(int64_t number) const;

    int64_t window_ = 1;
    int64_t slots_ = 0; // in windows
    int64_t settle_ = 0;
    double rate_ = 0; // of events
    float uniform_share_ = 0;
    float echo_reach_ = 0;

    float cut_ = 0; // the most that was left of any row in the window
    Echoes echoes_;
    Lately burst_; // events that beat the price by far
    Price price_;
    Features features_;
    Scales scales_;
    Tally tally_;
    Landmarks landmarks_;
};

} // namespace evenly
