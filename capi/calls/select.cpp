#include <cmath>

#include "weights.hpp"
#include "weights/sampler.hpp"
#include "weights/selection.hpp"

using namespace evenly;

namespace {

WeightOptions selection_preset(int32_t reducer) {
    auto options = defaults<WeightOptions>();
    options.tau = keeping_tau(reducer);
    return options;
}

struct Selector {
    Span<double> values; // log-weights, and then probabilities
    Span<double> work;

    static Selector layout(Arena &arena, int64_t count) {
        return {arena.take<double>(count), arena.take<double>(count)};
    }

    void choose(uint64_t seed, Span<int64_t> rows, double *probabilities) const {
        to_inclusion_probabilities(values, rows.size, work);
        draw_without_replacement(values, Random(seed), rows);
        if (probabilities != nullptr) std::copy(values.begin(), values.end(), probabilities);
    }
};

struct DensitySelector {
    DirectCalibrator direct;
    Selector selector;

    static DensitySelector layout(Arena &arena, int64_t count, int32_t classes) {
        return {DirectCalibrator::layout(arena, count, classes), Selector::layout(arena, count)};
    }
};

Status check_rows(int64_t count, Error *error) {
    return check_count(count, 1, EVENLY_MAX_ROWS, "the number of rows", error);
}

Status check_output(int64_t keep, int64_t count, const int64_t *rows, Error *error) {
    EVENLY_TRY(check_keep(keep, count, error));
    if (keep == 0) return EVENLY_OK;
    EVENLY_REQUIRE(rows);
    return EVENLY_OK;
}

Status check_weights(Span<const double> weights, int64_t needed_above_zero, Error *error) {
    EVENLY_TRY(check_finite(weights, "weight", error));
    int64_t above_zero = 0;
    for (int64_t i = 0; i < weights.size; ++i) {
        if (weights[i] < 0)
            return fail_at(error, EVENLY_BAD_DATA, i, -1,
                           "the weight of row %lld is negative; use 0 to leave a row out", lld(i));
        above_zero += weights[i] > 0 ? 1 : 0;
    }
    if (above_zero < needed_above_zero)
        return fail(error, EVENLY_BAD_DATA,
                    "%lld rows have a weight above 0, and this needs at least %lld; give more rows "
                    "some weight",
                    lld(above_zero), lld(needed_above_zero));
    return EVENLY_OK;
}

} // namespace

evenly_status evenly_select_options_init(int32_t reducer, size_t struct_size,
                                         evenly_weight_options *options, evenly_error *error) {
    if (reducer < EVENLY_REDUCE_NONE || reducer > EVENLY_REDUCE_UMAP)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "reducer is %lld; use the one that the model has: EVENLY_REDUCE_NONE, "
                    "EVENLY_REDUCE_PCA or EVENLY_REDUCE_UMAP",
                    lld(reducer));
    return write_struct(selection_preset(reducer), struct_size, options, "options", error);
}

evenly_status evenly_select_size(int64_t count, int32_t classes, size_t *size,
                                 evenly_error *error) {
    EVENLY_REQUIRE(size);
    EVENLY_TRY(DirectCalibrator::check_sizes(count, classes, error));
    return measure([&](Arena &arena) { DensitySelector::layout(arena, count, classes); }, *size,
                   error);
}

