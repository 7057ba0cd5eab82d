#include "host.hpp"

namespace {

testing::Checked ok;

} // namespace

const evenly_model *normal_model() {
    static const testing::Fitted fitted(testing::normal_table(8000, columns), quick_fit());
    return fitted.handle;
}

Host::Host(const evenly_collector_options &options, const evenly_stream &stream) {
    size_t size = 0;
    ok(evenly_collector_cover_size(&stream, &options, &size, &ok));
    memory_ = testing::Buffer(size);
    ok(evenly_collector_cover_init(&stream, &options, memory_.data(), size, &collector, &ok));
}

Host::Host(const evenly_model *model, const evenly_collector_options &options) {
    size_t size = 0;
    ok(evenly_collector_size(model, &options, &size, &ok));
    memory_ = testing::Buffer(size);
    ok(evenly_collector_init(model, &options, memory_.data(), size, &collector, &ok));
}

Host::Host(const evenly_collector_options &options, const evenly_fit_options &fit_options) {
    size_t size = 0;
    ok(evenly_collector_cold_size(columns, &options, &fit_options, &size, &ok));
    memory_ = testing::Buffer(size);
    ok(evenly_collector_cold_init(columns, &options, &fit_options, memory_.data(), size, &collector,
                                  &ok));
}

Host::Host(const evenly_model *model, const Buffer &state) {
    size_t size = 0;
    ok(model != nullptr ? evenly_collector_load_size(model, state.data(), state.size(), &size, &ok)
                        : evenly_collector_cold_load_size(state.data(), state.size(), &size, &ok));
    memory_ = testing::Buffer(size);
    ok(model != nullptr ? evenly_collector_load(model, state.data(), state.size(), memory_.data(),
                                                size, &collector, &ok)
                        : evenly_collector_cold_load(state.data(), state.size(), memory_.data(),
                                                     size, &collector, &ok));
}

Decisions Host::offer(const std::vector<Row> &rows, int64_t first, int64_t last, int64_t batch,
                      int steps, const int32_t *labels) {
    Decisions decisions(last - first);
    for (int64_t row = first; row < last;) {
        const int64_t into_round = row % EVENLY_COLLECT_ROUND;
        auto progress = testing::sized<evenly_progress>();
        for (int step = 0; into_round == 0 && step < steps && progress.done == 0; ++step)
            ok(evenly_collector_step(collector, nullptr, &progress, &ok));
        const int64_t count = std::min({batch, last - row, EVENLY_COLLECT_ROUND - into_round});
        const evenly_matrix matrix = evenly_matrix_f64(rows[row].data(), count, columns);
        ok(evenly_collector_offer(collector, &matrix, labels != nullptr ? labels + row : nullptr,
                                  &decisions[row - first], &ok));
        row += count;
    }
    return decisions;
}

evenly_collector_info Host::info() const {
    auto info = testing::sized<evenly_collector_info>();
    ok(evenly_collector_describe(collector, &info, &ok));
    return info;
}

Buffer Host::save() const {
    size_t size = 0;
    ok(evenly_collector_save_size(collector, &size, &ok));
    Buffer state(size);
    ok(evenly_collector_save(collector, state.data(), size, &ok));
    return state;
}

std::vector<Pick> Host::picks(const Decisions &decisions) const {
    int64_t count = 0;
    for (const evenly_decision &decision : decisions) count += decision.keep;
    if (info().slots > 0) count = info().kept;
    std::vector<int64_t> rows(count);
    std::vector<double> probabilities(count);
    ok(info().slots > 0
           ? evenly_collector_read(collector, count, rows.data(), probabilities.data(), &ok)
           : evenly_collector_kept(collector, decisions.data(), decisions.size(), count,
                                   rows.data(), nullptr, probabilities.data(), &ok));
    std::vector<Pick> picks(count);
    for (int64_t i = 0; i < count; ++i) picks[i] = {rows[i], probabilities[i]};
    return picks;
}

std::vector<int64_t> Host::kept(const Decisions &decisions) const {
    std::vector<int64_t> rows;
    for (const Pick &pick : picks(decisions)) rows.push_back(pick.row);
    return rows;
}

std::vector<evenly_merged_row> merged(const std::vector<Buffer> &states, int64_t keep) {
    std::vector<evenly_saved_state> views;
    views.reserve(states.size());
    for (const Buffer &state : states) views.push_back({state.data(), state.size()});
    size_t size = 0;
    ok(evenly_merge_size(views.data(), views.size(), keep, &size, &ok));
    testing::Buffer memory(size);
    std::vector<evenly_merged_row> rows(keep);
    int64_t kept = 0;
    ok(evenly_merge(views.data(), views.size(), keep, 0, memory.data(), size, rows.data(), &kept,
                    &ok));
    rows.resize(kept);
    return rows;
}
