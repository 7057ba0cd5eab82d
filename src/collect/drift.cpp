#include "collect/drift.hpp"

namespace evenly {
namespace {

struct Watch {
    int64_t rank; // of its mark among the marking rows, from 1
    double odds;  // the factor on the odds of a row below the mark that it is quickest to notice
};

constexpr std::array<Watch, 7> watch_list = {{
    {2, 4}, // the stream has moved or widened
    {8, 2},
    {32, 2},
    {32, 1.0 / 2}, // it has narrowed, or come back
    {56, 1.0 / 2},
    {63, 1.0 / 8},
    {2, 1.0 / 8}, // the rarest rows have stopped coming
}};

constexpr int64_t rows_per_lowest = 256; // the last watch is on the lowest row in so many
constexpr double lowest_odds = 12;

// Among fewer rows, too few were held out of training for the lowest to mean much.
constexpr int64_t least_tried_rows = 256;

// The stake after a bet that leaves it the same on average, if the event has this chance.
double bet(double stake, double chance, double odds, bool happened) {
    return std::max(stake, 1.0) * (happened ? odds : 1) / (1 + chance * (odds - 1));
}

} // namespace

DriftAlarm::DriftAlarm(double false_alarm_rows, Random random)
    : threshold_(false_alarm_rows * watches), random_(random) {}

void DriftAlarm::note_new_model() {
    outdated_ = changes_ > 1 ? 1 : 0;
    changes_ = 0;
    on_trial_ = steady_rows;
    forget();
}

DriftAlarm::Finding DriftAlarm::observe(int64_t row, const Profile &profile, double log_density) {
    // Ranks need values without ties. The noise is wider than instruction sets differ by.
    const double finite = std::max(log_density, -1e31);
    const double value = finite + (1e-2 + 1e-4 * std::fabs(finite)) * random_.uniform(row);
    const bool fails = model_fails(profile, log_density);
    const bool moved = ranks_changed(value);
    if (!fails && !moved) {
        remember(value);
        unsteady_ = std::max<int64_t>(unsteady_ - 1, 0);
        return {};
    }
    const bool alarm = unsteady_ == 0 && (moved || outdated_ == 0);
    unsteady_ = steady_rows;
    changes_ = std::min<int64_t>(changes_ + 1, 2);
    on_trial_ = 0;
    forget();
    return {true, alarm};
}

// Ranks cannot show a stream that differs from the model from its first row. This bet does, and
// gains on average only if most rows of the classes that the model knows are novel.
bool DriftAlarm::model_fails(const Profile &profile, double log_density) {
    if (on_trial_ == 0 || profile.rows < least_tried_rows || std::isinf(log_density)) return false;
    --on_trial_;
    trial_stake_ = bet(trial_stake_, 0.5, 4, profile.novel(log_density));
    return trial_stake_ >= threshold_;
}

bool DriftAlarm::ranks_changed(double value) {
    static_assert(watch_list.size() == marked_watches);
    if (seen_ < marking_rows) return false;
    const auto watch = [&](int64_t i, int64_t rank, double mark, double odds) {
        const double chance = static_cast<double>(rank) / static_cast<double>(seen_ + 1);
        stakes_[i] = bet(stakes_[i], chance, odds, value < mark);
    };
    for (int64_t i = 0; i < marked_watches; ++i) watch(i, below_[i], marks_[i], watch_list[i].odds);
    const int64_t rank = std::min(1 + seen_ / rows_per_lowest, marking_rows);
    watch(marked_watches, rank, lowest_[rank - 1], lowest_odds);
    return *std::max_element(stakes_.begin(), stakes_.end()) >= threshold_;
}

void DriftAlarm::remember(double value) {
    int64_t place = std::min(seen_, marking_rows);
    for (; place > 0 && value < lowest_[place - 1]; --place)
        if (place < marking_rows) lowest_[place] = lowest_[place - 1];
    if (place < marking_rows) lowest_[place] = value;

    ++seen_;
    for (int64_t i = 0; i < marked_watches; ++i) {
        if (seen_ == marking_rows) {
            below_[i] = watch_list[i].rank;
            marks_[i] = lowest_[below_[i] - 1];
        } else if (seen_ > marking_rows && value < marks_[i]) {
            ++below_[i];
        }
    }
}

void DriftAlarm::forget() {
    seen_ = 0;
    below_.fill(0);
    stakes_.fill(0);
    trial_stake_ = 0;
}

bool DriftAlarm::valid() const {
    return is_count(unsteady_, steady_rows) && is_count(changes_, 2) &&
           is_count(on_trial_, steady_rows) && is_count(outdated_, 1) && is_count(seen_) &&
           all_within(below_, int64_t{0}, seen_) && all_within(marks_, -1e32, 1e32) &&
           all_within(lowest_, -1e32, 1e32) && all_within(stakes_, 0.0, threshold_) &&
           within(trial_stake_, 0.0, threshold_);
}

} // namespace evenly
