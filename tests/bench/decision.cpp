// The time of one decision, beside the time to score the same row and decide nothing. The model has
// 5 layers of 64 on 16 columns. Each call is timed alone, so the clock's own time is included.
//
//     tests/bench/run collector
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "base/random.hpp"
#include "evenly/evenly.h"

namespace {

constexpr int64_t columns = 16;
constexpr int64_t fitted_rows = 8192;
constexpr int64_t timed_rows = 100000;

using Buffer = std::vector<uint8_t>;

evenly_error error;

void check(evenly_status status) {
    if (status == EVENLY_OK) return;
    std::fprintf(stderr, "%s\n", error.message);
    std::exit(1);
}

// Each column bends with the one before it, so that the flow has something to learn.
std::vector<float> make_rows(int64_t count, uint64_t seed) {
    std::vector<float> values(count * columns);
    for (size_t i = 0; i < values.size(); ++i) {
        const double bend = i % columns > 0 ? std::sin(2 * values[i - 1]) : 0;
        values[i] = static_cast<float>(bend + evenly::Random(seed).normal(i));
    }
    return values;
}

const evenly_model *fit_model(Buffer &memory) {
    const std::vector<float> values = make_rows(fitted_rows, 1);
    const evenly_matrix rows = evenly_matrix_f32(values.data(), fitted_rows, columns);
    evenly_fit_options options;
    check(evenly_fit_options_init(EVENLY_PRESET_DEFAULT, sizeof options, &options, &error));
    options.layers = 5;
    options.hidden = 64;
    options.max_epochs = 5;
    size_t size = 0;
    evenly_fit *fit = nullptr;
    check(evenly_fit_size(&rows, nullptr, &options, &size, &error));
    memory.resize(size);
    check(evenly_fit_init(&rows, nullptr, &options, nullptr, memory.data(), size, &fit, &error));
    evenly_progress progress{};
    progress.struct_size = sizeof progress;
    while (progress.done == 0) check(evenly_fit_step(fit, nullptr, &progress, &error));
    const evenly_model *model = nullptr;
    check(evenly_fit_model(fit, &model, &error));
    return model;
}

struct Timing {
    double median;
    double slowest_thousandth;
};

// In microseconds.
template <class Call> Timing time_rows(const std::vector<float> &values, Call call) {
    using Clock = std::chrono::steady_clock;
    std::vector<double> times(timed_rows);
    for (int64_t i = 0; i < timed_rows; ++i) {
        const evenly_matrix row = evenly_matrix_f32(&values[i * columns], 1, columns);
        const Clock::time_point start = Clock::now();
        check(call(row));
        times[i] = std::chrono::duration<double, std::micro>(Clock::now() - start).count();
    }
    std::sort(times.begin(), times.end());
    return {times[timed_rows / 2], times[timed_rows - timed_rows / 1000]};
}

Timing time_scoring(const evenly_model *model, const std::vector<float> &values) {
    size_t size = 0;
    check(evenly_model_scratch_size(model, 1, &size, &error));
    Buffer scratch(size);
    double log_density = 0;
    return time_rows(values, [&](const evenly_matrix &row) {
        return evenly_model_score(model, &row, nullptr, nullptr, scratch.data(), size, &log_density,
                                  &error);
    });
}

Timing time_offers(evenly_collector *collector, const std::vector<float> &values) {
    evenly_decision decision;
    return time_rows(values, [&](const evenly_matrix &row) {
        return evenly_collector_offer(collector, &row, nullptr, &decision, &error);
    });
}

Timing time_deciding(const evenly_model *model, const std::vector<float> &values, int64_t slots) {
    evenly_collector_options options;
    check(evenly_collector_options_init(sizeof options, &options, &error));
    options.keep = slots;
    size_t size = 0;
    evenly_collector *collector = nullptr;
    check(evenly_collector_size(model, &options, &size, &error));
    Buffer memory(size);
    check(evenly_collector_init(model, &options, memory.data(), size, &collector, &error));
    return time_offers(collector, values);
}

Timing time_covering(const std::vector<float> &values, int64_t slots) {
    evenly_collector_options options;
    check(evenly_collector_options_init(sizeof options, &options, &error));
    options.keep = slots;
    evenly_stream stream{};
    stream.struct_size = sizeof stream;
    stream.columns = columns;
    size_t size = 0;
    evenly_collector *collector = nullptr;
    check(evenly_collector_cover_size(&stream, &options, &size, &error));
    Buffer memory(size);
    check(evenly_collector_cover_init(&stream, &options, memory.data(), size, &collector, &error));
    return time_offers(collector, values);
}

} // namespace

int main() {
    Buffer memory;
    const evenly_model *model = fit_model(memory);
    const std::vector<float> values = make_rows(timed_rows, 2);
    const Timing scoring = time_scoring(model, values);
    const auto print = [&](const char *name, Timing timing) {
        std::printf("%-28s %9.2f %9.2f %9.2f\n", name, timing.median, timing.slowest_thousandth,
                    timing.median / scoring.median);
    };
    std::printf("%-28s %9s %9s %9s\n", "one row, microseconds", "median", "99.9%", "ratio");
    print("score alone", scoring);
    print("cover, rate of 0.01", time_covering(values, 0));
    print("cover, reservoir of 1000", time_covering(values, 1000));
    print("rare, rate of 0.01", time_deciding(model, values, 0));
    print("rare, reservoir of 1000", time_deciding(model, values, 1000));
}
