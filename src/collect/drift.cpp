#include "collect/drift.hpp"

namespace evenly {
namespace {

struct Watch {
    bool below; // the event: a row is below this step of the profile, or else above it
    int64_t step;
    double rise;     // in the event's log-odds, which this watch is quickest to notice
    double leniency; // in log-odds: more than overfitting was seen to add, on fits of 1,000 rows
};

constexpr std::array<Watch, DriftAlarm::watches> watch_list = {{
    {true, 0, 2.1, 1.5}, // rows like none before
    {true, 1, 1.4, 2},
    {true, 8, 0.7, 1.2},
    {true, 32, 0.7, 0.7},
    {false, 32, 0.7, 0.1}, // the stream has narrowed
    {false, 56, 0.7, 0.1},
    {false, 1, 2.1, 0.1}, // the rarest rows have stopped coming
}};

// The log-odds of an event that happened in `share` of `rows` rows, raised by some standard errors.
double highest_log_odds(double share, double rows, double standard_errors) {
    const double variance = 1 / std::max(rows * share * (1 - share), 1.0);
    return std::log(share / (1 - share)) + standard_errors * std::sqrt(variance);
}

// log P(no event | the risen odds) / P(no event | the tolerated odds). An event adds `rise` more.
double miss_evidence(const Watch &watch, double tolerated) {
    return std::log((1 + std::exp(tolerated)) / (1 + std::exp(tolerated + watch.rise)));
}

} // namespace

DriftAlarm::DriftAlarm(const Profile &profile, double false_alarm_rows)
    : threshold_(std::log(false_alarm_rows * watches)) {
    for (int64_t i = 0; i < watches; ++i) {
        const Watch &watch = watch_list[i];
        const double lower = std::max(static_cast<double>(watch.step) / Profile::steps, 1.0 / 512);
        const double calibrated =
            highest_log_odds(watch.below ? lower : 1 - lower, profile.rows, 2);
        miss_[i] = miss_evidence(watch, calibrated + watch.leniency);
    }
}

void DriftAlarm::tighten() {
    for (int64_t i = 0; i < watches; ++i) {
        const double share = (events_[i] + 2.0) / (lenient_rows + 4); // never 0 or 1
        const double seen = highest_log_odds(share, lenient_rows, 3);
        miss_[i] = std::max(miss_[i], miss_evidence(watch_list[i], seen));
    }
}

bool DriftAlarm::observe(const Profile &profile, double log_density) {
    const bool lenient = seen_ < lenient_rows;
    bool alarm = false;
    for (int64_t i = 0; i < watches; ++i) {
        const Watch &watch = watch_list[i];
        const bool happened = watch.below ? profile.below(log_density, watch.step)
                                          : profile.above(log_density, watch.step);
        evidence_[i] = std::max(0.0, evidence_[i] + miss_[i] + (happened ? watch.rise : 0));
        alarm = alarm || evidence_[i] >= threshold_;
        if (lenient && happened) ++events_[i];
    }
    if (alarm) evidence_.fill(0);
    if (lenient && alarm) {
        seen_ = 0;
        events_.fill(0);
    } else if (lenient && ++seen_ == lenient_rows) {
        tighten();
    }
    return alarm;
}

bool DriftAlarm::valid() const {
    return is_count(seen_, lenient_rows) && all_within(events_, int64_t{0}, seen_) &&
           all_within(miss_, -10.0, 0.0) && all_within(evidence_, 0.0, 100.0);
}

} // namespace evenly
