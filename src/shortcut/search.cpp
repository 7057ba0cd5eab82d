#include "shortcut/search.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

namespace evenly {
namespace {

// The first is tried again at the end if a shortcut is assumed.
constexpr double penalties[] = {30, 3, 0.3};
constexpr int64_t penalty_count = std::size(penalties);
constexpr double refit_penalty = 0.02, class_penalty = 0.1;
constexpr int64_t most_refits = 20;
constexpr int64_t rows_per_change = 1000; // the looks have settled when fewer change

// Cutting one Gaussian in two separates the halves by 2.7 standard deviations, and a skewed or flat
// shape by more. The larger the minority, the more it costs to be wrong, so the more is asked.
constexpr double least_separation = 3, separation_per_share = 7;
// More is asked, too, the less alike the trait is in the two classes: by 1 less the cosine.
constexpr double separation_per_unlikeness = 5.5, most_unlikeness = 0.35;
constexpr double unmeasured_unlikeness = 0.06; // among more classes
// A trait with more exceptions is an ordinary predictor, as marriage is of a high income.
constexpr double largest_minority = 0.22;
// The minority must lie at least this far beyond the boundary, against the others on their side.
constexpr double least_depth = 0.4;
// Even groups must surely gain this much accuracy, and mend this share of the errors.
constexpr double least_gain = 0.1, least_mended = 1.0 / 3;

// Weighted sums of a value: at [0] over the usual rows, and at [1] over the minority.
struct Sides {
    double weights[2] = {}, sums[2] = {};

