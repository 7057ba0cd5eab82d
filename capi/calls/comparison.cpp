// The job that estimates gamma from a second set of rows.
#include "boundary.hpp"
#include "risk/gamma/job.hpp"

using namespace evenly;

namespace {

// `check` is check_shape or check_matrix.
Status read_sets(const evenly_matrix *rows, const evenly_matrix *compared,
                 decltype(check_shape) check, ComparedSets &sets, int64_t &max_rows, Error *error) {
    EVENLY_TRY(check(rows, "rows", error));
    EVENLY_TRY(check(compared, "compared", error));
    sets.data = *rows;
    sets.compared = *compared;
    return settle_comparison(sets, max_rows, error);
}

} // namespace

evenly_status evenly_comparison_size(const evenly_matrix *rows, const evenly_matrix *compared,
                                     int64_t max_rows, size_t *size, evenly_error *error) {
    EVENLY_REQUIRE(size);
    ComparedSets sets;
    EVENLY_TRY(read_sets(rows, compared, check_shape, sets, max_rows, error));
    return measure([&](Arena &arena) { layout_comparison(arena, sets, max_rows, 0); }, *size,
                   error);
}

evenly_status evenly_comparison_init(const evenly_matrix *rows, const double *weights,
                                     const evenly_matrix *compared, int64_t max_rows, uint64_t seed,
                                     void *memory, size_t memory_size,
                                     evenly_comparison **comparison, evenly_error *error) {
    EVENLY_REQUIRE(comparison);
    ComparedSets sets;
    EVENLY_TRY(read_sets(rows, compared, check_matrix, sets, max_rows, error));
    sets.weights = optional(weights, rows->rows);
    ComparisonJob *job = nullptr;
    EVENLY_TRY(place([&](Arena &arena) { job = layout_comparison(arena, sets, max_rows, seed); },
                     memory, memory_size, "the comparison's memory", error));
    *comparison = reinterpret_cast<evenly_comparison *>(job);
    return EVENLY_OK;
}

evenly_status evenly_comparison_step(evenly_comparison *comparison, const evenly_parallel *parallel,
                                     evenly_progress *progress, evenly_error *error) {
    ComparisonJob *job = nullptr;
    EVENLY_TRY(open_handle(comparison, job, "comparison", error));
    EVENLY_TRY(check_parallel(parallel, error));
    EVENLY_TRY(write_result(job->progress, progress, "progress", error));
    EVENLY_TRY(step_comparison(*job, Parallel(parallel), error));
    return write_result(job->progress, progress, "progress", error);
}

evenly_status evenly_comparison_describe(const evenly_comparison *comparison,
                                         evenly_gamma_estimate *estimate, evenly_error *error) {
    const ComparisonJob *job = nullptr;
    EVENLY_TRY(open_handle(comparison, job, "comparison", error));
    if (job->phase != ComparisonJob::Phase::done)
        return fail(error, EVENLY_NOT_READY,
                    "the comparison is not finished; step it until it is done");
    return write_result(job->estimate, estimate, "estimate", error);
}
