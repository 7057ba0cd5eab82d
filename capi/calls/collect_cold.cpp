// The entry points that start a collector cold.
#include "collect.hpp"
#include "collect/learner.hpp"

using namespace evenly;

namespace {

struct ColdArguments {
    StreamColumns columns;
    CollectorOptions options{};
    FitOptions fitting = defaults<FitOptions>();

    Status read(int32_t count, const evenly_collector_options *given,
                const evenly_fit_options *fit_options, Error *error) {
        EVENLY_TRY(read_collector_options(given, EVENLY_COLLECT_RARE, options, error));
        EVENLY_TRY(read_options(fit_options, fitting, "fit_options", error));
        columns.count = count;
        columns.classes = fitting.classes;
        columns.column_names = fitting.column_names;
        columns.class_names = fitting.class_names;
        return describe_by(fitting.table, columns, error);
    }
};

} // namespace

evenly_status evenly_collector_cold_size(int32_t columns, const evenly_collector_options *options,
                                         const evenly_fit_options *fit_options, size_t *size,
                                         evenly_error *error) {
    ColdArguments cold;
    EVENLY_TRY(cold.read(columns, options, fit_options, error));
    EVENLY_REQUIRE(size);
    return cold_size(cold.columns, cold.options, cold.fitting, *size, error);
}

evenly_status evenly_collector_cold_init(int32_t columns, const evenly_collector_options *options,
                                         const evenly_fit_options *fit_options, void *memory,
                                         size_t memory_size, evenly_collector **collector,
                                         evenly_error *error) {
    ColdArguments cold;
    EVENLY_TRY(cold.read(columns, options, fit_options, error));
    return hand_over(collector, error, [&](Collector *&made) {
        return start_cold(cold.columns, cold.options, cold.fitting, memory_of(memory, memory_size),
                          made, error);
    });
}

evenly_status evenly_collector_cold_load_size(const void *bytes, size_t byte_count, size_t *size,
                                              evenly_error *error) {
    if (byte_count > 0) EVENLY_REQUIRE(bytes);
    EVENLY_REQUIRE(size);
    return cold_load_size(bytes_of(bytes, byte_count), *size, error);
}

evenly_status evenly_collector_cold_load(const void *bytes, size_t byte_count, void *memory,
                                         size_t memory_size, evenly_collector **collector,
                                         evenly_error *error) {
    if (byte_count > 0) EVENLY_REQUIRE(bytes);
    return hand_over(collector, error, [&](Collector *&made) {
        return load_cold(bytes_of(bytes, byte_count), memory_of(memory, memory_size), made, error);
    });
}
