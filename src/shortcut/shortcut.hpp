// The method shortcut, from the rows to their weights: features, the search on a sample, and then
// every row's group.
#pragma once

#include "probe/features.hpp"
#include "shortcut/search.hpp"

namespace evenly {

struct ShortcutProblem {
    MatrixView rows;
    Labels labels;
    FitOptions fit_options{}; // with the real number of classes
    evenly_weighing_options options{};
    const ReducerFitter *fitter = nullptr;
};

class Shortcut {
  public:
    static constexpr int64_t most_classes = 256;

    // Checks the problem's shapes and options.
    [[nodiscard]] static Status size(const ShortcutProblem &problem, int64_t &bytes, Error *error);
    // For a problem that size() took, whose labels are in range. It lives in `memory`.
    static Shortcut *start(const ShortcutProblem &problem, Memory memory);

    [[nodiscard]] Status step(const Parallel &parallel, Progress &progress, Error *error);
    bool done() const { return phase_ == Phase::done; }

    // When done.
    const evenly_shortcut_summary &summary() const { return summary_; }
    Span<const double> weights() const { return weights_; }
    const GroupWeights &groups() const { return groups_; }
    // Whether the weights even out groups, and not only classes.
    bool evens_groups() const { return evens_groups_; }
    int32_t look(int64_t row) const { return evens_groups_ ? looks_[row] : problem_.labels[row]; }
    int32_t group(int64_t row) const;
    double trust(int64_t row) const;
    // Each has room for the summary's `suspects`; `looks` may be empty.
    void list_suspects(Span<int64_t> rows, Span<int32_t> looks) const;

    // Where it evens out groups: the look of a checked row from elsewhere, and a step's worth of
    // such rows.
    int32_t look_of(const MatrixView &rows, int64_t row, int32_t label);
    int64_t step_rows() const { return std::min(features_.step_rows(), search_.step_rows()); }

  private:
    enum class Phase { sample, components, project, search, judge, weigh, done };

    Shortcut(Arena &arena, const ShortcutProblem &problem, int64_t component_bytes);

    uint8_t fold(int64_t row) const;
    bool is_suspect(int64_t row) const;
    void draw_sample();
    bool judge_rows();
    void weigh();

    ShortcutProblem problem_;
    bool searches_ = false; // false where there are too few rows
    Memory component_memory_;
    Components *components_ = nullptr;
    ProbeFeatures features_;
    Span<int32_t> sample_labels_;
    Span<uint8_t> sample_folds_;
    ShortcutSearch search_;
    Span<float> row_features_;

    Span<int32_t> looks_;
    Span<double> support_, weights_;
    GroupWeights groups_;

    Phase phase_ = Phase::sample;
    int64_t next_row_ = 0, next_picked_ = 0;
    bool evens_groups_ = false;
    evenly_shortcut_summary summary_{};
};

} // namespace evenly
