#include "collect/merge.hpp"

#include <cstring>

#include "collect/state.hpp"

namespace evenly {
namespace {

Bytes bytes_of(const evenly_saved_state &state) {
    return {static_cast<const uint8_t *>(state.bytes), static_cast<int64_t>(state.byte_count)};
}

// Passes a status on, with the state's place as the error's row.
Status of_state(Status status, int64_t place, Error *error) {
    if (status != EVENLY_OK && error != nullptr) error->row = place;
    return status;
}

struct Plan {
    StateHeader first;
    int64_t most_slots = 0; // of any state, in windows
    int64_t slots = 0;      // of the result
    Random random;

    Status add(const MergeRequest &request, int64_t place, Error *error) {
        const Bytes file = bytes_of(request.states[place]);
        StateHeader header;
        SectionReader rest;
        EVENLY_TRY(read_header(file, header, rest, error));
        if (place == 0) first = header;
        const auto refuse = [&](const char *why) {
            return fail(error, EVENLY_BAD_DATA, "%s", why);
        };
        if (header.options.keep == 0)
            return refuse("this state has a rate, not a reservoir; such rows have their final "
                          "probabilities, so just put them together");
        if (header.columns != first.columns)
            return fail(error, EVENLY_BAD_DATA,
                        "this state has %lld columns but the first has %lld", lld(header.columns),
                        lld(first.columns));
        if (header.options.window != first.options.window)
            return refuse("this state has another window than the first");
        for (const evenly_saved_state &other : request.states.first(place))
            if (other.byte_count == request.states[place].byte_count &&
                std::memcmp(other.bytes, file.data, file.size) == 0)
                return refuse("this state is the same as an earlier one; give each once");
        const int64_t own = header.options.keep / header.options.window;
        most_slots = std::max(most_slots, own);
        slots += own;
        random = random.stream(header.options.seed);
        return EVENLY_OK;
    }

    Status make(const MergeRequest &request, Error *error) {
        EVENLY_TRY(check_count(request.keep, 1, EVENLY_MAX_SLOTS, "keep", error));
        random = Random(request.seed).stream(merge_stream);
        for (int64_t place = 0; place < request.states.size; ++place)
            EVENLY_TRY(of_state(add(request, place, error), place, error));
        if (request.keep % first.options.window != 0)
            return fail(error, EVENLY_BAD_ARGUMENT, "keep must be a multiple of the window, %lld",
                        lld(first.options.window));
        slots = std::min(slots, request.keep / first.options.window);
        return EVENLY_OK;
    }

    // The result, and the memory for one state's reservoir at a time.
    void layout(Arena &arena, Reservoir &joined, Memory &part) const {
        Arena counter;
        Reservoir::layout(counter, most_slots);
        joined = Reservoir::layout(arena, slots);
        part = arena.take<uint8_t>(counter.needed());
    }
};

Status read_reservoir(Bytes file, Memory memory, Reservoir &reservoir, Error *error) {
    StateHeader header;
    SectionReader rest;
    EVENLY_TRY(read_header(file, header, rest, error));
    Arena arena(memory.data, memory.size);
    reservoir = Reservoir::layout(arena, header.options.keep / header.options.window);
    Counts counts;
    rest.section({"CNTS", needed}, true, [&](auto &fields) { Counts::fields(fields, counts); });
    rest.section({"RESV", needed}, true,
                 [&](auto &fields) { Reservoir::fields(fields, reservoir); });
    if (rest.ok() && counts.valid() && reservoir.valid(counts.rows / header.options.window))
        return EVENLY_OK;
    return damaged_state("it holds values that no collector can reach", error);
}

} // namespace

Status merge_size(const MergeRequest &request, size_t &size, Error *error) {
    Plan plan;
    EVENLY_TRY(plan.make(request, error));
    Reservoir joined;
    Memory part;
    return measure([&](Arena &arena) { plan.layout(arena, joined, part); }, size, error);
}

Status merge(const MergeRequest &request, Span<uint8_t> memory, evenly_merged_row *rows,
             int64_t &kept, Error *error) {
    Plan plan;
    EVENLY_TRY(plan.make(request, error));
    Reservoir joined;
    Memory part_memory;
    EVENLY_TRY(place([&](Arena &arena) { plan.layout(arena, joined, part_memory); }, memory.data,
                     memory.size, "memory", error));
    const int64_t window = plan.first.options.window;
    int64_t offered = 0;
    for (int64_t state = 0; state < request.states.size; ++state) {
        Reservoir part;
        EVENLY_TRY(
            of_state(read_reservoir(bytes_of(request.states[state]), part_memory, part, error),
                     state, error));
        for (int64_t slot = 0; slot < part.size(); ++slot) {
            const int64_t taken = joined.offer(offered++, part.stands_for(slot), plan.random).slot;
            for (int64_t i = 0; taken >= 0 && i < window; ++i)
                rows[taken * window + i] = {state, slot * window + i, part.row(slot) * window + i,
                                            part.probability(slot)};
        }
    }
    kept = joined.size() * window;
    for (int64_t i = 0; i < kept; ++i) rows[i].probability *= joined.probability(i / window);
    std::sort(rows, rows + kept, [](const evenly_merged_row &a, const evenly_merged_row &b) {
        return a.state != b.state ? a.state < b.state : a.row < b.row;
    });
    return EVENLY_OK;
}

} // namespace evenly