    void add(bool minority, double weight, double value) {
        weights[minority ? 1 : 0] += weight;
        sums[minority ? 1 : 0] += weight * value;
    }
    double mean(bool minority) const { return sums[minority ? 1 : 0] / weights[minority ? 1 : 0]; }
    double lower() const { return std::fmin(mean(false), mean(true)); }
};

} // namespace

ShortcutSearch::ShortcutSearch(Arena &arena, int64_t rows, int64_t features, int64_t classes)
    : look_probe_(arena, features, classes), class_probe_(arena, features, classes),
      groups_(arena, classes, classes), check_(arena, classes), likeness_(arena, features),
      looks_(arena.take<int32_t>(rows)), found_(arena.take<Row>(rows)),
      weights_(arena.take<double>(rows)), scores_(arena.take<double>(classes)) {}

void ShortcutSearch::start(const FoldedRows &rows, Labels labels, bool assume) {
    rows_ = rows;
    labels_ = labels;
    assume_ = assume;
    summary_.finding = EVENLY_FINDING_NO_MINORITY;
    summary_.penalty = summary_.separation = NAN;
    summary_.accuracy_before = summary_.accuracy_after = NAN;
    try_penalty();
}

void ShortcutSearch::weigh(Labels looks) {
    std::fill(weights_.begin(), weights_.end(), 1.0);
    groups_.weigh(labels_, looks, weights_);
}

void ShortcutSearch::try_penalty() {
    std::copy(labels_.begin(), labels_.end(), looks_.begin());
    weigh({});
    refits_ = 0;
    look_probe_.start(rows_, looks_, weights_, penalties[penalty_ % penalty_count]);
    begin(Round::labels);
}

void ShortcutSearch::begin(Round round) {
    round_ = round;
    trained_ = false;
    next_row_ = changed_ = 0;
    likeness_.start();
    if (round >= Round::balanced) class_probe_.start(rows_, labels_, weights_, class_penalty);
}

bool ShortcutSearch::step() {
    if (!trained_) {
        trained_ = probe().step();
        return false;
    }
    const int64_t end = std::min(labels_.size, next_row_ + step_rows());
    for (; next_row_ < end; ++next_row_) score(next_row_);
    if (next_row_ < labels_.size) return false;

    if (round_ <= Round::looks) return after_looks();
    if (round_ == Round::even) return after_even_groups();
    weigh(looks_);
    check_.start();
    begin(Round::even);
    return false;
}

void ShortcutSearch::score(int64_t i) {
    const int32_t label = labels_[i];
    const int32_t guess = probe().score(rows_.features[i], rows_.folds[i], scores_);
    Row &row = found_[i];
    if (round_ <= Round::looks) {
        changed_ += guess != looks_[i] ? 1 : 0;
        looks_[i] = guess;
        if (has_two_classes()) likeness_.add(rows_.features[i], label, guess, weights_[i]);
        const double own = std::exchange(scores_[label], -HUGE_VAL);
        row.margin = own - *std::max_element(scores_.begin(), scores_.end());
    } else if (round_ == Round::balanced) {
        row.right_before = guess == label;
    } else {
        row.right_after = guess == label;
        row.lead = scores_[label] - scores_[looks_[i]];
        if (looks_[i] == label) check_.add_usual(label, scores_);
    }
}

double ShortcutSearch::minority_share() const {
    return sum_of<double>(labels_.size,
                          [this](int64_t i) { return looks_[i] != labels_[i] ? weights_[i] : 0; }) /
           static_cast<double>(labels_.size);
}

bool ShortcutSearch::after_looks() {
    // Looks that most rows of their class lack are no shortcut, however they settle.
    if (changed_ * rows_per_change > labels_.size && refits_ < most_refits &&
        minority_share() < 0.5) {
        if (refits_++ == 0)
            look_probe_.start(rows_, looks_, weights_, refit_penalty);
        else
            look_probe_.start_again();
        begin(Round::looks);
    } else if (minority_stands_apart() || penalty_ == penalty_count) {
        summary_.penalty = penalties[penalty_ % penalty_count];
        begin(Round::balanced);
    } else {
        return give_up_penalty();
    }
    return false;
}

bool ShortcutSearch::give_up_penalty() {
    if (++penalty_ == penalty_count && !assume_) return true;
    try_penalty();
    return false;
}

bool ShortcutSearch::minority_stands_apart() {
    Sides margins, squares;
    for (int64_t i = 0; i < labels_.size; ++i) {
        const double margin = found_[i].margin;
        if (!std::isfinite(margin)) continue; // its class lies in one fold
        margins.add(looks_[i] != labels_[i], weights_[i], margin);
        squares.add(looks_[i] != labels_[i], weights_[i], margin * margin);
    }
    const double usual = margins.mean(false), minority = margins.mean(true);
    const double variance =
        (squares.mean(false) - usual * usual + squares.mean(true) - minority * minority) / 2;
    // The floor is for a trait with no noise, such as a category.
    summary_.separation = (usual - minority) / std::sqrt(std::max(variance, 1e-4 * usual * usual));
    const double share = minority_share();
    const double unlikeness = has_two_classes()
                                  ? std::min(1 - likeness_.cosine(look_probe_), most_unlikeness)
                                  : unmeasured_unlikeness;
    return share < largest_minority && -minority > least_depth * usual &&
           summary_.separation > least_separation + separation_per_share * share +
                                     separation_per_unlikeness * unlikeness;
}

bool ShortcutSearch::after_even_groups() {
    const auto support = [this](int64_t i) {
        return check_.support(labels_[i], looks_[i], found_[i].lead);
    };
    for (int64_t i = 0; i < labels_.size; ++i)
        if (looks_[i] != labels_[i]) check_.add_minority(labels_[i], support(i));

    Sides before, after, sizes;
    for (int64_t i = 0; i < labels_.size; ++i) {
        const bool minority = looks_[i] != labels_[i];
        const double weight = weights_[i] * (minority ? check_.trust(labels_[i], support(i)) : 1);
        before.add(minority, weight, found_[i].right_before ? 1 : 0);
        after.add(minority, weight, found_[i].right_after ? 1 : 0);
        sizes.add(minority, weight, weight);
    }
    summary_.accuracy_before = before.lower();
    summary_.accuracy_after = after.lower();

    has_looks_ = true;
    if (penalty_ == penalty_count) return true;
    // Twice the most that the minority's accuracy can err by, from its effective number of rows.
    const double luck = std::sqrt(sizes.mean(true) / sizes.weights[1]);
    const double wanted = std::max(least_gain, least_mended * (1 - before.lower()));
    summary_.finding = !check_.finds_true_minority() ? EVENLY_FINDING_WRONG_LABELS
                       : after.lower() - before.lower() - luck > wanted ? EVENLY_FINDING_SHORTCUT
                                                                        : EVENLY_FINDING_NO_GAIN;
    has_looks_ = summary_.finding != EVENLY_FINDING_NO_GAIN;
    return has_looks_ || give_up_penalty();
}

ShortcutSearch::Verdict ShortcutSearch::judge(Span<const float> features, int64_t fold,
                                              int32_t label) const {
    const int32_t look = look_probe_.score(features, fold, scores_);
    if (look == label) return {look, HUGE_VAL};
    class_probe_.score(features, fold, scores_);
    return {look, check_.support(label, look, scores_[label] - scores_[look])};
}

} // namespace evenly
