#include "tune_problem.hpp"

#include <bitset>

#include "naming/kinds.hpp"
#include "weights.hpp"

namespace evenly {
namespace {

// Squared errors in such units, and their squares in turn, stay finite.
constexpr double largest_target = 1e50;

Status read_tune_options(const TuneOptions *given, TuneOptions &options, Error *error) {
    options = defaults<TuneOptions>();
    EVENLY_TRY(read_options(given, options, "the tune options", error));
    return check_options(options, error);
}

Status check_shapes(const evenly_tune_data &data, Error *error) {
    EVENLY_TRY(check_shape(data.rows, "rows", error));
    EVENLY_TRY(check_shape(data.validation_rows, "validation_rows", error));
    EVENLY_TRY(check_count(data.rows->rows, 1, EVENLY_MAX_ROWS, "the number of rows", error));
    EVENLY_TRY(check_count(data.validation_rows->rows, 1, EVENLY_MAX_ROWS,
                           "the number of validation rows", error));
    if (data.validation_rows->columns != data.rows->columns)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "the validation rows have %lld columns and the training rows %lld; give both "
                    "the same columns",
                    lld(data.validation_rows->columns), lld(data.rows->columns));
    const bool by_labels = data.labels != nullptr;
    if (by_labels != (data.validation_labels != nullptr) ||
        by_labels == (data.targets != nullptr) || by_labels == (data.validation_targets != nullptr))
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "give labels for both the training and the validation rows, or targets for "
                    "both, and not the other kind");
    return EVENLY_OK;
}

TuneRows rows_of(const evenly_matrix &rows, const int32_t *labels, const double *targets) {
    return {rows, labels_of(labels, rows.rows), optional(targets, rows.rows)};
}

// `count` arrives as the caller gave it, where 0 stands for the largest number plus one.
Status count_numbers(Labels numbers, const char *what, const char *count_name, int32_t &count,
                     Error *error) {
    EVENLY_TRY(check_count(count, 0, EVENLY_MAX_CLASSES, count_name, error));
    EVENLY_TRY(check_numbering(numbers, count > 0 ? count : EVENLY_MAX_CLASSES, what, error));
    if (count == 0 && !numbers.empty())
        count = *std::max_element(numbers.begin(), numbers.end()) + 1;
    return EVENLY_OK;
}

Status check_labels(TuneProblem &problem, Error *error) {
    problem.classes = problem.fit_options.classes;
    EVENLY_TRY(count_numbers(problem.training.labels, "label", "classes", problem.classes, error));
    const Labels validation = problem.validation.labels;
    EVENLY_TRY(check_numbering(validation, EVENLY_MAX_CLASSES, "validation label", error));
    std::bitset<EVENLY_MAX_CLASSES> trained;
    for (const int32_t label : problem.training.labels) trained[label] = true;
    if (trained.count() < 2)
        return fail(error, EVENLY_BAD_DATA,
                    "all training rows have the same label, so no weights can do better than "
                    "others; tune needs two classes or more");
    for (int64_t i = 0; i < validation.size; ++i)
        if (!trained[validation[i]])
            return fail_at(error, EVENLY_UNKNOWN_LABEL, i, -1,
                           "validation row %lld has label %lld, which no training row has; drop "
                           "the row, or train on that class too",
                           lld(i), lld(validation[i]));
    return EVENLY_OK;
}

Status check_targets(Span<const double> targets, const char *what, Error *error) {
    EVENLY_TRY(check_finite(targets, what, error));
    for (int64_t i = 0; i < targets.size; ++i)
        if (targets[i] < -largest_target || targets[i] > largest_target)
            return fail_at(error, EVENLY_BAD_DATA, i, -1,
                           "the %s of row %lld is beyond 1e50; drop that row or use a larger unit",
                           what, lld(i));
    return EVENLY_OK;
}

} // namespace

Status read_tune_problem(const evenly_tune_data *data, const FitOptions *fit_options,
                         const TuneOptions *options, TuneProblem &problem, Error *error) {
    EVENLY_REQUIRE(data);
    evenly_tune_data given{};
    EVENLY_TRY(read_options(data, given, "data", error));
    EVENLY_TRY(check_shapes(given, error));
    problem.fit_options = defaults<FitOptions>();
    EVENLY_TRY(read_options(fit_options, problem.fit_options, "the fit options", error));
    EVENLY_TRY(read_tune_options(options, problem.options, error));

    problem.training = rows_of(*given.rows, given.labels, given.targets);
    problem.validation =
        rows_of(*given.validation_rows, given.validation_labels, given.validation_targets);
    const Schema &schema = problem.training.rows.schema;
    EVENLY_TRY(check_kinds(problem.validation.rows.schema, schema, "the training rows", error));
    if (problem.validation.rows.schema.is_plain()) problem.validation.rows.schema = schema;
    problem.groups = labels_of(given.validation_groups, given.validation_rows->rows);
    problem.group_count = given.groups;
    EVENLY_TRY(
        count_numbers(problem.groups, "validation group", "groups", problem.group_count, error));
    if (!problem.has_targets()) return check_labels(problem, error);
    problem.classes = TuneProblem::target_ranges;
    EVENLY_TRY(check_targets(problem.training.targets, "target", error));
    return check_targets(problem.validation.targets, "validation target", error);
}

} // namespace evenly
