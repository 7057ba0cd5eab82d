// The selection job. It is apart from select.cpp, so that a program which only draws by its own
// weights links nothing of fitting.
#include "fit_options.hpp"
#include "model/model.hpp"
#include "select/job.hpp"
#include "table.hpp"
#include "weights.hpp"

using namespace evenly;

namespace {

// `check` is check_shape or check_matrix.
Status read_data(const evenly_selection_data *given, decltype(check_shape) check,
                 SelectionRequest &request, Error *error) {
    if (given == nullptr) return fail(error, EVENLY_BAD_ARGUMENT, "data is NULL");
    evenly_selection_data data{};
    EVENLY_TRY(read_options(given, data, "data", error));
    EVENLY_TRY(check(data.rows, "rows", error));
    if (data.have != nullptr) EVENLY_TRY(check(data.have, "have", error));
    if (data.typical != nullptr) EVENLY_TRY(check(data.typical, "typical", error));
    if (data.model != nullptr) EVENLY_TRY(open_handle(data.model, request.model, "model", error));
    if (data.table != nullptr) EVENLY_TRY(open_finished_table(data.table, request.table, error));
    EVENLY_TRY(check_count(data.quota_count, 0, EVENLY_MAX_COLUMNS, "quota_count", error));
    if (data.quota_count > 0) EVENLY_REQUIRE(data.quotas);
    request.quotas = {data.quotas, data.quota_count};
    request.group_column = data.group_column;
    request.rows = *data.rows;
    request.labels = labels_of(data.labels, request.rows.rows);
    request.priority = optional(data.priority, request.rows.rows);
    request.have =
        data.have != nullptr ? *data.have : evenly_matrix_f32(nullptr, 0, request.rows.columns);
    request.have_labels = labels_of(data.have_labels, request.have.rows);
    request.typical = data.typical != nullptr ? *data.typical : *data.rows;
    return EVENLY_OK;
}

Status settle(int64_t keep, const evenly_selection_options *options,
              const evenly_fit_options *fit_options, const evenly_weight_options *weight_options,
              SelectionRequest &request, Error *error) {
    request.keep = keep;
    request.options = defaults<SelectionOptions>();
    request.fit_options = selection_fit_defaults();
    request.weight_options = selection_weight_defaults();
    EVENLY_TRY(read_options(options, request.options, "options", error));
    EVENLY_TRY(read_fit_options(fit_options, request.labels, request.fit_options, error));
    EVENLY_TRY(read_options(weight_options, request.weight_options, "the weight options", error));
    return request.settle(error);
}

Status open_finished(const evenly_selection *selection, const SelectionJob *&job, Error *error) {
    EVENLY_TRY(open_handle(selection, job, "selection", error));
    if (job->phase == SelectionJob::Phase::done) return EVENLY_OK;
    return fail(error, EVENLY_NOT_READY, "the selection is not finished; step it until it is done");
}

} // namespace

evenly_status evenly_select_fit_options_init(size_t struct_size, evenly_fit_options *options,
                                             evenly_error *error) {
    return write_struct(selection_fit_defaults(), struct_size, options, "options", error);
}

evenly_status evenly_selection_options_init(size_t struct_size, evenly_selection_options *options,
                                            evenly_error *error) {
    return write_struct(defaults<SelectionOptions>(), struct_size, options, "options", error);
}

evenly_status evenly_selection_weight_options_init(size_t struct_size,
                                                   evenly_weight_options *options,
                                                   evenly_error *error) {
    return write_struct(selection_weight_defaults(), struct_size, options, "options", error);
}

evenly_status evenly_selection_size(const evenly_selection_data *data, int64_t keep,
                                    const evenly_selection_options *options,
                                    const evenly_fit_options *fit_options,
                                    const evenly_weight_options *weight_options, size_t *size,
                                    evenly_error *error) {
    EVENLY_REQUIRE(size);
    SelectionRequest request;
    EVENLY_TRY(read_data(data, check_shape, request, error));
    EVENLY_TRY(settle(keep, options, fit_options, weight_options, request, error));
    return selection_size(request, *size, error);
}

evenly_status evenly_selection_init(const evenly_selection_data *data, int64_t keep,
                                    const evenly_selection_options *options,
                                    const evenly_fit_options *fit_options,
                                    const evenly_weight_options *weight_options, void *memory,
                                    size_t memory_size, evenly_selection **selection,
                                    evenly_error *error) {
    EVENLY_REQUIRE(selection);
    SelectionRequest request;
    EVENLY_TRY(read_data(data, check_matrix, request, error));
    EVENLY_TRY(settle(keep, options, fit_options, weight_options, request, error));
    SelectionJob *job = nullptr;
    EVENLY_TRY(start_selection(request, memory_of(memory, memory_size), job, error));
    *selection = reinterpret_cast<evenly_selection *>(job);
    return EVENLY_OK;
}

