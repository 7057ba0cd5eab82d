// Raises one alarm when a stream's scores change. docs/collecting.md has the promise.
//
// Rows are compared with earlier rows of the stream, never with a model's own, which it favours by
// an unknown amount. If n earlier scores and a new one are independent draws from one source, the
// new one's rank is uniform, whatever the source and the ranks so far. So it falls below the r-th
// lowest with a chance of r / (n + 1).
//
// Each watch bets at fair odds on one such event, and starts again with a stake of 1 whenever it
// has less (a CUSUM). All stakes together then grow by at most `watches` a row on average. A change
// is declared when one reaches `watches * false_alarm_rows`, and that stake is taken away. Hence n
// rows of a steady stream give at most n / false_alarm_rows changes on average.
#pragma once

#include <array>

#include "base/random.hpp"
#include "base/sections.hpp"
#include "collect/checks.hpp"

namespace evenly {

// Whether a row is stranger than every row that the model was fitted to, if the model can tell.
enum class Novelty { untried, known, novel };

// It computes in float and counts in 32 bits, which a microcontroller does in hardware.
class DriftAlarm {
  public:
    static constexpr int32_t marking_rows = 64; // the first of a reference, which set its marks
    static constexpr int32_t trial_rows = 1024; // for which a new model is tried
    static constexpr int32_t least_calm = 1024; // rows without a change, before another is an alarm

    struct Finding {
        bool changed = false;
        bool alarm = false; // the change is not part of one that has had its alarm
    };

    DriftAlarm() = default;
    DriftAlarm(double false_alarm_rows, Random random);

    // Call it when scores stop being comparable with the earlier ones.
    void note_new_model();
    // `row` is the row's number. A stranger row has a lower score, which may be infinite. Scores
    // that differ by less than 0.01, or a thousandth of their size, count as nearly equal.
    Finding observe(int64_t row, float score, Novelty novelty = Novelty::untried);

    // Format 1 has 22 numbers of another test here, which are passed over.
    template <class File, class Self> static void section(File &file, Self &self) {
        file.section({"DRFT", needed}, true, [&](auto &fields) {
            if constexpr (std::is_same_v<File, SectionReader>)
                if (file.version() == 1) return fields(std::array<double, 22>{});
            fields(self.calm_, self.calm_needed_, self.changed_, self.follows_change_,
                   self.on_trial_, self.seen_, self.below_, self.marks_, self.lowest_, self.stakes_,
                   self.trial_stake_);
        });
    }
    bool valid() const;

  private:
    static constexpr int32_t marked_watches = 8;
    static constexpr int32_t rank_watches = marked_watches + 1; // the last is on the lowest rows
    static constexpr int32_t watches = rank_watches + 1;        // and one tries a new model
    static constexpr int32_t most_rows = 1 << 30;

    bool model_fails(Novelty novelty);
    bool ranks_changed(float value);
    bool ends_calm();
    void remember(float value);
    void forget();

    float threshold_ = 0;
    Random random_;

    int32_t calm_ = most_rows;         // rows since the last change
    int32_t calm_needed_ = least_calm; // for the next change to be an alarm
    int32_t changed_ = 0;              // 1 after a change under this model
    int32_t follows_change_ = 0;       // 1 if there was one under the model before
    int32_t on_trial_ = 0;             // rows for which the model is still tried

    // The reference: the rows since the last change or new model.
    int32_t seen_ = 0;
    std::array<int32_t, marked_watches> below_{}; // rows at or below each mark
    std::array<float, marked_watches> marks_{};
    std::array<float, marking_rows> lowest_{}; // ascending

    std::array<float, rank_watches> stakes_{};
    float trial_stake_ = 0;
};

} // namespace evenly
