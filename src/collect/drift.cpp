#include "collect/drift.hpp"

namespace evenly {
namespace {

struct Watch {
    int32_t rank; // of its mark among the marking rows, from 1
    float odds;   // the factor on the odds of a row below the mark that it is quickest to notice
};

constexpr std::array<Watch, 8> watch_list = {{
    {2, 4}, // the stream has moved or widened
    {8, 2},
    {32, 2},
    {56, 8},        // the commonest rows have stopped coming
    {32, 1.0F / 2}, // it has narrowed, or come back
    {56, 1.0F / 2},
    {63, 1.0F / 8},
    {2, 1.0F / 8}, // the rarest rows have stopped coming
}};

constexpr int32_t rows_per_lowest = 256; // the last watch is on the lowest row in so many
constexpr float lowest_odds = 12;

constexpr float score_limit = 1e31F;

// The stake after a bet that leaves it the same on average, if the event has this chance.
float bet(float stake, float chance, float odds, bool happened) {
    return std::max(stake, 1.0F) * (happened ? odds : 1) / (1 + chance * (odds - 1));
}

// Ranks need values without ties. The noise spans thousands of floats, and is wider than
// instruction sets differ by.
float break_ties(float score, uint64_t random_bits) {
    const float finite = score > -score_limit ? std::min(score, score_limit) : -score_limit;
    const float uniform = static_cast<float>(static_cast<uint32_t>(random_bits)) * 0x1p-32F;
    return finite + (1e-2F + 1e-3F * std::fabs(finite)) * uniform;
}

} // namespace

DriftAlarm::DriftAlarm(double false_alarm_rows, Random random)
    : threshold_(static_cast<float>(false_alarm_rows * watches)), random_(random) {}

void DriftAlarm::note_new_model() {
    follows_change_ = std::exchange(changed_, 0);
    on_trial_ = trial_rows;
    forget();
}

DriftAlarm::Finding DriftAlarm::observe(int64_t row, float score, Novelty novelty) {
    const float value = break_ties(score, random_.bits(row));
    const bool fails = model_fails(novelty);
    const bool moved = ranks_changed(value);
    if (!fails && !moved) {
        remember(value);
        if (calm_ < most_rows) ++calm_;
        return {};
    }
    // A model that follows a change may have been fitted to rows from before its end.
    const bool alarm = (moved || follows_change_ == 0) && ends_calm();
    calm_ = 0;
    changed_ = 1;
    on_trial_ = 0;
    forget();
    return {true, alarm};
}

// An alarm that comes soon after the last change doubles the calm that the next one needs, so a
// stream that keeps changing falls silent.
bool DriftAlarm::ends_calm() {
    if (calm_ < calm_needed_) return false;
    calm_needed_ = calm_ / 4 < calm_needed_ ? 2 * calm_needed_ : least_calm;
    calm_needed_ = std::min(calm_needed_, most_rows / 4);
    return true;
}

// Ranks cannot show a stream that differs from the model from its first row. This bet does, and
// gains on average only if most of the rows that are tried are novel.
bool DriftAlarm::model_fails(Novelty novelty) {
    if (on_trial_ == 0 || novelty == Novelty::untried) return false;
    --on_trial_;
    trial_stake_ = bet(trial_stake_, 0.5F, 4, novelty == Novelty::novel);
    return trial_stake_ >= threshold_;
}

bool DriftAlarm::ranks_changed(float value) {
    static_assert(watch_list.size() == marked_watches);
    if (seen_ < marking_rows) return false;
    const auto watch = [&](int32_t i, int32_t rank, float mark, float odds) {
        const float chance = static_cast<float>(rank) / static_cast<float>(seen_ + 1);
        stakes_[i] = bet(stakes_[i], chance, odds, value < mark);
    };
    for (int32_t i = 0; i < marked_watches; ++i) watch(i, below_[i], marks_[i], watch_list[i].odds);
    const int32_t rank = std::min<int32_t>(1 + seen_ / rows_per_lowest, marking_rows);
    watch(marked_watches, rank, lowest_[rank - 1], lowest_odds);
    return *std::max_element(stakes_.begin(), stakes_.end()) >= threshold_;
}

void DriftAlarm::remember(float value) {
    if (seen_ == most_rows) forget();
    if (seen_ < marking_rows || value < lowest_.back()) {
        int32_t place = std::min<int32_t>(seen_, marking_rows - 1);
        for (; place > 0 && value < lowest_[place - 1]; --place)
            lowest_[place] = lowest_[place - 1];
        lowest_[place] = value;
    }
    if (++seen_ > marking_rows) {
        for (int32_t i = 0; i < marked_watches; ++i) below_[i] += value < marks_[i] ? 1 : 0;
    } else if (seen_ == marking_rows) {
        for (int32_t i = 0; i < marked_watches; ++i) {
            below_[i] = watch_list[i].rank;
            marks_[i] = lowest_[below_[i] - 1];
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
    const float most = 2 * score_limit;
    return is_count(calm_, most_rows) && within<int32_t>(calm_needed_, least_calm, most_rows / 4) &&
           is_count(changed_, 1) && is_count(follows_change_, 1) &&
           is_count(on_trial_, trial_rows) && is_count(seen_, most_rows) &&
           all_within(below_, int32_t{0}, seen_) && all_within(marks_, -most, most) &&
           all_within(lowest_, -most, most) && all_within(stakes_, 0.0F, threshold_) &&
           within(trial_stake_, 0.0F, threshold_);
}

} // namespace evenly
