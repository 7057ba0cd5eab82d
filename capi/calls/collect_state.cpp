// The entry points that save, load and merge collectors' states, without fitting.
#include "collect.hpp"
#include "collect/merge.hpp"
#include "collect/state.hpp"
#include "model/model.hpp"

using namespace evenly;

namespace {

Status read_states(const evenly_saved_state *states, int64_t count, MergeRequest &request,
                   Error *error) {
    EVENLY_TRY(check_count(count, 1, INT32_MAX, "the number of states", error));
    EVENLY_REQUIRE(states);
    request.states = {states, count};
    for (const evenly_saved_state &state : request.states)
        if (state.byte_count > 0) EVENLY_REQUIRE(state.bytes);
    return EVENLY_OK;
}

} // namespace

evenly_status evenly_collector_save_size(const evenly_collector *collector, size_t *size,
                                         evenly_error *error) {
    return evenly_collector_attach_size(collector, 0, size, error);
}

evenly_status evenly_collector_save(const evenly_collector *collector, void *bytes,
                                    size_t byte_count, evenly_error *error) {
    return evenly_collector_attach(collector, nullptr, 0, bytes, byte_count, error);
}

evenly_status evenly_collector_attach_size(const evenly_collector *collector,
                                           size_t attachment_size, size_t *size,
                                           evenly_error *error) {
    const Collector *opened = nullptr;
    EVENLY_TRY(open_handle(collector, opened, "collector", error));
    EVENLY_REQUIRE(size);
    return to_size(state_size(*opened, bytes_of(nullptr, attachment_size)), *size, error);
}

evenly_status evenly_collector_attach(const evenly_collector *collector, const void *attachment,
                                      size_t attachment_size, void *bytes, size_t byte_count,
                                      evenly_error *error) {
    const Collector *opened = nullptr;
    EVENLY_TRY(open_handle(collector, opened, "collector", error));
    if (attachment_size > 0) EVENLY_REQUIRE(attachment);
    size_t size = 0;
    EVENLY_TRY(evenly_collector_attach_size(collector, attachment_size, &size, error));
    EVENLY_TRY(check_buffer(bytes, byte_count, size, "bytes", error));
    save_collector(*opened, bytes_of(attachment, attachment_size), memory_of(bytes, size));
    return EVENLY_OK;
}

evenly_status evenly_state_describe(const void *bytes, size_t byte_count, evenly_state_info *info,
                                    evenly_error *error) {
    if (byte_count > 0) EVENLY_REQUIRE(bytes);
    StateHeader header;
    SectionReader rest;
    EVENLY_TRY(read_header(bytes_of(bytes, byte_count), header, rest, error));
    return write_result<evenly_state_info>({0, header.cold == 0, header.options.keep,
                                            header.attachment.data,
                                            static_cast<size_t>(header.attachment.size)},
                                           info, "info", error);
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

evenly_status evenly_collector_cover_load_size(const void *bytes, size_t byte_count, size_t *size,
                                               evenly_error *error) {
    if (byte_count > 0) EVENLY_REQUIRE(bytes);
    EVENLY_REQUIRE(size);
    return cover_load_size(bytes_of(bytes, byte_count), *size, error);
}

evenly_status evenly_collector_cover_load(const void *bytes, size_t byte_count, void *memory,
                                          size_t memory_size, evenly_collector **collector,
                                          evenly_error *error) {
    if (byte_count > 0) EVENLY_REQUIRE(bytes);
    return hand_over(collector, error, [&](Collector *&made) {
        return load_cover(bytes_of(bytes, byte_count), memory_of(memory, memory_size), made, error);
    });
}

evenly_status evenly_merge_size(const evenly_saved_state *states, int64_t count, int64_t keep,
                                size_t *size, evenly_error *error) {
    MergeRequest request{{}, keep};
    EVENLY_TRY(read_states(states, count, request, error));
    EVENLY_REQUIRE(size);
    return merge_size(request, *size, error);
}

evenly_status evenly_merge(const evenly_saved_state *states, int64_t count, int64_t keep,
                           uint64_t seed, void *memory, size_t memory_size, evenly_merged_row *rows,
                           int64_t *kept, evenly_error *error) {
    MergeRequest request{{}, keep, seed};
    EVENLY_TRY(read_states(states, count, request, error));
    EVENLY_REQUIRE(rows);
    EVENLY_REQUIRE(kept);
    return merge(request, memory_of(memory, memory_size), rows, *kept, error);
}
