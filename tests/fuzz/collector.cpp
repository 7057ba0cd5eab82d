// Loads arbitrary bytes as a collector state, as they are and with the header repaired, and then
// uses and merges whatever loaded. A fixed model is model.evenly from tests/collect/saved.
#include <cstdlib>
#include <vector>

#include "collect/state.hpp"
#include "evenly/evenly.h"
#include "support/files.hpp"

namespace {

using Buffer = std::vector<uint8_t>;

// Sound states may ask for any amount of memory and work; these bound what one input gets.
constexpr size_t most_memory = 4 << 20;
constexpr int64_t most_values = 1 << 14;
constexpr int32_t most_epochs = 8;
constexpr int64_t merged_rows = 4;

void require(bool holds) {
    if (!holds) std::abort();
}

const evenly_model *fixed_model() {
    static Buffer memory(most_memory);
    static const evenly_model *model = nullptr;
    if (model != nullptr) return model;
    const Buffer bytes = read_bytes(EVENLY_TESTS_DIR "/collect/saved/model.evenly");
    require(evenly_model_load(bytes.data(), bytes.size(), nullptr, memory.data(), memory.size(),
                              &model, nullptr) == EVENLY_OK);
    return model;
}

// Null if it is refused, or too large to try.
evenly_collector *load(const Buffer &state, bool cold, Buffer &memory) {
    evenly_error error{};
    size_t size = 0;
    evenly_collector *collector = nullptr;
    evenly_status status =
        cold ? evenly_collector_cold_load_size(state.data(), state.size(), &size, &error)
             : evenly_collector_load_size(fixed_model(), state.data(), state.size(), &size, &error);
    if (status == EVENLY_OK && size <= most_memory) {
        memory.resize(size);
        status = cold ? evenly_collector_cold_load(state.data(), state.size(), memory.data(), size,
                                                   &collector, &error)
                      : evenly_collector_load(fixed_model(), state.data(), state.size(),
                                              memory.data(), size, &collector, &error);
    }
    require(status == EVENLY_OK || error.message[0] != '\0');
    return collector;
}

void offer_rows(evenly_collector *collector, const evenly_collector_info &info) {
    const int64_t count = std::min<int64_t>(24, most_values / info.columns);
    std::vector<double> values(count * info.columns);
    std::vector<int32_t> labels(count);
    for (size_t i = 0; i < values.size(); ++i) values[i] = 4 * evenly::Random(1).uniform(i % 40);
    for (int64_t i = 0; i < count && info.classes > 0; ++i) labels[i] = i % info.classes;
    const evenly_matrix rows = evenly_matrix_f64(values.data(), count, info.columns);
    std::vector<evenly_decision> decisions(count);
    require(evenly_collector_offer(collector, &rows, info.classes > 0 ? labels.data() : nullptr,
                                   decisions.data(), nullptr) == EVENLY_OK);
    for (const evenly_decision &decision : decisions) {
        require(decision.probability >= 0 && decision.probability <= 1);
        require(decision.weight > 0 || (decision.weight == 0 && info.window > 1));
        require(decision.keep >= 0 && decision.keep <= info.lookback + 1);
        require(decision.slot >= -1 && decision.slot < info.slots);
    }
}

void use(evenly_collector *collector) {
    evenly_collector_info info{};
    info.struct_size = sizeof info;
    require(evenly_collector_describe(collector, &info, nullptr) == EVENLY_OK);
    evenly_progress progress{};
    progress.struct_size = sizeof progress;
    for (int round = 0; round < 3; ++round) {
        offer_rows(collector, info);
        evenly_collector_step(collector, nullptr, &progress, nullptr);
    }
    std::vector<double> probabilities(info.slots);
    evenly_collector_read(collector, info.slots, nullptr, probabilities.data(), nullptr);
    for (const double probability : probabilities) require(probability >= 0 && probability <= 1);

    size_t size = 0;
    require(evenly_collector_save_size(collector, &size, nullptr) == EVENLY_OK);
    Buffer state(size);
    require(evenly_collector_save(collector, state.data(), size, nullptr) == EVENLY_OK);
}

void try_merge(const Buffer &state) {
    const evenly_saved_state saved = {state.data(), state.size()};
    size_t size = 0;
    if (evenly_merge_size(&saved, 1, merged_rows, &size, nullptr) != EVENLY_OK) return;
    Buffer memory(size);
    std::vector<evenly_merged_row> rows(merged_rows);
    int64_t kept = 0;
    if (evenly_merge(&saved, 1, merged_rows, 0, memory.data(), size, rows.data(), &kept, nullptr) !=
        EVENLY_OK)
        return;
    for (int64_t i = 0; i < kept; ++i)
        require(rows[i].row >= 0 && rows[i].probability > 0 && rows[i].probability <= 1);
}

void try_state(const Buffer &state) {
    evenly::StateHeader header;
    evenly::SectionReader rest;
    const evenly::Bytes bytes(state.data(), static_cast<int64_t>(state.size()));
    if (evenly::read_header(bytes, header, rest, nullptr) == EVENLY_OK &&
        header.fit_options.max_epochs > most_epochs)
        return;
    try_merge(state);
    for (const bool cold : {false, true}) {
        Buffer memory;
        if (evenly_collector *collector = load(state, cold, memory)) use(collector);
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Buffer given(data, data + size);
    try_state(given);
    if (size < evenly::file_header_size) return 0;
    Buffer repaired = given;
    evenly::seal(evenly::state_file, {repaired.data(), static_cast<int64_t>(size)});
    if (repaired != given) try_state(repaired);
    return 0;
}