evenly_status evenly_select(const double *log_density, const int32_t *labels, int64_t count,
                            int32_t classes, int64_t keep, uint64_t seed,
                            const evenly_weight_options *options, void *scratch,
                            size_t scratch_size, int64_t *rows, double *probabilities,
                            evenly_weight_summary *summary, evenly_error *error) {
    EVENLY_TRY(DirectCalibrator::check_sizes(count, classes, error));
    EVENLY_REQUIRE(log_density);
    EVENLY_TRY(check_output(keep, count, rows, error));
    WeightOptions chosen = selection_preset(EVENLY_REDUCE_NONE);
    EVENLY_TRY(read_options(options, chosen, "the weight options", error));
    EVENLY_TRY(check_options(chosen, error));
    DensitySelector parts;
    EVENLY_TRY(place([&](Arena &arena) { parts = DensitySelector::layout(arena, count, classes); },
                     scratch, scratch_size, "scratch", error));

    const Labels row_labels = labels_of(labels, count);
    EVENLY_TRY(parts.direct.run({log_density, count}, row_labels, classes, chosen, error));
    Calibration calibration = parts.direct.calibrator.result();
    calibration.collapsed_below = 0;
    EVENLY_TRY(
        weigh_with_summary(calibration, {log_density, count}, row_labels, {}, summary, error));
    for (int64_t i = 0; i < count; ++i)
        parts.selector.values[i] =
            calibration.curve(labels != nullptr ? labels[i] : 0).log_weight(log_density[i]);
    parts.selector.choose(seed, {rows, keep}, probabilities);
    return EVENLY_OK;
}

evenly_status evenly_select_weighted_size(int64_t count, size_t *size, evenly_error *error) {
    EVENLY_REQUIRE(size);
    EVENLY_TRY(check_rows(count, error));
    return measure([&](Arena &arena) { Selector::layout(arena, count); }, *size, error);
}

evenly_status evenly_select_weighted(const double *weights, int64_t count, int64_t keep,
                                     uint64_t seed, void *scratch, size_t scratch_size,
                                     int64_t *rows, double *probabilities, evenly_error *error) {
    EVENLY_TRY(check_rows(count, error));
    EVENLY_REQUIRE(weights);
    EVENLY_TRY(check_output(keep, count, rows, error));
    Selector selector;
    EVENLY_TRY(place([&](Arena &arena) { selector = Selector::layout(arena, count); }, scratch,
                     scratch_size, "scratch", error));
    EVENLY_TRY(check_weights({weights, count}, keep, error));
    for (int64_t i = 0; i < count; ++i)
        selector.values[i] = weights[i] > 0 ? std::log(weights[i]) : -HUGE_VAL;
    selector.choose(seed, {rows, keep}, probabilities);
    return EVENLY_OK;
}

evenly_status evenly_sampler_size(int64_t count, size_t *size, evenly_error *error) {
    EVENLY_REQUIRE(size);
    EVENLY_TRY(check_rows(count, error));
    return measure([&](Arena &arena) { Sampler::layout(arena, count); }, *size, error);
}

evenly_status evenly_sampler_init(const double *weights, int64_t count, void *memory,
                                  size_t memory_size, const evenly_sampler **sampler,
                                  evenly_error *error) {
    EVENLY_TRY(check_rows(count, error));
    EVENLY_REQUIRE(weights);
    EVENLY_REQUIRE(sampler);
    EVENLY_TRY(check_weights({weights, count}, 1, error));
    Sampler *made = nullptr;
    EVENLY_TRY(place([&](Arena &arena) { made = Sampler::layout(arena, count); }, memory,
                     memory_size, "memory", error));
    made->fill({weights, count});
    *sampler = reinterpret_cast<const evenly_sampler *>(made);
    return EVENLY_OK;
}

evenly_status evenly_sampler_draw(const evenly_sampler *sampler, int64_t first, int64_t count,
                                  uint64_t seed, int64_t *rows, evenly_error *error) {
    const Sampler *table = nullptr;
    EVENLY_TRY(open_handle(sampler, table, "sampler", error));
    EVENLY_TRY(check_count(count, 0, EVENLY_MAX_ROWS, "the number of draws", error));
    EVENLY_TRY(check_count(first, 0, INT64_MAX - count, "first", error));
    if (count == 0) return EVENLY_OK;
    EVENLY_REQUIRE(rows);
    table->draw(Random(seed), first, {rows, count});
    return EVENLY_OK;
}
