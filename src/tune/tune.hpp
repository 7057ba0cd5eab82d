// The search itself: a bounded step at a time, it looks for a shortcut and fits each density of the
// plan, and weighs, trains and judges each candidate.
#pragma once

#include "tune/judge.hpp"
#include "tune/plan.hpp"
#include "tune/probe_data.hpp"

namespace evenly {

class Tune {
  public:
    static constexpr uint64_t valid_tag = 0x656e757479656c76U;

    // Checks the fit options, and finds the bytes that serve every fit of the search.
    [[nodiscard]] static Status largest_fit(const TuneProblem &problem, FitSizes &sizes,
                                            Error *error);
    Tune(Arena &arena, const TuneProblem &problem, const FitSizes &sizes);

    [[nodiscard]] Status step(const Parallel &parallel, Progress &progress, Error *error);
    bool done() const { return phase_ == Phase::done; }

    // When done.
    const evenly_tune_summary &summary() const { return summary_; }
    const Candidate &candidate(int64_t number) const { return candidates_[number]; }
    Span<const double> weights() const { return best_weights_; }

  private:
    enum class Phase {
        sample,
        components,
        project,
        shortcut,
        infer,
        fit,
        marginal,
        calibrate,
        train,
        validate,
        done
    };

    [[nodiscard]] Status advance(const Parallel &parallel, Error *error);
    [[nodiscard]] Status begin_fit(const FitOptions &options, Error *error);
    [[nodiscard]] Status continue_fit(const Parallel &parallel, Error *error);
    [[nodiscard]] Status project(Error *error);
    [[nodiscard]] Status seek_shortcut(const Parallel &parallel, Error *error);
    void infer_groups();
    [[nodiscard]] Status score_marginal(const Parallel &parallel, Error *error);
    void begin_calibration(int32_t weighting, const WeightOptions &options);
    void calibrate_baseline(int32_t weighting);
    void begin_baseline(int32_t weighting);
    void begin_trial();
    void take_calibrated_weights();
    void begin_training(const WeightSummary &described);
    bool validate();
    [[nodiscard]] Status next_candidate(Error *error);
    void choose_winner();

    Candidate &current() const { return candidates_[summary_.candidates]; }
    double fraction() const;

    [[maybe_unused]] uint64_t tag_ = valid_tag;
    TuneProblem problem_;
    SearchPlan plan_;

    Memory fit_memory_, scratch_;
    Components *components_ = nullptr; // in `fit_memory_`, before any fit is
    Shortcut *shortcut_ = nullptr;     // there too, after those
    Fit *fit_ = nullptr;
    Progress fit_progress_{};
    Span<double> marginal_;

    Calibrator calibrator_;
    Span<uint8_t> saved_calibration_;
    Labels calibrated_labels_;
    Span<double> weights_;      // the current candidate's log-densities, and then its weights
    Span<double> best_weights_; // of the best candidate past the baselines, then the winner's

    ProbeData data_;
    Probe probe_;
    Span<double> losses_;
    Span<int32_t> inferred_groups_;
    Span<int64_t> minority_rows_; // of each class, among the validation rows
    Judge judge_;
    Span<Candidate> candidates_;

    Phase phase_ = Phase::sample;
    int64_t density_ = -1; // -1 while on the features and the baselines
    int64_t trial_ = 0;
    int64_t next_row_ = 0;
    int64_t best_ = 0; // 0 until there is a candidate past the baselines
    uint32_t warnings_ = 0, best_warnings_ = 0;
    evenly_tune_summary summary_{};
    Error failure_{};
};

} // namespace evenly
