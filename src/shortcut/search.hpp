// Looks for a shortcut in a sample of the rows, a bounded step at a time.
//
// A strongly regularised probe learns the easiest trait that predicts the label, so its guesses are
// the rows' looks. Trained again on its own guesses, it drifts to where two kinds of row lie apart,
// if they do. Three checks follow, and each has its EVENLY_FINDING_* for a failure. They also
// choose the probe's strength, with no group labels: it is the strongest that passes.
#pragma once

#include "evenly/weighing.h"
#include "shortcut/discriminant.hpp"
#include "shortcut/groups.hpp"
#include "shortcut/label_check.hpp"
#include "shortcut/likeness.hpp"

namespace evenly {

class ShortcutSearch {
  public:
    struct Verdict {
        int32_t look;
        double support; // of a minority row's label; see LabelCheck
    };

    ShortcutSearch() = default;
    ShortcutSearch(Arena &arena, int64_t rows, int64_t features, int64_t classes);

    // Both are borrowed. With `assume`, it infers groups even where a check fails.
    void start(const FoldedRows &rows, Labels labels, bool assume);
    // True after the last.
    bool step();

    // After the last step. The fields about all rows are left at 0.
    const evenly_shortcut_summary &summary() const { return summary_; }
    // Whether the rest may be called: it found a shortcut or wrong labels, or assumed one.
    bool has_looks() const { return has_looks_; }
    Verdict judge(Span<const float> features, int64_t fold, int32_t label) const;
    const LabelCheck &labels() const { return check_; }
    int64_t step_rows() const { return look_probe_.step_rows(); }

  private:
    // Each trains a probe, and then scores every row with it.
    enum class Round {
        labels,   // the look probe, on the labels
        looks,    // the same, on its last guesses
        balanced, // the class probe, with balanced classes
        even      // the same, with even groups
    };

    struct Row {
        double margin; // the look probe's score for the label, less its best other
        double lead;   // the class probe's score for the label, less that for the look
        bool right_before, right_after;
    };

    Discriminant &probe() { return round_ <= Round::looks ? look_probe_ : class_probe_; }
    bool has_two_classes() const { return scores_.size == 2; }
    void weigh(Labels looks);
    void try_penalty();
    void begin(Round round);
    void score(int64_t i);
    bool minority_stands_apart();
    double minority_share() const;
    // Each is true if the search ends there.
    bool after_looks();
    bool after_even_groups();
    bool give_up_penalty();

    Discriminant look_probe_, class_probe_;
    GroupWeights groups_;
    LabelCheck check_;
    TraitLikeness likeness_;
    Span<int32_t> looks_;
    Span<Row> found_;
    Span<double> weights_, scores_;

    FoldedRows rows_;
    Labels labels_;
    bool assume_ = false;
    Round round_ = Round::labels;
    bool trained_ = false, has_looks_ = false;
    int64_t penalty_ = 0, refits_ = 0, next_row_ = 0, changed_ = 0;
    evenly_shortcut_summary summary_{};
};

} // namespace evenly
