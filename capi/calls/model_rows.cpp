// Passing rows and points through a model.
#include "model/model.hpp"
#include "weights.hpp"

using namespace evenly;

namespace {

Status open_call(const evenly_model *model, const evenly_matrix *matrix, const char *name,
                 const evenly_parallel *parallel, const Model *&self, Error *error) {
    EVENLY_TRY(open_handle(model, self, "model", error));
    EVENLY_TRY(check_matrix(matrix, name, error));
    return check_parallel(parallel, error);
}

} // namespace

evenly_status evenly_model_scratch_size(const evenly_model *model, int32_t threads, size_t *size,
                                        evenly_error *error) {
    const Model *self = nullptr;
    EVENLY_TRY(open_handle(model, self, "model", error));
    EVENLY_TRY(check_count(threads, 1, EVENLY_MAX_THREADS, "threads", error));
    EVENLY_REQUIRE(size);
    return to_size(scratch_size(*self, threads), *size, error);
}

evenly_status evenly_model_score(const evenly_model *model, const evenly_matrix *rows,
                                 const int32_t *labels, const evenly_parallel *parallel,
                                 void *scratch, size_t scratch_size, double *log_density,
                                 evenly_error *error) {
    const Model *self = nullptr;
    EVENLY_TRY(open_call(model, rows, "rows", parallel, self, error));
    if (rows->rows > 0) EVENLY_REQUIRE(log_density);
    RowResults results;
    results.log_density = {log_density, rows->rows};
    return evaluate(*self, *rows, labels_of(labels, rows->rows), Parallel(parallel),
                    memory_of(scratch, scratch_size), results, error);
}

evenly_status evenly_model_weigh(const evenly_model *model, const evenly_matrix *rows,
                                 const int32_t *labels, const evenly_parallel *parallel,
                                 void *scratch, size_t scratch_size, double *weights,
                                 evenly_weight_summary *summary, evenly_error *error) {
    const Model *self = nullptr;
    EVENLY_TRY(open_call(model, rows, "rows", parallel, self, error));
    if (rows->rows > 0) EVENLY_REQUIRE(weights);
    if (!self->calibrated())
        return fail(error, EVENLY_NOT_READY,
                    "the model was imported and has no weights yet; calibrate it on rows first");
    const Labels classes = labels_of(labels, rows->rows);
    RowResults results;
    results.weight_density = {weights, rows->rows};
    EVENLY_TRY(evaluate(*self, *rows, classes, Parallel(parallel), memory_of(scratch, scratch_size),
                        results, error));
    return weigh_with_summary(self->calibration, results.weight_density, classes,
                              results.weight_density, summary, error);
}

evenly_status evenly_model_transform(const evenly_model *model, const evenly_matrix *rows,
                                     const evenly_parallel *parallel, void *scratch,
                                     size_t scratch_size, double *coordinates,
                                     evenly_error *error) {
    const Model *self = nullptr;
    EVENLY_TRY(open_call(model, rows, "rows", parallel, self, error));
    RowResults results;
    results.coordinates = {coordinates, rows->rows * self->parts.dimensions()};
    if (!results.coordinates.empty()) EVENLY_REQUIRE(coordinates);
    return evaluate(*self, *rows, {}, Parallel(parallel), memory_of(scratch, scratch_size), results,
                    error);
}

evenly_status evenly_model_forward(const evenly_model *model, const evenly_matrix *coordinates,
                                   const int32_t *labels, void *scratch, size_t scratch_size,
                                   double *latent, double *log_density, double *gradient,
                                   evenly_error *error) {
    const Model *self = nullptr;
    EVENLY_TRY(open_call(model, coordinates, "coordinates", nullptr, self, error));
    const int64_t count = coordinates->rows;
    const int64_t values = count * coordinates->columns;
    return forward(*self, *coordinates, labels_of(labels, count), memory_of(scratch, scratch_size),
                   optional(latent, values), optional(log_density, count),
                   optional(gradient, values), error);
}

evenly_status evenly_model_inverse(const evenly_model *model, const evenly_matrix *latent,
                                   const int32_t *labels, void *scratch, size_t scratch_size,
                                   double *coordinates, evenly_error *error) {
    const Model *self = nullptr;
    EVENLY_TRY(open_call(model, latent, "latent", nullptr, self, error));
    if (latent->rows > 0) EVENLY_REQUIRE(coordinates);
    return inverse(*self, *latent, labels_of(labels, latent->rows),
                   memory_of(scratch, scratch_size), {coordinates, latent->rows * latent->columns},
                   error);
}

evenly_status evenly_model_sample(const evenly_model *model, const int32_t *labels, int64_t count,
                                  uint64_t seed, void *scratch, size_t scratch_size,
                                  double *coordinates, evenly_error *error) {
    const Model *self = nullptr;
    EVENLY_TRY(open_handle(model, self, "model", error));
    EVENLY_TRY(check_count(count, 0, EVENLY_MAX_ROWS, "count", error));
    const int64_t values = count * self->parts.dimensions();
    if (values > 0) EVENLY_REQUIRE(coordinates);
    return sample(*self, labels_of(labels, count), count, seed, memory_of(scratch, scratch_size),
                  {coordinates, values}, error);
}