evenly_status evenly_selection_step(evenly_selection *selection, const evenly_parallel *parallel,
                                    evenly_progress *progress, evenly_error *error) {
    SelectionJob *job = nullptr;
    EVENLY_TRY(open_handle(selection, job, "selection", error));
    EVENLY_TRY(check_parallel(parallel, error));
    EVENLY_TRY(write_result(job->progress, progress, "progress", error));
    EVENLY_TRY(step_selection(*job, Parallel(parallel), error));
    return write_result(job->progress, progress, "progress", error);
}

evenly_status evenly_selection_rows(const evenly_selection *selection, int64_t *rows,
                                    evenly_error *error) {
    const SelectionJob *job = nullptr;
    EVENLY_TRY(open_finished(selection, job, error));
    if (job->rows.empty()) return EVENLY_OK;
    EVENLY_REQUIRE(rows);
    std::copy(job->rows.begin(), job->rows.end(), rows);
    return EVENLY_OK;
}

evenly_status evenly_selection_probabilities(const evenly_selection *selection,
                                             double *probabilities, evenly_error *error) {
    const SelectionJob *job = nullptr;
    EVENLY_TRY(open_finished(selection, job, error));
    EVENLY_REQUIRE(probabilities);
    if (job->probabilities.empty())
        return fail(error, EVENLY_UNSUPPORTED,
                    "the method cover gives rows no probabilities; use sample");
    std::copy(job->probabilities.begin(), job->probabilities.end(), probabilities);
    return EVENLY_OK;
}

evenly_status evenly_selection_explain(const evenly_selection *selection,
                                       const evenly_explanation *explanation, evenly_error *error) {
    const SelectionJob *job = nullptr;
    EVENLY_TRY(open_finished(selection, job, error));
    EVENLY_REQUIRE(explanation);
    evenly_explanation wanted{};
    EVENLY_TRY(read_options(explanation, wanted, "explanation", error));
    if (wanted.listed < 0 || wanted.listed > job->request.rows.columns)
        return fail(error, EVENLY_BAD_ARGUMENT, "cannot list %lld of %lld columns",
                    lld(wanted.listed), lld(job->request.rows.columns));
    explain(*job, wanted);
    return EVENLY_OK;
}

evenly_status evenly_selection_describe(const evenly_selection *selection,
                                        evenly_selection_summary *summary, evenly_error *error) {
    const SelectionJob *job = nullptr;
    EVENLY_TRY(open_finished(selection, job, error));
    return write_result(describe(*job), summary, "summary", error);
}

evenly_status evenly_selection_weights(const evenly_selection *selection,
                                       evenly_weight_summary *summary, evenly_error *error) {
    const SelectionJob *job = nullptr;
    EVENLY_TRY(open_finished(selection, job, error));
    WeightSummary given{};
    EVENLY_TRY(read_summary(summary, job->class_shares.size, given, error));
    if (given.class_shares != nullptr)
        std::copy(job->class_shares.begin(), job->class_shares.end(), given.class_shares);
    WeightSummary full = job->weights;
    full.warnings &= ~uint32_t{EVENLY_WARN_COLLAPSED};
    full.class_capacity = given.class_capacity;
    full.class_shares = given.class_shares;
    return write_result(full, summary, "summary", error);
}

evenly_status evenly_selection_gaps(const evenly_selection *selection, int64_t count, double *gaps,
                                    double *random_gaps, evenly_error *error) {
    const SelectionJob *job = nullptr;
    EVENLY_TRY(open_finished(selection, job, error));
    EVENLY_REQUIRE(gaps);
    EVENLY_REQUIRE(random_gaps);
    EVENLY_TRY(check_count(count, 2, EVENLY_MAX_ROWS, "the number of gaps", error));
    for (int64_t i = 0; i < count; ++i) {
        const double share = static_cast<double>(i) / static_cast<double>(count - 1);
        gaps[i] = job->coverage.gap_within(Coverage::kept, share);
        random_gaps[i] = job->coverage.gap_within(Coverage::at_random, share);
    }
    return EVENLY_OK;
}

evenly_status evenly_selection_fit(const evenly_selection *selection, const evenly_fit **fit,
                                   evenly_error *error) {
    const SelectionJob *job = nullptr;
    EVENLY_TRY(open_finished(selection, job, error));
    EVENLY_REQUIRE(fit);
    *fit = reinterpret_cast<const evenly_fit *>(job->density.fit());
    return EVENLY_OK;
}
