#include "host.hpp"

namespace {

testing::Checked ok;

} // namespace

const evenly_model *normal_model() {
    static const testing::Fitted fitted(testing::normal_table(8000, columns), quick_fit());
    return fitted.handle;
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

std::vector<int64_t> Host::kept(const Decisions &decisions) const {
    std::vector<int64_t> rows;
    if (info().slots > 0) {
        rows.resize(info().kept);
        ok(evenly_collector_read(collector, rows.size(), rows.data(), nullptr, &ok));
        return rows;
    }
    for (size_t row = 0; row < decisions.size(); ++row)
        if (decisions[row].keep != 0) rows.push_back(row);
    return rows;
}
