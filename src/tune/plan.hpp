// Which densities a search fits, and which weights it tries on each.
#pragma once

#include "shortcut/shortcut.hpp"
#include "tune/problem.hpp"

namespace evenly {

// One way to turn a density into weights.
struct Trial {
    int32_t weighting; // EVENLY_WEIGHTING_*
    int32_t label_rule;
    double ess_fraction; // 0 for tau = 1

    bool needs_marginal() const {
        return weighting == EVENLY_WEIGHTING_DENSITY || label_rule == EVENLY_LABELS_RATIO;
    }
};

class SearchPlan {
  public:
    static constexpr int64_t baselines = 2; // no weights, and class balancing

    explicit SearchPlan(const TuneProblem &problem);

    int64_t densities() const { return density_count_; }
    FitOptions density_options(int64_t density) const;
    // Of the PCA that gives the probe's features.
    FitOptions feature_options() const;

    bool seeks_shortcut() const { return seeks_shortcut_; }
    bool infers_groups() const { return infers_groups_; }
    ShortcutProblem shortcut_problem(const TuneRows &training) const;

    // Within one rule, from the mildest to the boldest.
    Span<const Trial> trials() const { return trials_; }
    // The next trial, passing over bolder ones of the same rule once tau has reached 1.
    int64_t trial_after(int64_t trial, double tau) const;
    bool needs_marginal() const { return trials_[trials_.size - 1].needs_marginal(); }
    WeightOptions weight_options(const Trial &trial) const;

    int64_t most_candidates() const {
        return baselines + (seeks_shortcut_ ? 1 : 0) + densities() * trials_.size;
    }

  private:
    struct Density {
        int32_t reducer, dimensions, scaling;
    };

    void add(const Density &density) { densities_[density_count_++] = density; }

    FitOptions fit_options_;
    TuneOptions options_;
    int64_t columns_;
    bool seeks_shortcut_ = false, infers_groups_ = false;
    Density densities_[6] = {};
    int64_t density_count_ = 0;
    Span<const Trial> trials_;
};

} // namespace evenly
