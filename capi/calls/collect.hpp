// What the collector's files of entry points share.
#pragma once

#include "boundary.hpp"
#include "collect/collector.hpp"
#include "table.hpp"

namespace evenly {

inline Bytes bytes_of(const void *bytes, size_t byte_count) {
    return memory_of(const_cast<void *>(bytes), byte_count);
}

// With `method` in the place of EVENLY_COLLECT_AUTO.
[[nodiscard]] inline Status read_collector_options(const evenly_collector_options *given,
                                                   int32_t method, CollectorOptions &options,
                                                   Error *error) {
    options = defaults<CollectorOptions>();
    EVENLY_TRY(read_options(given, options, "options", error));
    options = by_default(options, method);
    return EVENLY_OK;
}

// Gives the columns the kinds and names of a table's features, if there is one.
[[nodiscard]] inline Status describe_by(const evenly_table *handle, StreamColumns &columns,
                                        Error *error) {
    if (handle == nullptr) return EVENLY_OK;
    const SourceTable *table = nullptr;
    EVENLY_TRY(open_finished_table(handle, table, error));
    columns.schema = table->schema.for_stream();
    if (table->places.size == columns.count) return EVENLY_OK;
    return fail(error, EVENLY_BAD_ARGUMENT, "columns is %lld, but the table has %lld features",
                lld(columns.count), lld(table->places.size));
}

// Gives the caller the collector that `make` builds, if it succeeds.
template <class Make>
[[nodiscard]] Status hand_over(evenly_collector **collector, Error *error, const Make &make) {
    EVENLY_REQUIRE(collector);
    Collector *made = nullptr;
    EVENLY_TRY(make(made));
    *collector = reinterpret_cast<evenly_collector *>(made);
    return EVENLY_OK;
}

} // namespace evenly
