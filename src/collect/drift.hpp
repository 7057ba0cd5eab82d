// Raises an alarm when a stream's log-densities are no longer spread as the model expects.
//
// Each watch is a CUSUM of the log-likelihood ratio of one event, such as "below the median". While
// rows are independent and no event is more common than its watch tolerates, the mean run to an
// alarm at threshold h is at least exp(h) / watches.
//
// A model favours the rows that it was trained on, by an amount that only new rows can show. So the
// watches start lenient, and tighten to what they see in their first stretch without an alarm.
#pragma once

#include <array>

#include "collect/checks.hpp"
#include "collect/profile.hpp"

namespace evenly {

class DriftAlarm {
  public:
    static constexpr int64_t watches = 7;
    static constexpr int64_t lenient_rows = 2048;

    DriftAlarm() = default;
    DriftAlarm(const Profile &profile, double false_alarm_rows);

    // True for an alarm, after which the evidence starts afresh.
    bool observe(const Profile &profile, double log_density);

    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(self.seen_, self.events_, self.miss_, self.evidence_);
    }
    bool valid() const;

  private:
    void tighten();

    double threshold_ = 0;
    int64_t seen_ = 0;                      // rows of the lenient stretch so far
    std::array<int64_t, watches> events_{}; // in those rows
    std::array<double, watches> miss_{};    // the evidence, below 0, of a row without the event
    std::array<double, watches> evidence_{};
};

} // namespace evenly
