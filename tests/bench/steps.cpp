// The worst step of a cold start against `step_rows`, in processor time. Each stream is run three
// times and a step counts with its least time, which leaves out what other programs did to it.
//
//     tests/bench/run collector
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

#include "base/random.hpp"
#include "evenly/evenly.h"

namespace {

constexpr int64_t stream_rows = 4096; // which are fitted once
constexpr int64_t batch_rows = 128;   // about the default for so many rows
constexpr int32_t epochs = 3;         // more would only repeat the same steps
constexpr int runs = 3;

struct Stream {
    const char *name;
    int32_t columns;
    int32_t classes;
};

struct Step {
    double time;
    bool trains;
};

evenly_error error;

void check(evenly_status status) {
    if (status == EVENLY_OK) return;
    std::fprintf(stderr, "%s\n", error.message);
    std::exit(1);
}

double processor_milliseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e3 * static_cast<double>(now.tv_sec) + 1e-6 * static_cast<double>(now.tv_nsec);
}

// Each column has up to five modes, so that its mixture is slow to fit.
void offer_rows(evenly_collector *collector, const Stream &stream) {
    std::vector<double> values(stream_rows * stream.columns);
    for (size_t i = 0; i < values.size(); ++i)
        values[i] =
            evenly::Random(1).normal(i) +
            4.0 * static_cast<double>(evenly::Random(2).below(i, 1 + i % stream.columns % 5));
    std::vector<int32_t> labels(stream.classes > 0 ? stream_rows : 0);
    for (size_t i = 0; i < labels.size(); ++i)
        labels[i] = static_cast<int32_t>(evenly::Random(3).below(i, stream.classes));
    const evenly_matrix rows = evenly_matrix_f64(values.data(), stream_rows, stream.columns);
    std::vector<evenly_decision> decisions(stream_rows);
    check(evenly_collector_offer(collector, &rows, labels.empty() ? nullptr : labels.data(),
                                 decisions.data(), &error));
}

std::vector<Step> time_steps(const Stream &stream, int64_t step_rows) {
    evenly_collector_options options;
    check(evenly_collector_options_init(sizeof options, &options, &error));
    evenly_fit_options fitting;
    check(evenly_fit_options_init(EVENLY_PRESET_DEFAULT, sizeof fitting, &fitting, &error));
    fitting.classes = stream.classes;
    fitting.step_rows = step_rows;
    fitting.max_epochs = epochs;
    size_t size = 0;
    check(evenly_collector_cold_size(stream.columns, &options, &fitting, &size, &error));
    std::vector<uint8_t> memory(size);
    evenly_collector *collector = nullptr;
    check(evenly_collector_cold_init(stream.columns, &options, &fitting, memory.data(), size,
                                     &collector, &error));
    offer_rows(collector, stream);

    std::vector<Step> steps;
    evenly_progress progress{};
    progress.struct_size = sizeof progress;
    while (progress.done == 0) {
        const bool trains = progress.stage == EVENLY_STAGE_TRAIN;
        const double start = processor_milliseconds();
        check(evenly_collector_step(collector, nullptr, &progress, &error));
        steps.push_back({processor_milliseconds() - start, trains});
    }
    return steps;
}

// Prints the worst step, and its ratio to training on `step_rows` rows, or on a batch if more.
void report(const Stream &stream, int64_t step_rows) {
    std::vector<Step> least = time_steps(stream, step_rows);
    for (int run = 1; run < runs; ++run) {
        const std::vector<Step> steps = time_steps(stream, step_rows);
        for (size_t i = 0; i < least.size(); ++i)
            least[i].time = std::min(least[i].time, steps[i].time);
    }
    double worst = 0;
    double training = 0;
    for (const Step &step : least) {
        worst = std::max(worst, step.time);
        if (step.trains) training += step.time;
    }
    const double row_time = training / (epochs * stream_rows);
    const auto rows = static_cast<double>(std::max(step_rows, batch_rows));
    std::printf(" %7.2f (%3.1f)", worst, worst / (rows * row_time));
}

} // namespace

int main() {
    constexpr long long step_sizes[] = {1, 128, 512, 2048, 8192};
    std::printf("worst step in ms (and as a ratio to training on step_rows rows, or on a batch)\n");
    std::printf("%-28s", "step_rows");
    for (const long long step_rows : step_sizes) std::printf(" %13lld", step_rows);
    for (const Stream &stream : {Stream{"3 columns", 3, 0},
                                 {"16 columns", 16, 0},
                                 {"100 columns", 100, 0},
                                 {"784 columns", 784, 0},
                                 {"16 columns, 10,000 classes", 16, 10000}}) {
        std::printf("\n%-28s", stream.name);
        for (const long long step_rows : step_sizes) report(stream, step_rows);
    }
    std::printf("\n");
}
