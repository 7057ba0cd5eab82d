#include "tune/tune.hpp"

#include <algorithm>
#include <cmath>

namespace evenly {
namespace {

constexpr int64_t least_group_rows = 5; // the worst of smaller groups would be a matter of luck

} // namespace

Status Tune::largest_fit(const TuneProblem &problem, FitSizes &sizes, Error *error) {
    const SearchPlan plan(problem);
    const MatrixView &rows = problem.training.rows;
    sizes = {};
    EVENLY_TRY(
        Components::size(rows, plan.feature_options(), blas_reducer_fitter, sizes.fit, error));
    if (int64_t bytes = 0; plan.seeks_shortcut()) {
        EVENLY_TRY(Shortcut::size(plan.shortcut_problem(problem.training), bytes, error));
        sizes.fit = std::max(sizes.fit, bytes);
    }
    for (int64_t i = 0; i < plan.densities(); ++i) {
        const FitOptions options = plan.density_options(i);
        FitSizes one;
        EVENLY_TRY(fit_sizes(rows, options, blas_reducer_fitter, one, error));
        sizes.fit = std::max(sizes.fit, one.fit);
        sizes.scratch = std::max(sizes.scratch, one.scratch);
    }
    return EVENLY_OK;
}

Tune::Tune(Arena &arena, const TuneProblem &problem, const FitSizes &sizes)
    : problem_(problem), plan_(problem) {
    const int64_t rows = problem.training.rows.rows;
    const bool has_groups = !problem.groups.empty();
    summary_.criterion = has_groups ? EVENLY_CRITERION_WORST_GROUP : EVENLY_CRITERION_BALANCED;

    fit_memory_ = arena.take_aligned<uint8_t>(sizes.fit);
    scratch_ = arena.take_aligned<uint8_t>(times(sizes.scratch, problem.fit_options.threads));
    marginal_ = arena.take<double>(plan_.needs_marginal() ? rows : 0);
    calibrator_ = Calibrator::layout(arena, rows, problem.classes);
    saved_calibration_ = arena.take<uint8_t>(Calibration::byte_count(problem.classes), 8);
    weights_ = arena.take<double>(rows);
    best_weights_ = arena.take<double>(rows);
    data_ = ProbeData(arena, problem, plan_.feature_options().dimensions);
    probe_ = Probe(arena, data_.features(), problem.has_targets() ? 1 : problem.classes);
    losses_ = arena.take<double>(problem.validation.rows.rows);
    const bool infers = plan_.infers_groups();
    inferred_groups_ = arena.take<int32_t>(infers ? losses_.size : 0);
    minority_rows_ = arena.take<int64_t>(infers ? problem.classes : 0);
    judge_ = Judge(arena, plan_.most_candidates(),
                   has_groups ? problem.group_count : (infers ? 2 : 1) * problem.classes,
                   summary_.criterion, problem.fit_options.seed);
    candidates_ = arena.take<Candidate>(plan_.most_candidates());
}

Status Tune::step(const Parallel &parallel, Progress &progress, Error *error) {
    if (failure_.status == EVENLY_OK)
        failure_.status = advance(parallel.at_most(problem_.fit_options.threads), &failure_);
    if (failure_.status != EVENLY_OK) {
        if (error != nullptr) *error = failure_;
        return failure_.status;
    }
    progress = fit_progress_;
    if (phase_ != Phase::fit && phase_ != Phase::components)
        progress.stage = done() ? EVENLY_STAGE_DONE : EVENLY_STAGE_PROBE;
    progress.done = done() ? 1 : 0;
    progress.fraction = fraction();
    return EVENLY_OK;
}

// Each density is a round, half of it fitting and half trials. The features and baselines are one.
double Tune::fraction() const {
    if (done()) return 1;
    const double trials = static_cast<double>(trial_) / static_cast<double>(plan_.trials().size);
    const double rounds = static_cast<double>(density_ + 1) + (fit_progress_.fraction + trials) / 2;
    return rounds / static_cast<double>(plan_.densities() + 1);
}

Status Tune::advance(const Parallel &parallel, Error *error) {
    switch (phase_) {
    case Phase::sample:
        data_.sample(problem_, weights_, best_weights_);
        components_ =
            Components::start(problem_.training.rows, data_.training_classes(), data_.class_rows(),
                              plan_.feature_options(), blas_reducer_fitter, fit_memory_);
        fit_progress_ = {sizeof fit_progress_, 0, EVENLY_STAGE_REDUCE, 0, 0, NAN, NAN};
        phase_ = Phase::components;
        break;
    case Phase::components:
        EVENLY_TRY(components_->step(parallel, error));
        fit_progress_.fraction = components_->fraction();
        if (components_->done()) phase_ = Phase::project;
        break;
    case Phase::fit:
        return continue_fit(parallel, error);
    case Phase::project:
        return project(error);
    case Phase::shortcut:
        return seek_shortcut(parallel, error);
    case Phase::infer:
        infer_groups();
        break;
    case Phase::marginal:
        return score_marginal(parallel, error);
    case Phase::calibrate:
        if (calibrator_.step()) take_calibrated_weights();
        break;
    case Phase::train:
        if (probe_.step()) phase_ = Phase::validate;
        break;
    case Phase::validate:
        return validate() ? next_candidate(error) : Status{EVENLY_OK};
    case Phase::done:
        break;
    }
    return EVENLY_OK;
}

Status Tune::begin_fit(const FitOptions &options, Error *error) {
    phase_ = Phase::fit;
    fit_progress_ = {sizeof fit_progress_, 0, EVENLY_STAGE_CHECK, 0, 0, NAN, NAN};
    return start_fit(problem_.training.rows, data_.training_classes(), options,
                     defaults<WeightOptions>(), blas_reducer_fitter, fit_memory_, fit_, error);
}

Status Tune::continue_fit(const Parallel &parallel, Error *error) {
    EVENLY_TRY(step_fit(*fit_, parallel, fit_progress_, error));
    if (fit_progress_.done != 0) phase_ = Phase::marginal;
    return EVENLY_OK;
}

Status Tune::project(Error *error) {
    bool projected = false;
    EVENLY_TRY(data_.project(problem_, *components_, projected, error));
    if (projected && plan_.seeks_shortcut()) {
        shortcut_ = Shortcut::start(plan_.shortcut_problem(problem_.training), fit_memory_);
        phase_ = Phase::shortcut;
    } else if (projected) {
        begin_baseline(EVENLY_WEIGHTING_NONE);
    }
    return EVENLY_OK;
}

Status Tune::seek_shortcut(const Parallel &parallel, Error *error) {
    Progress progress{};
    EVENLY_TRY(shortcut_->step(parallel, progress, error));
    if (!shortcut_->done()) return EVENLY_OK;
    summary_.shortcut_found = shortcut_->evens_groups() ? 1 : 0;
    if (shortcut_->evens_groups() && plan_.infers_groups()) {
        std::fill(minority_rows_.begin(), minority_rows_.end(), 0);
        phase_ = Phase::infer;
    } else {
        begin_baseline(EVENLY_WEIGHTING_NONE);
    }
    return EVENLY_OK;
}

// A class's usual rows are group 2 * label, and its minority the next.
void Tune::infer_groups() {
    const Labels labels = problem_.validation.labels;
    const int64_t end = std::min(labels.size, next_row_ + shortcut_->step_rows());
    for (; next_row_ < end; ++next_row_) {
        const int32_t label = labels[next_row_];
        const bool usual = shortcut_->look_of(problem_.validation.rows, next_row_, label) == label;
        inferred_groups_[next_row_] = 2 * label + (usual ? 0 : 1);
        minority_rows_[label] += usual ? 0 : 1;
    }
    if (next_row_ < labels.size) return;

    for (int32_t &group : inferred_groups_) {
        if (minority_rows_[group / 2] < least_group_rows) group -= group % 2;
        summary_.groups_inferred |= group % 2;
    }
    if (summary_.groups_inferred != 0) {
        problem_.groups = inferred_groups_;
        summary_.criterion = EVENLY_CRITERION_WORST_GROUP;
        judge_.set_criterion(summary_.criterion);
    }
    begin_baseline(EVENLY_WEIGHTING_NONE);
}

Status Tune::score_marginal(const Parallel &parallel, Error *error) {
    const int64_t step_rows = divide_up(problem_.fit_options.step_rows, problem_.classes);
    const int64_t count = std::min(step_rows, marginal_.size - next_row_);
    RowResults results;
    results.marginal = marginal_.slice(next_row_, count);
    EVENLY_TRY(evaluate(fitted_model(*fit_), problem_.training.rows.slice(next_row_, count), {},
                        parallel, scratch_, results, error));
    next_row_ += count;
    if (next_row_ == marginal_.size) begin_trial();
    return EVENLY_OK;
}

// Calibrates on the log-densities in `weights_`.
void Tune::begin_calibration(int32_t weighting, const WeightOptions &options) {
    const bool by_class =
        weighting == EVENLY_WEIGHTING_CLASSES || weighting == EVENLY_WEIGHTING_CLASS_DENSITY;
    calibrated_labels_ = by_class ? data_.training_classes() : Labels();
    const int64_t classes = by_class ? problem_.classes : 0;
    calibrator_.start(weights_, calibrated_labels_, classes, options,
                      saved_calibration_.first(Calibration::byte_count(classes)));
    phase_ = Phase::calibrate;
}

// The baselines are the weights of a flat density.
void Tune::calibrate_baseline(int32_t weighting) {
    std::fill(weights_.begin(), weights_.end(), 0.0);
    WeightOptions options = defaults<WeightOptions>();
    options.tau = 0;
    begin_calibration(weighting, options);
}

void Tune::begin_baseline(int32_t weighting) {
    current() = {};
    current().weighting = weighting;
    calibrate_baseline(weighting);
}

void Tune::begin_trial() {
    const Trial &trial = plan_.trials()[trial_];
    const evenly_model_info info = describe(fitted_model(*fit_));
    current() = {};
    current().weighting = trial.weighting;
    current().reducer = info.reducer;
    current().dimensions = info.dimensions;
    current().scaling = info.scaling;
    current().label_rule = trial.label_rule;

    const Span<const double> source =
        trial.weighting == EVENLY_WEIGHTING_DENSITY ? marginal_ : fitted_log_density(*fit_);
    std::copy(source.begin(), source.end(), weights_.begin());
    if (trial.label_rule == EVENLY_LABELS_RATIO) add_scaled(-1.0, marginal_, weights_);
    begin_calibration(trial.weighting, plan_.weight_options(trial));
}

void Tune::take_calibrated_weights() {
    WeightSummary described{};
    calibrator_.result().weigh(weights_, calibrated_labels_, weights_, described);
    begin_training(described);
}

void Tune::begin_training(const WeightSummary &described) {
    warnings_ = described.warnings;
    current().tau = described.tau;
    current().ess_fraction = described.ess_fraction;
    probe_.start(data_.training(), data_.weigh_sample(weights_), data_.penalties());
    next_row_ = 0;
    phase_ = Phase::train;
}

// True once the current candidate is in the table.
bool Tune::validate() {
    const int64_t count = std::min(probe_.step_rows(), losses_.size - next_row_);
    probe_.losses(data_.validation(), next_row_, count, losses_);
    next_row_ += count;
    if (next_row_ < losses_.size) return false;

    for (double &loss : losses_) loss *= data_.loss_unit();
    const Labels groups = problem_.groups.empty() ? data_.validation_classes() : problem_.groups;
    judge_.assess(summary_.candidates, losses_, groups, current());
    if (summary_.candidates >= SearchPlan::baselines &&
        (best_ == 0 || current().risk < candidates_[best_].risk)) {
        best_ = summary_.candidates;
        best_warnings_ = warnings_;
        if (density_ >= 0)
            best_warnings_ |= describe(*fit_).warnings & ~uint32_t{EVENLY_WARN_COLLAPSED};
        std::swap(weights_, best_weights_);
    }
    ++summary_.candidates;
    return true;
}

Status Tune::next_candidate(Error *error) {
    if (summary_.candidates < SearchPlan::baselines) {
        begin_baseline(EVENLY_WEIGHTING_CLASSES);
        return EVENLY_OK;
    }
    if (summary_.candidates == SearchPlan::baselines && summary_.shortcut_found != 0) {
        current() = {};
        current().weighting = EVENLY_WEIGHTING_SHORTCUT;
        std::copy(shortcut_->weights().begin(), shortcut_->weights().end(), weights_.begin());
        WeightSummary described{};
        shortcut_->groups().describe(weights_, described);
        begin_training(described);
        return EVENLY_OK;
    }
    if (density_ >= 0) {
        trial_ = plan_.trial_after(trial_, candidates_[summary_.candidates - 1].tau);
        if (trial_ < plan_.trials().size) {
            begin_trial();
            return EVENLY_OK;
        }
    }
    if (density_ + 1 == plan_.densities()) {
        choose_winner();
        return EVENLY_OK;
    }
    trial_ = next_row_ = 0;
    return begin_fit(plan_.density_options(++density_), error);
}

void Tune::choose_winner() {
    const int32_t baseline = candidates_[1].gain > 0 ? 1 : 0;
    if (judge_.beats(best_, baseline, summary_.candidates)) {
        summary_.winner = static_cast<int32_t>(best_);
        summary_.helps = 1;
        summary_.warnings = best_warnings_;
    } else {
        summary_.winner = baseline;
        summary_.helps = candidates_[baseline].gain > 2 * candidates_[baseline].gain_error ? 1 : 0;
        calibrate_baseline(candidates_[baseline].weighting);
        while (!calibrator_.step()) continue;
        WeightSummary described{};
        calibrator_.result().weigh(weights_, calibrated_labels_, best_weights_, described);
        summary_.warnings = described.warnings;
    }
    phase_ = Phase::done;
}

} // namespace evenly
