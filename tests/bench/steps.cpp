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
constexpr int runs = 3;

struct Stream {
    const char *name;
    int32_t columns;
    int32_t classes;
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
        values[i] = evenly::Random(1).normal(i) +
                    4.0 * static_cast<double>(evenly::Random(2).below(i, 1 + i % stream.columns % 5));
    std::vector<int32_t> labels(stream.classes > 0 ? stream_rows : 0);
    for (size_t i = 0; i < labels.size(); ++i)
        labels[i] = static_cast<int32_t>(evenly::Random(3).below(i, stream.classes));
    const evenly_matrix rows = evenly_matrix_f64(values.data(), stream_rows, stream.columns);
    std::vector<evenly_decision> decisions(stream_rows);
    check(evenly_collector_offer(collector, &rows, labels.empty() ? nullptr : labels.data(),
                                 decisions.data(), &error));
}

std::vector<double> time_steps(const Stream &stream, int64_t step_rows) {
    evenly_collector_options options;
    check(evenly_collector_options_init(sizeof options, &options, &error));
    evenly_fit_options fitting;
    check(evenly_fit_options_init(EVENLY_PRESET_DEFAULT, sizeof fitting, &fitting, &error));
    fitting.classes = stream.classes;
    fitting.step_rows = step_rows;
    fitting.max_epochs = 3; // more would only repeat the same steps
    size_t size = 0;
    check(evenly_collector_cold_size(stream.columns, &options, &fitting, &size, &error));
    std::vector<uint8_t> memory(size);
    evenly_collector *collector = nullptr;
    check(evenly_collector_cold_init(stream.columns, &options, &fitting, memory.data(), size,
                                     &collector, &error));
    offer_rows(collector, stream);

    std::vector<double> times;
    evenly_progress progress{};
    progress.struct_size = sizeof progress;
    while (progress.done == 0) {
        const double start = processor_milliseconds();
        check(evenly_collector_step(collector, nullptr, &progress, &error));
        times.push_back(processor_milliseconds() - start);
    }
    return times;
}

double worst_step(const Stream &stream, int64_t step_rows) {
    std::vector<double> least = time_steps(stream, step_rows);
    for (int run = 1; run < runs; ++run) {
        const std::vector<double> times = time_steps(stream, step_rows);
        for (size_t i = 0; i < least.size(); ++i) least[i] = std::min(least[i], times[i]);
    }
    return *std::max_element(least.begin(), least.end());
}

} // namespace

int main() {
    constexpr int64_t step_sizes[] = {1, 16, 128, 1024, 8192};
    std::printf("%-28s", "worst step, ms; step_rows");
    for (const int64_t step_rows : step_sizes) std::printf(" %9lld", static_cast<long long>(step_rows));
    for (const Stream &stream : {Stream{"3 columns", 3, 0},
                                 {"16 columns", 16, 0},
                                 {"100 columns", 100, 0},
                                 {"784 columns", 784, 0},
                                 {"16 columns, 10,000 classes", 16, 10000}}) {
        std::printf("\n%-28s", stream.name);
        for (const int64_t step_rows : step_sizes)
            std::printf(" %9.2f", worst_step(stream, step_rows));
    }
    std::printf("\n");
}
