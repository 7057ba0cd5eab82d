// The audit.
#include "audit/job.hpp"
#include "boundary.hpp"
#include "model/model.hpp"
#include "options/option.hpp"

using namespace evenly;

namespace {

Status check_counts(const evenly_audit_data &data, Error *error) {
    const int64_t rows = data.rows->rows;
    if (data.loss_count != rows)
        return fail(error, EVENLY_BAD_DATA,
                    "there are %lld losses for %lld rows; give one loss for each row",
                    lld(data.loss_count), lld(rows));
    if (rows < EVENLY_AUDIT_LEAST_ROWS)
        return fail(error, EVENLY_BAD_DATA,
                    "too few rows to confirm anything: an audit finds slices on some rows and "
                    "checks them on others, so it needs at least %d, not %lld",
                    EVENLY_AUDIT_LEAST_ROWS, lld(rows));
    if (data.labels == nullptr) return EVENLY_OK;
    return check_count(data.classes, 1, EVENLY_MAX_CLASSES, "the number of classes", error);
}

// `check` is check_shape or check_matrix.
Status read_request(const evenly_audit_data *given, const evenly_audit_options *options,
                    decltype(check_shape) check, AuditRequest &request, Error *error) {
    if (given == nullptr) return fail(error, EVENLY_BAD_ARGUMENT, "data is NULL");
    evenly_audit_data data{};
    EVENLY_TRY(read_options(given, data, "data", error));
    EVENLY_TRY(check(data.rows, "rows", error));
    EVENLY_TRY(check_counts(data, error));
    EVENLY_TRY(Names::check(data.names, data.rows->columns, "column", error));
    if (data.labels != nullptr)
        EVENLY_TRY(Names::check(data.class_names, data.classes, "class", error));
    request = {{*data.rows, labels_of(data.labels, data.rows->rows), data.classes},
               {data.losses, data.loss_count},
               data.names,
               data.class_names,
               data.label_name,
               defaults<evenly_audit_options>()};
    EVENLY_TRY(read_options(options, request.options, "options", error));
    EVENLY_TRY(check_options(request.options, error));
    if (request.options.min_rows >= request.rows())
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "min_rows is %lld, but there are only %lld rows; ask for smaller slices",
                    lld(request.options.min_rows), lld(request.rows()));
    const Kernels *kernels = nullptr;
    EVENLY_TRY(choose_kernels(request.options.kernels, kernels, error));
    request.dots = kernels->dots;
    return EVENLY_OK;
}

Status open_finished(const evenly_audit *audit, const AuditJob *&job, Error *error) {
    EVENLY_TRY(open_handle(audit, job, "audit", error));
    if (job->phase == AuditJob::Phase::done) return EVENLY_OK;
    return fail(error, EVENLY_NOT_READY, "the audit is not finished; step it until it is done");
}

Status open_slice(const evenly_audit *audit, int32_t number, const AuditJob *&job, Error *error) {
    EVENLY_TRY(open_finished(audit, job, error));
    if (number >= 0 && number < job->summary.slices) return EVENLY_OK;
    return fail(error, EVENLY_BAD_ARGUMENT, "there is no slice %lld; the audit lists %lld",
                lld(number), lld(job->summary.slices));
}

} // namespace

evenly_status evenly_audit_options_init(size_t struct_size, evenly_audit_options *options,
                                        evenly_error *error) {
    return write_struct(defaults<evenly_audit_options>(), struct_size, options, "options", error);
}

evenly_status evenly_audit_size(const evenly_audit_data *data, const evenly_audit_options *options,
                                size_t *size, evenly_error *error) {
    EVENLY_REQUIRE(size);
    AuditRequest request;
    EVENLY_TRY(read_request(data, options, check_shape, request, error));
    return audit_size(request, *size, error);
}

evenly_status evenly_audit_init(const evenly_audit_data *data, const evenly_audit_options *options,
                                void *memory, size_t memory_size, evenly_audit **audit,
                                evenly_error *error) {
    EVENLY_REQUIRE(audit);
    AuditRequest request;
    EVENLY_TRY(read_request(data, options, check_matrix, request, error));
    if (request.losses.data == nullptr) return fail(error, EVENLY_BAD_ARGUMENT, "losses is NULL");
    AuditJob *job = nullptr;
    EVENLY_TRY(start_audit(request, memory_of(memory, memory_size), job, error));
    *audit = reinterpret_cast<evenly_audit *>(job);
    return EVENLY_OK;
}

evenly_status evenly_audit_step(evenly_audit *audit, const evenly_parallel *parallel,
                                evenly_progress *progress, evenly_error *error) {
    AuditJob *job = nullptr;
    EVENLY_TRY(open_handle(audit, job, "audit", error));
    EVENLY_TRY(check_parallel(parallel, error));
    EVENLY_TRY(write_result(job->progress, progress, "progress", error));
    EVENLY_TRY(step_audit(*job, Parallel(parallel), error));
    return write_result(job->progress, progress, "progress", error);
}

evenly_status evenly_audit_describe(const evenly_audit *audit, evenly_audit_summary *summary,
                                    evenly_error *error) {
    const AuditJob *job = nullptr;
    EVENLY_TRY(open_finished(audit, job, error));
    return write_result(job->summary, summary, "summary", error);
}

evenly_status evenly_audit_slice(const evenly_audit *audit, int32_t number, evenly_slice *slice,
                                 evenly_error *error) {
    const AuditJob *job = nullptr;
    EVENLY_TRY(open_slice(audit, number, job, error));
    return write_result(job->slices[number].told, slice, "slice", error);
}

evenly_status evenly_audit_condition(const evenly_audit *audit, int32_t slice, int32_t number,
                                     evenly_condition *condition, evenly_error *error) {
    const AuditJob *job = nullptr;
    EVENLY_TRY(open_slice(audit, slice, job, error));
    const Slice &found = job->slices[slice];
    if (number < 0 || number >= found.told.conditions)
        return fail(error, EVENLY_BAD_ARGUMENT, "there is no condition %lld; slice %lld has %lld",
                    lld(number), lld(slice), lld(found.told.conditions));
    return write_result(found.told_conditions[number], condition, "condition", error);
}

evenly_status evenly_audit_assign(const evenly_audit *audit, int32_t *slices, evenly_error *error) {
    const AuditJob *job = nullptr;
    EVENLY_TRY(open_finished(audit, job, error));
    EVENLY_REQUIRE(slices);
    for (int64_t row = 0; row < job->marks.size; ++row) slices[row] = job->holder(row);
    return EVENLY_OK;
}

evenly_status evenly_audit_rows(const evenly_audit *audit, int32_t slice, int64_t *rows,
                                evenly_error *error) {
    const AuditJob *job = nullptr;
    EVENLY_TRY(open_slice(audit, slice, job, error));
    EVENLY_REQUIRE(rows);
    for (int64_t row = 0; row < job->marks.size; ++row)
        if ((job->marks[row] & job->slices[slice].mark) != 0) *rows++ = row;
    return EVENLY_OK;
}
