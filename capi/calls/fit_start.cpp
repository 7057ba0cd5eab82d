// Starting a fit. Only this file calls for BLAS, so a program that only calibrates links without
// it.
#include "fit_options.hpp"
#include "model/fit.hpp"
#include "weights.hpp"

using namespace evenly;

namespace {

#if EVENLY_HAVE_BLAS
const ReducerFitter &best_fitter = blas_reducer_fitter;
#else
const ReducerFitter &best_fitter = plain_reducer_fitter;
#endif

} // namespace

const evenly_reducers *evenly_all_reducers(void) {
    return reinterpret_cast<const evenly_reducers *>(&best_fitter);
}

evenly_status evenly_fit_size(const evenly_matrix *rows, const int32_t *labels,
                              const evenly_fit_options *options, size_t *size,
                              evenly_error *error) {
    EVENLY_TRY(check_shape(rows, "rows", error));
    EVENLY_REQUIRE(size);
    FitOptions chosen = defaults<FitOptions>();
    EVENLY_TRY(read_fit_options(options, labels_of(labels, rows->rows), chosen, error));
    FitSizes sizes;
    EVENLY_TRY(fit_sizes(*rows, chosen, best_fitter, sizes, error));
    return to_size(sizes.fit, *size, error);
}

evenly_status evenly_fit_init(const evenly_matrix *rows, const int32_t *labels,
                              const evenly_fit_options *options,
                              const evenly_weight_options *weight_options, void *memory,
                              size_t memory_size, evenly_fit **fit, evenly_error *error) {
    EVENLY_TRY(check_matrix(rows, "rows", error));
    EVENLY_REQUIRE(fit);
    const Labels classes = labels_of(labels, rows->rows);
    FitOptions chosen = defaults<FitOptions>();
    WeightOptions weighing;
    EVENLY_TRY(read_fit_options(options, classes, chosen, error));
    EVENLY_TRY(read_weight_options(weight_options, weighing, error));
    Fit *started = nullptr;
    EVENLY_TRY(start_fit(*rows, classes, chosen, weighing, best_fitter,
                         memory_of(memory, memory_size), started, error));
    *fit = reinterpret_cast<evenly_fit *>(started);
    return EVENLY_OK;
}
