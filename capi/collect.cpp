// The collector's entry points, except those that start cold and so link the fitting code.
#include "collect.hpp"

#include "collect/state.hpp"
#include "model/model.hpp"

using namespace evenly;

evenly_status evenly_collector_options_init(size_t struct_size, evenly_collector_options *options,
                                            evenly_error *error) {
    return write_struct(defaults<CollectorOptions>(), struct_size, options, "options", error);
}

evenly_status evenly_collector_size(const evenly_model *model,
                                    const evenly_collector_options *options, size_t *size,
                                    evenly_error *error) {
    const Model *opened = nullptr;
    CollectorOptions chosen = defaults<CollectorOptions>();
    EVENLY_TRY(open_handle(model, opened, "model", error));
    EVENLY_TRY(read_options(options, chosen, "options", error));
    EVENLY_REQUIRE(size);
    return collector_size(*opened, chosen, *size, error);
}

evenly_status evenly_collector_init(const evenly_model *model,
                                    const evenly_collector_options *options, void *memory,
                                    size_t memory_size, evenly_collector **collector,
                                    evenly_error *error) {
    const Model *opened = nullptr;
    CollectorOptions chosen = defaults<CollectorOptions>();
    EVENLY_TRY(open_handle(model, opened, "model", error));
    EVENLY_TRY(read_options(options, chosen, "options", error));
    return hand_over(collector, error, [&](Collector *&made) {
        return start_collector(*opened, chosen, memory_of(memory, memory_size), made, error);
    });
}

evenly_status evenly_collector_offer(evenly_collector *collector, const evenly_matrix *rows,
                                     const int32_t *labels, evenly_decision *decisions,
                                     evenly_error *error) {
    Collector *opened = nullptr;
    EVENLY_TRY(open_handle(collector, opened, "collector", error));
    EVENLY_TRY(check_matrix(rows, "rows", error));
    if (rows->rows > 0) EVENLY_REQUIRE(decisions);
    return opened->offer(*rows, labels_of(labels, rows->rows), {decisions, rows->rows}, error);
}

evenly_status evenly_collector_step(evenly_collector *collector, const evenly_parallel *parallel,
                                    evenly_progress *progress, evenly_error *error) {
    Collector *opened = nullptr;
    EVENLY_TRY(open_handle(collector, opened, "collector", error));
    EVENLY_TRY(check_parallel(parallel, error));
    Progress reached = {sizeof reached, 1, EVENLY_STAGE_DONE, 0, 1, std::nan(""), std::nan("")};
    EVENLY_TRY(write_result(reached, progress, "progress", error)); // checks it before any work
    const Learner *learner = opened->learner();
    if (learner == nullptr || !learner->pending()) return EVENLY_OK;
    EVENLY_TRY(learner->step(*opened, Parallel(parallel), reached, error));
    return write_result(reached, progress, "progress", error);
}

evenly_status evenly_collector_describe(const evenly_collector *collector,
                                        evenly_collector_info *info, evenly_error *error) {
    const Collector *opened = nullptr;
    EVENLY_TRY(open_handle(collector, opened, "collector", error));
    evenly_collector_info described = opened->info();
    if (const Learner *learner = opened->learner()) {
        described.fit_pending = learner->pending() ? 1 : 0;
        described.fits = learner->fits;
    }
    return write_result(described, info, "info", error);
}

evenly_status evenly_collector_read(const evenly_collector *collector, int64_t capacity,
                                    int64_t *row_numbers, double *probabilities,
                                    evenly_error *error) {
    const Collector *opened = nullptr;
    EVENLY_TRY(open_handle(collector, opened, "collector", error));
    if (opened->options().keep == 0)
        return fail(error, EVENLY_UNSUPPORTED,
                    "this collector has a rate, not a reservoir; each decision gives its row's "
                    "probability");
    const Reservoir &reservoir = opened->reservoir();
    EVENLY_TRY(check_count(capacity, reservoir.size(), INT64_MAX, "capacity", error));
    for (int64_t slot = 0; slot < reservoir.size(); ++slot) {
        if (row_numbers != nullptr) row_numbers[slot] = reservoir.row(slot);
        if (probabilities != nullptr) probabilities[slot] = reservoir.probability(slot);
    }
    return EVENLY_OK;
}

evenly_status evenly_collector_model(const evenly_collector *collector, const evenly_model **model,
                                     evenly_error *error) {
    const Collector *opened = nullptr;
    EVENLY_TRY(open_handle(collector, opened, "collector", error));
    EVENLY_REQUIRE(model);
    if (opened->model() == nullptr)
        return fail(error, EVENLY_NOT_READY,
                    "the collector has no model yet; offer %d rows, then step until done",
                    EVENLY_COLLECT_ROUND);
    *model = reinterpret_cast<const evenly_model *>(opened->model());
    return EVENLY_OK;
}

evenly_status evenly_collector_save_size(const evenly_collector *collector, size_t *size,
                                         evenly_error *error) {
    const Collector *opened = nullptr;
    EVENLY_TRY(open_handle(collector, opened, "collector", error));
    EVENLY_REQUIRE(size);
    *size = static_cast<size_t>(state_size(*opened)); // less than its memory, so it fits
    return EVENLY_OK;
}

evenly_status evenly_collector_save(const evenly_collector *collector, void *bytes,
                                    size_t byte_count, evenly_error *error) {
    const Collector *opened = nullptr;
    EVENLY_TRY(open_handle(collector, opened, "collector", error));
    const int64_t size = state_size(*opened);
    EVENLY_TRY(check_buffer(bytes, byte_count, size, "bytes", error));
    save_collector(*opened, {static_cast<uint8_t *>(bytes), size});
    return EVENLY_OK;
}

evenly_status evenly_collector_load_size(const evenly_model *model, const void *bytes,
                                         size_t byte_count, size_t *size, evenly_error *error) {
    const Model *opened = nullptr;
    EVENLY_TRY(open_handle(model, opened, "model", error));
    if (byte_count > 0) EVENLY_REQUIRE(bytes);
    EVENLY_REQUIRE(size);
    return collector_load_size(*opened, bytes_of(bytes, byte_count), *size, error);
}

evenly_status evenly_collector_load(const evenly_model *model, const void *bytes, size_t byte_count,
                                    void *memory, size_t memory_size, evenly_collector **collector,
                                    evenly_error *error) {
    const Model *opened = nullptr;
    EVENLY_TRY(open_handle(model, opened, "model", error));
    if (byte_count > 0) EVENLY_REQUIRE(bytes);
    return hand_over(collector, error, [&](Collector *&made) {
        return load_collector(*opened, bytes_of(bytes, byte_count), memory_of(memory, memory_size),
                              made, error);
    });
}
