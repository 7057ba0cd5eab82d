#include "weights.hpp"

#include <cmath>

#include "weights/selection.hpp"

namespace evenly {

Status read_weight_options(const evenly_weight_options *given, WeightOptions &out, Error *error) {
    out = defaults<WeightOptions>();
    EVENLY_TRY(read_options(given, out, "the weight options", error));
    return check_options(out, error);
}

Status read_summary(const evenly_weight_summary *summary, int64_t classes, WeightSummary &full,
                    Error *error) {
    EVENLY_TRY(read_options(summary, full, "summary", error));
    if (full.class_shares != nullptr && full.class_capacity < classes)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "class_shares has room for %lld classes but there are %lld; make it longer, or "
                    "set it to NULL",
                    lld(full.class_capacity), lld(classes));
    return EVENLY_OK;
}

Status weigh_with_summary(const Calibration &calibration, Span<const double> log_density,
                          Labels labels, Span<double> weights, evenly_weight_summary *summary,
                          Error *error) {
    WeightSummary full{};
    EVENLY_TRY(read_summary(summary, calibration.classes, full, error));
    calibration.weigh(log_density, labels, weights, full);
    if (summary == nullptr) return EVENLY_OK;
    return write_result(full, summary, "summary", error);
}

Status check_finite(Span<const double> values, const char *what, Error *error) {
    for (int64_t i = 0; i < values.size; ++i)
        if (!std::isfinite(values[i]))
            return fail_at(error, EVENLY_BAD_DATA, i, -1,
                           "the %s of row %lld is %s; drop that row or give it a finite value",
                           what, lld(i), std::isnan(values[i]) ? "NaN" : "infinite");
    return EVENLY_OK;
}

Status check_numbering(Labels numbers, int64_t count, const char *what, Error *error) {
    for (int64_t i = 0; i < numbers.size; ++i)
        if (numbers[i] < 0 || numbers[i] >= count)
            return fail_at(error, EVENLY_BAD_DATA, i, -1,
                           "the %s of row %lld is %lld; it must be from 0 to %lld", what, lld(i),
                           lld(numbers[i]), lld(count - 1));
    return EVENLY_OK;
}

Status DirectCalibrator::check_sizes(int64_t count, int32_t classes, Error *error) {
    EVENLY_TRY(check_count(count, 1, EVENLY_MAX_ROWS, "the number of rows", error));
    return check_count(classes, 0, EVENLY_MAX_CLASSES, "the number of classes", error);
}

DirectCalibrator DirectCalibrator::layout(Arena &arena, int64_t count, int32_t classes) {
    return {Calibrator::layout(arena, count, classes),
            arena.take<uint8_t>(Calibration::byte_count(classes), 8)};
}

Status DirectCalibrator::run(Span<const double> log_density, Labels labels, int32_t classes,
                             const WeightOptions &options, Error *error) {
    if (labels.empty() != (classes == 0))
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "labels is %s but classes is %lld; give labels and their number of classes, or "
                    "NULL and 0",
                    labels.empty() ? "NULL" : "given", lld(classes));
    EVENLY_TRY(check_finite(log_density, "log-density", error));
    EVENLY_TRY(check_numbering(labels, classes, "label", error));
    calibrator.start(log_density, labels, classes, options, saved);
    while (!calibrator.step()) continue;
    return EVENLY_OK;
}

} // namespace evenly

using namespace evenly;

evenly_status evenly_weight_options_init(int32_t preset, size_t struct_size,
                                         evenly_weight_options *options, evenly_error *error) {
    EVENLY_TRY(check_preset(preset, error));
    return write_struct(defaults<WeightOptions>(preset), struct_size, options, "options", error);
}

evenly_status evenly_weigh_size(int64_t count, int32_t classes, size_t *size, evenly_error *error) {
    EVENLY_REQUIRE(size);
    EVENLY_TRY(DirectCalibrator::check_sizes(count, classes, error));
    return measure([&](Arena &arena) { DirectCalibrator::layout(arena, count, classes); }, *size,
                   error);
}

evenly_status evenly_weigh(const double *log_density, const int32_t *labels, int64_t count,
                           int32_t classes, const evenly_weight_options *options, void *scratch,
                           size_t scratch_size, double *weights, evenly_weight_summary *summary,
                           evenly_error *error) {
    EVENLY_TRY(DirectCalibrator::check_sizes(count, classes, error));
    EVENLY_REQUIRE(log_density);
    EVENLY_REQUIRE(weights);
    WeightOptions chosen;
    EVENLY_TRY(read_weight_options(options, chosen, error));
    DirectCalibrator direct;
    EVENLY_TRY(
        place([&](Arena &arena) { direct = DirectCalibrator::layout(arena, count, classes); },
              scratch, scratch_size, "scratch", error));
    const Labels row_labels = labels_of(labels, count);
    EVENLY_TRY(direct.run({log_density, count}, row_labels, classes, chosen, error));
    return weigh_with_summary(direct.calibrator.result(), {log_density, count}, row_labels,
                              {weights, count}, summary, error);
}

evenly_status evenly_heaviest(const double *weights, const double *log_density, int64_t count,
                              int64_t listed, int64_t *rows, evenly_error *error) {
    EVENLY_TRY(check_count(count, 0, EVENLY_MAX_ROWS, "the number of rows", error));
    if (listed < 0 || listed > count)
        return fail(error, EVENLY_BAD_ARGUMENT, "cannot list %lld of %lld rows; ask for 0 to %lld",
                    lld(listed), lld(count), lld(count));
    if (listed == 0) return EVENLY_OK;
    EVENLY_REQUIRE(weights);
    EVENLY_REQUIRE(rows);
    const Span<const double> densities = optional(log_density, count);
    EVENLY_TRY(check_finite({weights, count}, "weight", error));
    EVENLY_TRY(check_finite(densities, "log-density", error));
    list_heaviest({weights, count}, densities, {rows, listed});
    return EVENLY_OK;
}
