// Raises an alarm when a stream's log-densities are no longer spread as the model's own were.
//
// Each watch is a CUSUM of the log-likelihood ratio of one event, such as "below the median". While
// rows are independent and no event is more common than its watch tolerates, the mean run to an
// alarm at threshold h is at least exp(h) / watches.
#pragma once

#include <array>

#include "collect/archive.hpp"
#include "collect/profile.hpp"

namespace evenly {

class DriftAlarm {
  public:
    static constexpr int64_t watches = 7;

    DriftAlarm() = default;
    DriftAlarm(const Profile &profile, double false_alarm_rows);

    // True for an alarm, after which it starts afresh.
    bool observe(const Profile &profile, double log_density);

    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(Span{self.evidence_.data(), watches});
    }
    bool valid() const { return all_within(evidence_, 0.0, 100.0); }

  private:
    double threshold_ = 0;
    std::array<double, watches> hit_{}; // the evidence that a row adds if the event happens
    std::array<double, watches> miss_{};
    std::array<double, watches> evidence_{};
};

} // namespace evenly
