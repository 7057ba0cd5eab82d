#include "host.hpp"

namespace {

evenly_error error;

void must(evenly_status status) {
    if (status != EVENLY_OK) FAIL(doctest::String(error.message));
}

} // namespace

const evenly_model *normal_model() {
    static Buffer memory;
    static const evenly_model *model = nullptr;
    if (model != nullptr) return model;
    const auto rows = make_rows(8000, [](int64_t i) { return normal_row(i + 100000000); });
    const evenly_matrix matrix = evenly_matrix_f64(rows[0].data(), rows.size(), columns);
    const evenly_fit_options options = quick_fit();
    size_t size = 0;
    evenly_fit *fit = nullptr;
    must(evenly_fit_size(&matrix, nullptr, &options, &size, &error));
    memory.resize(size);
    must(evenly_fit_init(&matrix, nullptr, &options, nullptr, memory.data(), size, &fit, &error));
    evenly_progress progress{};
    progress.struct_size = sizeof progress;
    while (progress.done == 0) must(evenly_fit_step(fit, nullptr, &progress, &error));
    must(evenly_fit_model(fit, &model, &error));
    return model;
}

// Memory starts at an odd address and full of ones, so that nothing can lean on either.
Host::Host(const evenly_model *model, const evenly_collector_options &options) {
    size_t size = 0;
    must(evenly_collector_size(model, &options, &size, &error));
    memory_.assign(size + 1, 0xff);
    must(evenly_collector_init(model, &options, &memory_[1], size, &collector, &error));
}

Host::Host(const evenly_collector_options &options, const evenly_fit_options &fit_options) {
    size_t size = 0;
    must(evenly_collector_cold_size(columns, &options, &fit_options, &size, &error));
    memory_.assign(size + 1, 0xff);
    must(evenly_collector_cold_init(columns, &options, &fit_options, &memory_[1], size, &collector,
                                    &error));
}

Host::Host(const evenly_model *model, const Buffer &state) {
    size_t size = 0;
    must(model != nullptr
             ? evenly_collector_load_size(model, state.data(), state.size(), &size, &error)
             : evenly_collector_cold_load_size(state.data(), state.size(), &size, &error));
    memory_.resize(size);
    must(model != nullptr ? evenly_collector_load(model, state.data(), state.size(), memory_.data(),
                                                  size, &collector, &error)
                          : evenly_collector_cold_load(state.data(), state.size(), memory_.data(),
                                                       size, &collector, &error));
}

Decisions Host::offer(const std::vector<Row> &rows, int64_t first, int64_t last, int64_t batch,
                      int steps, const int32_t *labels) {
    Decisions decisions(last - first);
    for (int64_t row = first; row < last;) {
        const int64_t into_round = row % EVENLY_COLLECT_ROUND;
        evenly_progress progress{};
        progress.struct_size = sizeof progress;
        for (int step = 0; into_round == 0 && step < steps && progress.done == 0; ++step)
            must(evenly_collector_step(collector, nullptr, &progress, &error));
        const int64_t count = std::min({batch, last - row, EVENLY_COLLECT_ROUND - into_round});
        const evenly_matrix matrix = evenly_matrix_f64(rows[row].data(), count, columns);
        must(evenly_collector_offer(collector, &matrix, labels != nullptr ? labels + row : nullptr,
                                    &decisions[row - first], &error));
        row += count;
    }
    return decisions;
}

evenly_collector_info Host::info() const {
    evenly_collector_info info{};
    info.struct_size = sizeof info;
    must(evenly_collector_describe(collector, &info, &error));
    return info;
}

Buffer Host::save() const {
    size_t size = 0;
    must(evenly_collector_save_size(collector, &size, &error));
    Buffer state(size);
    must(evenly_collector_save(collector, state.data(), size, &error));
    return state;
}

std::vector<int64_t> Host::kept(const Decisions &decisions) const {
    std::vector<int64_t> rows;
    if (info().slots > 0) {
        rows.resize(info().kept);
        must(evenly_collector_read(collector, rows.size(), rows.data(), nullptr, &error));
        return rows;
    }
    for (size_t row = 0; row < decisions.size(); ++row)
        if (decisions[row].keep != 0) rows.push_back(row);
    return rows;
}
