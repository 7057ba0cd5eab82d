// The entry points that start a collector without fitting, and that use any collector.
#include "collect.hpp"

#include "collect/learner.hpp"
#include "model/model.hpp"

using namespace evenly;

namespace {

struct CoverArguments {
    StreamColumns columns;
    CollectorOptions options{};

    Status read(const evenly_stream *stream, const evenly_collector_options *chosen, Error *error) {
        evenly_stream given{};
        EVENLY_REQUIRE(stream);
        EVENLY_TRY(read_options(stream, given, "stream", error));
        EVENLY_TRY(read_collector_options(chosen, EVENLY_COLLECT_COVER, options, error));
        if (given.kinds != nullptr && given.table != nullptr)
            return fail(error, EVENLY_BAD_ARGUMENT, "give kinds or a table, not both");
        columns.count = given.columns;
        columns.classes = given.classes;
        columns.kinds = optional(given.kinds, given.columns);
        columns.column_names = given.column_names;
        columns.class_names = given.class_names;
        if (given.gap_value != nullptr) columns.gap_value = *given.gap_value;
        return describe_by(given.table, columns, error);
    }
};

const char *name_of(const evenly_collector *collector, Names CollectorShape::*which, int32_t i) {
    const Collector *opened = nullptr;
    if (open_handle(collector, opened, "collector", nullptr) != EVENLY_OK) return nullptr;
    const Names &names = opened->shape().*which;
    return is_count(i, names.starts.size - 1) ? names[i] : nullptr;
}

} // namespace

evenly_status evenly_collector_options_init(size_t struct_size, evenly_collector_options *options,
                                            evenly_error *error) {
    return write_struct(defaults<CollectorOptions>(), struct_size, options, "options", error);
}

evenly_status evenly_collector_cover_size(const evenly_stream *stream,
                                          const evenly_collector_options *options, size_t *size,
                                          evenly_error *error) {
    CoverArguments cover;
    EVENLY_TRY(cover.read(stream, options, error));
    EVENLY_REQUIRE(size);
    return cover_size(cover.columns, cover.options, *size, error);
}

evenly_status evenly_collector_cover_init(const evenly_stream *stream,
                                          const evenly_collector_options *options, void *memory,
                                          size_t memory_size, evenly_collector **collector,
                                          evenly_error *error) {
    CoverArguments cover;
    EVENLY_TRY(cover.read(stream, options, error));
    return hand_over(collector, error, [&](Collector *&made) {
        return start_cover(cover.columns, cover.options, memory_of(memory, memory_size), made,
                           error);
    });
}

evenly_status evenly_collector_size(const evenly_model *model,
                                    const evenly_collector_options *options, size_t *size,
                                    evenly_error *error) {
    const Model *opened = nullptr;
    CollectorOptions chosen{};
    EVENLY_TRY(open_handle(model, opened, "model", error));
    EVENLY_TRY(read_collector_options(options, EVENLY_COLLECT_RARE, chosen, error));
    EVENLY_REQUIRE(size);
    return collector_size(*opened, chosen, *size, error);
}

evenly_status evenly_collector_init(const evenly_model *model,
                                    const evenly_collector_options *options, void *memory,
                                    size_t memory_size, evenly_collector **collector,
                                    evenly_error *error) {
    const Model *opened = nullptr;
    CollectorOptions chosen{};
    EVENLY_TRY(open_handle(model, opened, "model", error));
    EVENLY_TRY(read_collector_options(options, EVENLY_COLLECT_RARE, chosen, error));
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

evenly_status evenly_collector_kept(const evenly_collector *collector,
                                    const evenly_decision *decisions, int64_t count,
                                    int64_t capacity, int64_t *row_numbers, int64_t *slots,
                                    double *probabilities, evenly_error *error) {
    const Collector *opened = nullptr;
    EVENLY_TRY(open_handle(collector, opened, "collector", error));
    const evenly_collector_info info = opened->info();
    EVENLY_TRY(check_count(count, 0, info.rows, "the number of decisions", error));
    if (count > 0) EVENLY_REQUIRE(decisions);
    int64_t total = 0;
    for (const Decision &decision : Span(decisions, count)) {
        EVENLY_TRY(check_count(decision.keep, 0, info.lookback + 1, "a decision's keep", error));
        total += decision.keep;
    }
    EVENLY_TRY(check_count(capacity, total, INT64_MAX, "capacity", error));
    int64_t next_row = info.rows - count, out = 0;
    for (const Decision &decision : Span(decisions, count)) {
        ++next_row;
        for (int64_t i = 0; i < decision.keep; ++i, ++out) {
            if (row_numbers != nullptr) row_numbers[out] = next_row - decision.keep + i;
            if (slots != nullptr) slots[out] = is_count(decision.slot) ? decision.slot + i : -1;
            if (probabilities != nullptr)
                probabilities[out] = opened->runs().probability(decision, i);
        }
    }
    return EVENLY_OK;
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

const char *evenly_collector_column_name(const evenly_collector *collector, int32_t column) {
    return name_of(collector, &CollectorShape::names, column);
}

const char *evenly_collector_class_name(const evenly_collector *collector, int32_t label) {
    return name_of(collector, &CollectorShape::class_names, label);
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
    const int64_t window = opened->options().window, kept = reservoir.size() * window;
    EVENLY_TRY(check_count(capacity, kept, INT64_MAX, "capacity", error));
    for (int64_t slot = 0; slot < kept; ++slot) {
        if (row_numbers != nullptr)
            row_numbers[slot] = reservoir.row(slot / window) * window + slot % window;
        if (probabilities != nullptr) probabilities[slot] = reservoir.probability(slot / window);
    }
    return EVENLY_OK;
}

evenly_status evenly_collector_model(const evenly_collector *collector, const evenly_model **model,
                                     evenly_error *error) {
    const Collector *opened = nullptr;
    EVENLY_TRY(open_handle(collector, opened, "collector", error));
    EVENLY_REQUIRE(model);
    if (opened->scorer() == nullptr)
        return fail(
            error, EVENLY_UNSUPPORTED,
            "this collector fits no models; start it with densities, or with the method rare");
    if (opened->model() == nullptr)
        return fail(error, EVENLY_NOT_READY,
                    "the collector has no model yet; offer %d rows, then step until done",
                    EVENLY_COLLECT_ROUND);
    *model = reinterpret_cast<const evenly_model *>(opened->model());
    return EVENLY_OK;
}
