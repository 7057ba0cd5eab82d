#include "tune_problem.hpp"

#if EVENLY_HAVE_BLAS
#include "tune/tune.hpp"
#endif

using namespace evenly;

evenly_status evenly_tune_options_init(size_t struct_size, evenly_tune_options *options,
                                       evenly_error *error) {
    return write_struct(defaults<TuneOptions>(), struct_size, options, "options", error);
}

#if EVENLY_HAVE_BLAS

namespace {

Status open_finished(const evenly_tune *handle, const Tune *&tune, Error *error) {
    EVENLY_TRY(open_handle(handle, tune, "tune", error));
    if (tune->done()) return EVENLY_OK;
    return fail(error, EVENLY_NOT_READY,
                "the search is not finished; call evenly_tune_step until progress.done");
}

} // namespace

evenly_status evenly_tune_size(const evenly_tune_data *data, const evenly_fit_options *fit_options,
                               const evenly_tune_options *options, size_t *size,
                               evenly_error *error) {
    EVENLY_REQUIRE(size);
    TuneProblem problem;
    FitSizes sizes;
    EVENLY_TRY(read_tune_problem(data, fit_options, options, problem, error));
    EVENLY_TRY(Tune::largest_fit(problem, sizes, error));
    return measure([&](Arena &arena) { arena.put(Tune(arena, problem, sizes)); }, *size, error);
}

evenly_status evenly_tune_init(const evenly_tune_data *data, const evenly_fit_options *fit_options,
                               const evenly_tune_options *options, void *memory, size_t memory_size,
                               evenly_tune **tune, evenly_error *error) {
    EVENLY_REQUIRE(tune);
    TuneProblem problem;
    FitSizes sizes;
    EVENLY_TRY(read_tune_problem(data, fit_options, options, problem, error));
    EVENLY_TRY(check_matrix(&problem.training.rows, "rows", error));
    EVENLY_TRY(check_matrix(&problem.validation.rows, "validation_rows", error));
    EVENLY_TRY(Tune::largest_fit(problem, sizes, error));
    Tune *made = nullptr;
    EVENLY_TRY(place([&](Arena &arena) { made = arena.put(Tune(arena, problem, sizes)); }, memory,
                     memory_size, "memory", error));
    *tune = reinterpret_cast<evenly_tune *>(made);
    return EVENLY_OK;
}

evenly_status evenly_tune_step(evenly_tune *tune, const evenly_parallel *parallel,
                               evenly_progress *progress, evenly_error *error) {
    Tune *search = nullptr;
    EVENLY_TRY(open_handle(tune, search, "tune", error));
    EVENLY_TRY(check_parallel(parallel, error));
    Progress reached{};
    EVENLY_TRY(write_result(reached, progress, "progress", error)); // refuse it before any work
    EVENLY_TRY(search->step(Parallel(parallel), reached, error));
    return write_result(reached, progress, "progress", error);
}

evenly_status evenly_tune_describe(const evenly_tune *tune, evenly_tune_summary *summary,
                                   evenly_error *error) {
    const Tune *search = nullptr;
    EVENLY_TRY(open_finished(tune, search, error));
    return write_result(search->summary(), summary, "summary", error);
}

evenly_status evenly_tune_describe_candidate(const evenly_tune *tune, int32_t number,
                                             evenly_tune_candidate *candidate,
                                             evenly_error *error) {
    const Tune *search = nullptr;
    EVENLY_TRY(open_finished(tune, search, error));
    const int32_t count = search->summary().candidates;
    if (number < 0 || number >= count)
        return fail(error, EVENLY_BAD_ARGUMENT, "there is no candidate %lld; use 0 to %lld",
                    lld(number), lld(count - 1));
    return write_result(search->candidate(number), candidate, "candidate", error);
}

evenly_status evenly_tune_weights(const evenly_tune *tune, double *weights, evenly_error *error) {
    const Tune *search = nullptr;
    EVENLY_TRY(open_finished(tune, search, error));
    EVENLY_REQUIRE(weights);
    std::copy(search->weights().begin(), search->weights().end(), weights);
    return EVENLY_OK;
}

#else

namespace {

Status unsupported(Error *error) {
    return fail(error, EVENLY_UNSUPPORTED,
                "tune needs BLAS, and this evenly was built without; build it with -Dblas=enabled");
}

} // namespace

evenly_status evenly_tune_size(const evenly_tune_data *, const evenly_fit_options *,
                               const evenly_tune_options *, size_t *, evenly_error *error) {
    return unsupported(error);
}

evenly_status evenly_tune_init(const evenly_tune_data *, const evenly_fit_options *,
                               const evenly_tune_options *, void *, size_t, evenly_tune **,
                               evenly_error *error) {
    return unsupported(error);
}

evenly_status evenly_tune_step(evenly_tune *, const evenly_parallel *, evenly_progress *,
                               evenly_error *error) {
    return unsupported(error);
}

evenly_status evenly_tune_describe(const evenly_tune *, evenly_tune_summary *,
                                   evenly_error *error) {
    return unsupported(error);
}

evenly_status evenly_tune_describe_candidate(const evenly_tune *, int32_t, evenly_tune_candidate *,
                                             evenly_error *error) {
    return unsupported(error);
}

evenly_status evenly_tune_weights(const evenly_tune *, double *, evenly_error *error) {
    return unsupported(error);
}

#endif
