// Raises one alarm when the spread of a stream's log-densities changes.
//
// Rows are compared with earlier rows of the stream, never with the model's own, which it favours
// by an unknown amount. If n earlier rows and a new one are independent draws from one source, the
// new one's rank is uniform, whatever the source, the model and the ranks so far. So it falls below
// the r-th lowest with a chance of exactly r / (n + 1).
//
// Each watch bets at fair odds on one such event, and starts again with a stake of 1 whenever it
// has less (a CUSUM). All stakes together then grow by at most `watches` a row on average, and a
// change is declared when one reaches `watches * false_alarm_rows`, and is taken away. Hence n rows
// of a steady stream give at most n / false_alarm_rows changes on average.
#pragma once

#include <array>

#include "base/random.hpp"
#include "base/sections.hpp"
#include "collect/checks.hpp"
#include "collect/profile.hpp"

namespace evenly {

class DriftAlarm {
  public:
    static constexpr int64_t marking_rows = 64;  // the first of a reference, which set its marks
    static constexpr int64_t steady_rows = 1024; // without a change, before another is an alarm

    struct Finding {
        bool changed = false;
        bool alarm = false; // the change is not part of one that has had its alarm
    };

    DriftAlarm() = default;
    DriftAlarm(double false_alarm_rows, Random random);

    // Before a model's first row. A later model must be fitted to rows that came after the first
    // change under the last one, if there was any.
    void note_new_model();
    // `row` is the row's number. The log-density is minus infinity for a new class.
    Finding observe(int64_t row, const Profile &profile, double log_density);

    // Format 1 held 22 numbers that compared rows with the model's own, and are of no use now.
    template <class File, class Self> static void section(File &file, Self &self) {
        file.section({"DRFT", needed}, true, [&](auto &fields) {
            if constexpr (std::is_same_v<File, SectionReader>)
                if (file.version() == 1) return fields(std::array<double, 22>{});
            fields(self.unsteady_, self.changes_, self.on_trial_, self.outdated_, self.seen_,
                   self.below_, self.marks_, self.lowest_, self.stakes_, self.trial_stake_);
        });
    }
    bool valid() const;

  private:
    static constexpr int64_t marked_watches = 7;
    static constexpr int64_t rank_watches = marked_watches + 1; // the last is on the lowest rows
    static constexpr int64_t watches = rank_watches + 1;        // and one tries a new model

    bool model_fails(const Profile &profile, double log_density);
    bool ranks_changed(double value);
    void remember(double value);
    void forget();

    double threshold_ = 0;
    Random random_;

    int64_t unsteady_ = 0; // rows until the last change is over
    int64_t changes_ = 0;  // under this model, counted up to 2
    int64_t on_trial_ = 0; // rows for which the model is still tried
    int64_t outdated_ = 0; // 1 if the stream is known to have changed since the model's rows began

    // The reference: the rows since the last change or new model.
    int64_t seen_ = 0;
    std::array<int64_t, marked_watches> below_{}; // rows at or below each mark
    std::array<double, marked_watches> marks_{};
    std::array<double, marking_rows> lowest_{}; // ascending

    std::array<double, rank_watches> stakes_{};
    double trial_stake_ = 0;
};

} // namespace evenly
