// Turns events into runs of kept rows: those before and after an event, and those that end a long
// gap. It counts in windows, which are single rows unless the options say otherwise.
//
// A row has several chances to be kept, so it has no one probability that is known in time. It gets
// 1 if it is kept before its last chance, and that draw's probability otherwise. One over that
// averages 1, which is all that an estimate needs.
#pragma once

#include "collect/checks.hpp"
#include "collect/options.hpp"

namespace evenly {

using Decision = evenly_decision;

class Runs {
  public:
    Runs() = default;
    explicit Runs(const CollectorOptions &options)
        : window_(options.window), before_(divide_up(options.before, window_)),
          after_(divide_up(options.after, window_)), max_gap_(options.max_gap / window_) {}

    // Whether only events are kept.
    bool plain() const { return before_ + after_ + max_gap_ == 0; }
    // The windows that an event keeps, away from any other.
    double length() const { return static_cast<double>(before_ + 1 + after_); }
    // The share of the rows that is kept without any event.
    double forced_share() const {
        return static_cast<double>(std::min(before_ + 1, max_gap_)) / static_cast<double>(max_gap_);
    }
    int64_t lookback() const { return (before_ + 1) * window_ - 1; }
    int64_t waiting(int64_t rows) const {
        return std::min(dropped_, before_) * window_ + rows % window_;
    }

    // Fills in `keep` and `probability`. Returns the cost in events, with that of the rows to come.
    double settle(bool event, double chance, Decision &decision) {
        const bool forced = to_follow_ > 0 || (max_gap_ > 0 && dropped_ + 1 >= max_gap_);
        decision.probability = forced ? 1 : chance;
        if (!event && !forced) {
            ++dropped_;
            return 0;
        }
        const int64_t windows = std::min(dropped_, before_) + 1;
        const int64_t paid = to_follow_;
        dropped_ = 0;
        to_follow_ = event ? after_ : std::max<int64_t>(to_follow_ - 1, 0);
        decision.keep = static_cast<int32_t>(windows * window_);
        if (!event) decision.flags |= EVENLY_DECISION_FORCED;
        return static_cast<double>(windows + to_follow_ - paid) / length();
    }

    // Of the row at this place among those that the decision keeps.
    double probability(const Decision &decision, int64_t place) const {
        return decision.keep == lookback() + 1 && place < window_ ? decision.probability : 1;
    }

    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(self.dropped_, self.to_follow_);
    }
    bool valid(int64_t rows) const {
        return is_count(dropped_, rows / window_) && is_count(to_follow_, after_);
    }

  private:
    int64_t window_ = 1;
    int64_t before_ = 0;
    int64_t after_ = 0;
    int64_t max_gap_ = 0;

    int64_t dropped_ = 0; // since the last that was kept
    int64_t to_follow_ = 0;
};

} // namespace evenly
