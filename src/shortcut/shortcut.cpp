#include "shortcut/shortcut.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace evenly {
namespace {

constexpr int64_t least_rows = 100, least_rows_per_class = 20; // on average
constexpr int64_t most_features = 2048;                        // time grows as their square

FitOptions component_options(const ShortcutProblem &problem) {
    return Components::options(problem.fit_options, problem.options.probe_dimensions,
                               problem.rows.columns);
}

const char *finding_text(int32_t finding) {
    switch (finding) {
    case EVENLY_FINDING_SHORTCUT:
        return "Found a shortcut: most rows of a class share a trait that the others lack";
    case EVENLY_FINDING_TOO_FEW_ROWS:
        return "Too few rows to confirm a shortcut: the search needs 100, and 20 a class on "
               "average, in at most 256 classes";
    case EVENLY_FINDING_NO_MINORITY:
        return "No sign of a shortcut: the rows that a simple model gets wrong are too many, or "
               "do not stand apart from the others";
    case EVENLY_FINDING_WRONG_LABELS:
        return "No sign of a shortcut: some rows look like another class, but too little speaks "
               "for their own labels, which may be wrong";
    default:
        return "No sign of a shortcut: some rows look like another class, but weighing them up "
               "does little for them";
    }
}

} // namespace

Shortcut::Shortcut(Arena &arena, const ShortcutProblem &problem, int64_t component_bytes)
    : problem_(problem) {
    const int64_t rows = problem.rows.rows, classes = problem.fit_options.classes;
    const int64_t picked = std::min(rows, problem.options.probe_rows);
    searches_ =
        classes <= most_classes && picked >= std::max(least_rows, least_rows_per_class * classes);
    weights_ = arena.take<double>(rows);
    groups_ = GroupWeights(arena, classes, searches_ ? classes : 1);
    summary_ = {sizeof summary_, EVENLY_FINDING_TOO_FEW_ROWS, 0, 0, NAN, NAN, NAN, NAN, {}};
    phase_ = searches_ ? Phase::sample : Phase::weigh;
    if (!searches_) return;

    component_memory_ = arena.take_aligned<uint8_t>(component_bytes);
    features_ =
        ProbeFeatures(arena, problem.rows, classes, component_options(problem).dimensions, picked);
    sample_labels_ = arena.take<int32_t>(picked);
    sample_folds_ = arena.take<uint8_t>(picked);
    search_ = ShortcutSearch(arena, picked, features_.sample().columns, classes);
    row_features_ = arena.take<float>(features_.sample().columns);
    looks_ = arena.take<int32_t>(rows);
    support_ = arena.take<double>(rows);
}

Status Shortcut::size(const ShortcutProblem &problem, int64_t &bytes, Error *error) {
    const FitOptions options = component_options(problem);
    EVENLY_TRY(Components::size(problem.rows, options, *problem.fitter, bytes, error));
    const int64_t features = options.dimensions + LevelCoder::dimensions(problem.rows);
    if (features > most_features)
        return fail(error, EVENLY_TOO_LARGE,
                    "the probe would have %lld features, and the limit is %lld; lower "
                    "probe_dimensions, or use fewer categories, which give up to 16 each",
                    lld(features), lld(most_features));
    Arena counter;
    counter.put(Shortcut(counter, problem, bytes));
    bytes = counter.needed();
    return EVENLY_OK;
}

Shortcut *Shortcut::start(const ShortcutProblem &problem, Memory memory) {
    int64_t bytes = 0;
    static_cast<void>(Components::size(problem.rows, component_options(problem), *problem.fitter,
                                       bytes, nullptr));
    Arena arena(memory.data, memory.size);
    return arena.put(Shortcut(arena, problem, bytes));
}

Status Shortcut::step(const Parallel &parallel, Progress &progress, Error *error) {
    switch (phase_) {
    case Phase::sample:
        draw_sample();
        phase_ = Phase::components;
        break;
    case Phase::components:
        EVENLY_TRY(components_->step(parallel, error));
        if (components_->done()) phase_ = Phase::project;
        break;
    case Phase::project:
        if (!features_.project(*components_)) break;
        search_.start({features_.sample(), sample_folds_, features_.penalties()}, sample_labels_,
                      problem_.options.assume_shortcut != 0);
        phase_ = Phase::search;
        break;
    case Phase::search:
        if (!search_.step()) break;
        summary_ = search_.summary();
        phase_ = search_.has_looks() ? Phase::judge : Phase::weigh;
        break;
    case Phase::judge:
        if (judge_rows()) phase_ = Phase::weigh;
        break;
    case Phase::weigh:
        weigh();
        phase_ = Phase::done;
        break;
    case Phase::done:
        break;
    }
    const bool reducing = phase_ == Phase::components;
    const int32_t stage = done() ? EVENLY_STAGE_DONE : EVENLY_STAGE_PROBE;
    const double rows_done =
        static_cast<double>(next_row_) / static_cast<double>(problem_.rows.rows);
    const double fraction = reducing ? 0.6 * components_->fraction() : 0.7 + 0.3 * rows_done;
    progress = {sizeof progress,
                done() ? 1 : 0,
                reducing ? int32_t{EVENLY_STAGE_REDUCE} : stage,
                0,
                done() ? 1 : fraction,
                NAN,
                NAN};
    return EVENLY_OK;
}

