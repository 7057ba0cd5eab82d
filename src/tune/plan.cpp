#include "tune/plan.hpp"

#include <algorithm>
#include <iterator>

namespace evenly {
namespace {

// p(x) costs a pass over the rows for every class.
constexpr int32_t most_classes_for_marginal = 64;
constexpr int64_t most_unreduced_columns = 16;

// Those that need p(x) come last.
constexpr Trial all_trials[] = {
    {EVENLY_WEIGHTING_CLASS_DENSITY, EVENLY_LABELS_BALANCED, 0.7},
    {EVENLY_WEIGHTING_CLASS_DENSITY, EVENLY_LABELS_BALANCED, 0.45},
    {EVENLY_WEIGHTING_CLASS_DENSITY, EVENLY_LABELS_BALANCED, 0.2},
    {EVENLY_WEIGHTING_CLASS_DENSITY, EVENLY_LABELS_PAPER, 0},
    {EVENLY_WEIGHTING_CLASS_DENSITY, EVENLY_LABELS_RATIO, 0.7},
    {EVENLY_WEIGHTING_CLASS_DENSITY, EVENLY_LABELS_RATIO, 0.45},
    {EVENLY_WEIGHTING_CLASS_DENSITY, EVENLY_LABELS_RATIO, 0.2},
    {EVENLY_WEIGHTING_DENSITY, EVENLY_LABELS_BALANCED, 0.7},
    {EVENLY_WEIGHTING_DENSITY, EVENLY_LABELS_BALANCED, 0.3},
};

} // namespace

SearchPlan::SearchPlan(const TuneProblem &problem)
    : fit_options_(problem.fit_options), options_(problem.options),
      columns_(problem.training.rows.columns), trials_(all_trials, std::size(all_trials)) {
    const bool has_labels = !problem.has_targets();
    infers_groups_ = has_labels && options_.infer_groups != 0 && problem.groups.empty();
    seeks_shortcut_ = infers_groups_ || (has_labels && options_.shortcut != 0);
    fit_options_.classes = problem.classes;
    fit_options_.folds = 0;
    fit_options_.column_names = fit_options_.class_names = nullptr;
    if (problem.classes > most_classes_for_marginal)
        while (needs_marginal()) --trials_.size;

    const int32_t scaling = fit_options_.scaling;
    const bool one_scaling = options_.one_scaling != 0 || scaling != EVENLY_SCALE_ROBUST;
    const auto add_with_each_scaling = [&](int32_t reducer, int32_t dimensions) {
        add({reducer, dimensions, scaling});
        if (one_scaling) return;
        add({reducer, dimensions, EVENLY_SCALE_ZSCORE});
        add({reducer, dimensions, EVENLY_SCALE_MAX_NORM});
    };
    if (fit_options_.reducer != EVENLY_REDUCE_AUTO) {
        add_with_each_scaling(fit_options_.reducer, fit_options_.dimensions);
        return;
    }
    // Scalings change only how well the flow fits, so they are tried on the default reducer alone.
    const bool narrow = columns_ <= most_unreduced_columns;
    add_with_each_scaling(narrow ? EVENLY_REDUCE_NONE : EVENLY_REDUCE_PCA, narrow ? 0 : 4);
    for (const int32_t dimensions : {2, narrow ? 4 : 8})
        if (columns_ > dimensions) add({EVENLY_REDUCE_PCA, dimensions, scaling});
    if (columns_ > 8) add({EVENLY_REDUCE_UMAP, 8, scaling});
}

FitOptions SearchPlan::density_options(int64_t density) const {
    FitOptions options = fit_options_;
    options.reducer = densities_[density].reducer;
    options.dimensions = densities_[density].dimensions;
    options.scaling = densities_[density].scaling;
    return options;
}

FitOptions SearchPlan::feature_options() const {
    return Components::options(fit_options_, options_.probe_dimensions, columns_);
}

ShortcutProblem SearchPlan::shortcut_problem(const TuneRows &training) const {
    auto options = defaults<evenly_weighing_options>();
    options.probe_dimensions = options_.probe_dimensions;
    options.probe_rows = options_.probe_rows;
    return {training.rows, training.labels, fit_options_, options, &blas_reducer_fitter};
}

int64_t SearchPlan::trial_after(int64_t trial, double tau) const {
    const Trial &last = trials_[trial];
    int64_t next = trial + 1;
    while (tau == 1 && next < trials_.size && trials_[next].weighting == last.weighting &&
           trials_[next].label_rule == last.label_rule)
        ++next;
    return next;
}

WeightOptions SearchPlan::weight_options(const Trial &trial) const {
    WeightOptions options = defaults<WeightOptions>();
    options.label_rule = trial.label_rule;
    if (trial.ess_fraction > 0)
        options.ess_fraction = trial.ess_fraction;
    else
        options.tau = 1;
    options.cap_quantile = options_.cap_quantile;
    options.junk_fraction = options_.junk_fraction;
    return options;
}

} // namespace evenly
