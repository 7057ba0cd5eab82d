#include "collect/drift.hpp"

namespace evenly {
namespace {

struct Watch {
    bool below; // the event: a row is below this step of the profile, or else above it
    int64_t step;
    double rise; // of the event's odds, which this watch is quickest to notice
};

constexpr std::array<Watch, DriftAlarm::watches> watch_list = {{
    {true, 0, 8}, // rows like none before
    {true, 1, 4},
    {true, 8, 2},
    {true, 32, 2},
    {false, 32, 2}, // the stream has narrowed
    {false, 56, 2},
    {false, 1, 8}, // the rarest rows have stopped coming
}};

// The odds that still count as no drift: those of the calibration rows, raised by two standard
// errors, and by a tenth because a model favours the rows it was trained on.
double tolerated_odds(const Watch &watch, int64_t rows) {
    const double lower = std::max(static_cast<double>(watch.step) / Profile::steps, 1.0 / 512);
    const double share = watch.below ? lower : 1 - lower;
    const double standard_error = 1 / std::sqrt(std::max(rows * share * (1 - share), 0.25));
    return share / (1 - share) * std::exp(0.1 + 2 * standard_error);
}

} // namespace

DriftAlarm::DriftAlarm(const Profile &profile, double false_alarm_rows)
    : threshold_(std::log(false_alarm_rows * watches)) {
    for (int64_t i = 0; i < watches; ++i) {
        const double odds = tolerated_odds(watch_list[i], profile.rows);
        miss_[i] = std::log((1 + odds) / (1 + odds * watch_list[i].rise));
        hit_[i] = miss_[i] + std::log(watch_list[i].rise);
    }
}

bool DriftAlarm::observe(const Profile &profile, double log_density) {
    bool alarm = false;
    for (int64_t i = 0; i < watches; ++i) {
        const Watch &watch = watch_list[i];
        const bool happened = watch.below ? profile.below(log_density, watch.step)
                                          : profile.above(log_density, watch.step);
        evidence_[i] = std::max(0.0, evidence_[i] + (happened ? hit_[i] : miss_[i]));
        alarm = alarm || evidence_[i] >= threshold_;
    }
    if (alarm) evidence_.fill(0);
    return alarm;
}

} // namespace evenly