uint8_t Shortcut::fold(int64_t row) const {
    const Random random = Random(problem_.fit_options.seed).stream(training_stream);
    return static_cast<uint8_t>(random.below(row, FoldedRows::fold_count));
}

void Shortcut::draw_sample() {
    features_.draw(problem_.labels, problem_.fit_options.seed, weights_, support_);
    for (int64_t i = 0; i < sample_labels_.size; ++i) {
        sample_labels_[i] = problem_.labels[features_.picked()[i]];
        sample_folds_[i] = fold(features_.picked()[i]);
    }
    components_ =
        Components::start(problem_.rows, problem_.labels, features_.class_rows(),
                          component_options(problem_), *problem_.fitter, component_memory_);
}

// True after the last row.
bool Shortcut::judge_rows() {
    const Span<const int64_t> picked = features_.picked();
    for (const int64_t end = std::min(looks_.size, next_row_ + step_rows()); next_row_ < end;
         ++next_row_) {
        Span<const float> features = row_features_;
        if (next_picked_ < picked.size && picked[next_picked_] == next_row_)
            features = features_.sample()[next_picked_++];
        else
            features_.encode(problem_.rows, next_row_, *components_, row_features_);
        const auto verdict = search_.judge(features, fold(next_row_), problem_.labels[next_row_]);
        looks_[next_row_] = verdict.look;
        support_[next_row_] = verdict.support;
    }
    return next_row_ == looks_.size;
}

void Shortcut::weigh() {
    const bool judged = next_row_ > 0;
    evens_groups_ = judged && (summary_.finding == EVENLY_FINDING_SHORTCUT ||
                               problem_.options.assume_shortcut != 0);
    for (int64_t row = 0; row < weights_.size; ++row) {
        weights_[row] = trust(row);
        summary_.minority_rows += look(row) != problem_.labels[row] ? 1 : 0;
        summary_.suspects += judged && is_suspect(row) ? 1 : 0;
    }
    groups_.weigh(problem_.labels, evens_groups_ ? looks_ : Span<int32_t>(), weights_);
    const bool assumed = evens_groups_ && summary_.finding != EVENLY_FINDING_SHORTCUT;
    std::snprintf(summary_.message, sizeof summary_.message, "%s. %s",
                  finding_text(summary_.finding),
                  assumed         ? "The weights even out the inferred groups all the same."
                  : evens_groups_ ? "The weights even out these groups."
                                  : "The weights only balance the classes.");
}

int32_t Shortcut::group(int64_t row) const {
    const int32_t label = problem_.labels[row];
    return evens_groups_ ? label * problem_.fit_options.classes + looks_[row] : label;
}

double Shortcut::trust(int64_t row) const {
    const int32_t label = problem_.labels[row];
    return look(row) != label ? search_.labels().trust(label, support_[row]) : 1;
}

bool Shortcut::is_suspect(int64_t row) const {
    if (looks_[row] == problem_.labels[row]) return false;
    return summary_.finding == EVENLY_FINDING_WRONG_LABELS ||
           (evens_groups_ && search_.labels().suspects(problem_.labels[row], support_[row]));
}

void Shortcut::list_suspects(Span<int64_t> rows, Span<int32_t> looks) const {
    for (int64_t row = 0, found = 0; found < rows.size; ++row)
        if (is_suspect(row)) rows[found++] = row;
    std::sort(rows.begin(), rows.end(), [this](int64_t a, int64_t b) {
        return std::pair(support_[a], a) < std::pair(support_[b], b);
    });
    for (int64_t i = 0; i < looks.size; ++i) looks[i] = looks_[rows[i]];
}

int32_t Shortcut::look_of(const MatrixView &rows, int64_t row, int32_t label) {
    features_.encode(rows, row, *components_, row_features_);
    return search_.judge(row_features_, fold(row), label).look;
}

} // namespace evenly
