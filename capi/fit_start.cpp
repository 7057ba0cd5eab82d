// Starting a fit. Only this file calls for BLAS, so a program that only calibrates links without
// it.
#include "model/fit.hpp"
#include "weights.hpp"

using namespace evenly;

namespace {

#if EVENLY_HAVE_BLAS
const ReducerFitter &best_fitter = blas_reducer_fitter;
#else
const ReducerFitter &best_fitter = plain_reducer_fitter;
#endif

// Also settles the number of classes.
Status read_fit_options(const evenly_fit_options *given, Labels labels, FitOptions &options,
                        Error *error) {
    options = fit_preset(EVENLY_PRESET_DEFAULT);
    EVENLY_TRY(read_options(given, options, "options", error));
    if (options.class_names != nullptr && options.classes == 0 && !labels.empty())
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "class_names is set, so set classes to their number");
    if (labels.empty()) {
        options.classes = 0;
    } else if (options.classes == 0) {
        const int64_t largest = *std::max_element(labels.begin(), labels.end());
        EVENLY_TRY(check_count(std::max<int64_t>(largest, 0), 0, EVENLY_MAX_CLASSES - 1,
                               "the largest label", error));
        options.classes = static_cast<int32_t>(std::max<int64_t>(largest, 0) + 1);
    }
    return EVENLY_OK;
}

} // namespace

evenly_status evenly_fit_size(const evenly_matrix *rows, const int32_t *labels,
                              const evenly_fit_options *options, size_t *size,
                              evenly_error *error) {
    EVENLY_TRY(check_shape(rows, "rows", error));
    EVENLY_REQUIRE(size);
    FitOptions chosen;
    EVENLY_TRY(read_fit_options(options, labels_of(labels, rows->rows), chosen, error));
    FitSizes sizes;
    EVENLY_TRY(fit_sizes(rows->rows, rows->columns, chosen, best_fitter, sizes, error));
    return to_size(sizes.fit, *size, error);
}

evenly_status evenly_fit_init(const evenly_matrix *rows, const int32_t *labels,
                              const evenly_fit_options *options,
                              const evenly_weight_options *weight_options, void *memory,
                              size_t memory_size, evenly_fit **fit, evenly_error *error) {
    EVENLY_TRY(check_matrix(rows, "rows", error));
    EVENLY_REQUIRE(fit);
    const Labels classes = labels_of(labels, rows->rows);
    FitOptions chosen;
    WeightOptions weighing;
    EVENLY_TRY(read_fit_options(options, classes, chosen, error));
    EVENLY_TRY(read_weight_options(weight_options, weighing, error));
    Fit *started = nullptr;
    EVENLY_TRY(start_fit(*rows, classes, chosen, weighing, best_fitter,
                         memory_of(memory, memory_size), started, error));
    *fit = reinterpret_cast<evenly_fit *>(started);
    return EVENLY_OK;
}
