// Estimators that need a fitted model.
#include "model/model.hpp"
#include "risk/estimators.hpp"
#include "risk_checks.hpp"

using namespace evenly;

namespace {

Status open_calibrated(const evenly_model *handle, const Model *&model, Error *error) {
    EVENLY_TRY(open_handle(handle, model, "model", error));
    if (calibration_of(*model) == nullptr)
        return fail(error, EVENLY_NOT_READY, "the model has no weights yet; calibrate it first");
    if (describe(*model).dimensions > 0) return EVENLY_OK;
    return fail(error, EVENLY_UNSUPPORTED,
                "the model was fitted on rows that were all equal, so it has no density");
}

// One buffer serves either estimator.
struct Estimators {
    LipschitzEstimator lipschitz;
    BoxEstimator box;

    void layout(Arena &arena, const Model &model) {
        const Memory scratch = arena.take<uint8_t>(scratch_size(model, 1));
        lipschitz = LipschitzEstimator::layout(arena, model, scratch);
        box = BoxEstimator::layout(arena, model, scratch);
    }
};

} // namespace

evenly_status evenly_estimator_size(const evenly_model *model, size_t *size, evenly_error *error) {
    const Model *opened = nullptr;
    EVENLY_TRY(open_calibrated(model, opened, error));
    EVENLY_REQUIRE(size);
    return measure([&](Arena &arena) { Estimators().layout(arena, *opened); }, *size, error);
}

evenly_status evenly_weight_lipschitz(const evenly_model *model, const evenly_matrix *coordinates,
                                      const int32_t *labels, void *scratch, size_t scratch_size,
                                      evenly_estimate *estimate, evenly_error *error) {
    const Model *opened = nullptr;
    EVENLY_TRY(open_calibrated(model, opened, error));
    EVENLY_TRY(check_points(coordinates, "coordinates", error));
    const evenly_model_info info = describe(*opened);
    if (coordinates->columns != info.dimensions)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "coordinates has %lld columns but the model has %lld dimensions; transform the "
                    "rows first",
                    lld(coordinates->columns), lld(info.dimensions));
    if ((labels != nullptr) != (info.classes > 0))
        return fail(error, EVENLY_BAD_ARGUMENT, "the model was fitted %s",
                    info.classes > 0 ? "with labels; give one for each row"
                                     : "without labels; give none");
    Estimators estimators;
    EVENLY_TRY(place([&](Arena &arena) { estimators.layout(arena, *opened); }, scratch,
                     scratch_size, "scratch", error));
    evenly_estimate result{};
    EVENLY_TRY(estimators.lipschitz.estimate(*coordinates, labels_of(labels, coordinates->rows),
                                             result, error));
    return write_result(result, estimate, "estimate", error);
}

evenly_status evenly_box_distances(const evenly_model *model, const double *lower,
                                   const double *upper, int64_t samples, int64_t validation_rows,
                                   uint64_t seed, void *scratch, size_t scratch_size,
                                   evenly_box_report *report, evenly_error *error) {
    const Model *opened = nullptr;
    EVENLY_TRY(open_calibrated(model, opened, error));
    Box box;
    EVENLY_TRY(read_box(lower, upper, describe(*opened).dimensions, box, error));
    EVENLY_TRY(check_count(samples, 1, EVENLY_MAX_ROWS, "samples", error));
    EVENLY_TRY(check_count(validation_rows, 0, EVENLY_MAX_ROWS, "validation_rows", error));
    Estimators estimators;
    EVENLY_TRY(place([&](Arena &arena) { estimators.layout(arena, *opened); }, scratch,
                     scratch_size, "scratch", error));
    evenly_box_report result{};
    EVENLY_TRY(estimators.box.estimate(box, samples, validation_rows, seed, result, error));
    return write_result(result, report, "report", error);
}
