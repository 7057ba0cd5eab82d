// The figures of docs/results.md: false alarms, alarms and delays for one change, and how soon a
// cold start follows a change. Rows are independent and Gaussian, and options are the defaults.
//
//     tests/bench/run drift [steady | classes | changes | recovery]
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "evenly/evenly.h"

namespace {

using evenly::Random;

constexpr int64_t round_rows = EVENLY_COLLECT_ROUND;
constexpr int64_t model_rows = 4096;

evenly_error error;

void check(evenly_status status) {
    if (status == EVENLY_OK) return;
    std::fprintf(stderr, "%s\n", error.message);
    std::exit(1);
}

struct Stream {
    const char *name;
    int32_t columns;
    // Of the row's number and a standard normal value.
    std::function<double(int64_t, double)> value = [](int64_t, double z) { return z; };
    int32_t classes = 0;
    // Of the row's number and a uniform value.
    std::function<int32_t(int64_t, double)> label = nullptr;
};

struct Rows {
    std::vector<double> values;
    std::vector<int32_t> labels;
    evenly_matrix matrix;

    Rows(const Stream &stream, int64_t first, int64_t count, const Random &random) {
        for (int64_t row = first; row < first + count; ++row) {
            for (int64_t j = 0; j < stream.columns; ++j)
                values.push_back(stream.value(row, random.normal(row * stream.columns + j)));
            if (stream.classes > 0)
                labels.push_back(stream.label(row, random.stream(1).uniform(row)));
        }
        matrix = evenly_matrix_f64(values.data(), count, stream.columns);
    }
    const int32_t *label_data() const { return labels.empty() ? nullptr : labels.data(); }
};

evenly_fit_options fit_options(const Stream &stream) {
    evenly_fit_options options;
    check(evenly_fit_options_init(EVENLY_PRESET_DEFAULT, sizeof options, &options, &error));
    options.classes = stream.classes;
    return options;
}

// Of other rows like the stream's first.
struct Model {
    std::vector<uint8_t> memory;
    const evenly_model *handle = nullptr;

    explicit Model(const Stream &stream) {
        const Rows rows(stream, 0, model_rows, Random(1000));
        const evenly_fit_options options = fit_options(stream);
        size_t size = 0;
        check(evenly_fit_size(&rows.matrix, rows.label_data(), &options, &size, &error));
        memory.resize(size);
        evenly_fit *fit = nullptr;
        check(evenly_fit_init(&rows.matrix, rows.label_data(), &options, nullptr, memory.data(),
                              size, &fit, &error));
        evenly_progress progress{};
        progress.struct_size = sizeof progress;
        while (progress.done == 0) check(evenly_fit_step(fit, nullptr, &progress, &error));
        check(evenly_fit_model(fit, &handle, &error));
    }
};

// Without a model it starts cold.
std::vector<evenly_decision> collect(const Stream &stream, const evenly_model *model, int64_t count,
                                     uint64_t seed, double false_alarm_rows = 1e6) {
    evenly_collector_options options;
    check(evenly_collector_options_init(sizeof options, &options, &error));
    options.seed = seed;
    options.false_alarm_rows = false_alarm_rows;
    const evenly_fit_options fitting = fit_options(stream);
    size_t size = 0;
    check(model != nullptr
              ? evenly_collector_size(model, &options, &size, &error)
              : evenly_collector_cold_size(stream.columns, &options, &fitting, &size, &error));
    std::vector<uint8_t> memory(size);
    evenly_collector *collector = nullptr;
    check(model != nullptr
              ? evenly_collector_init(model, &options, memory.data(), size, &collector, &error)
              : evenly_collector_cold_init(stream.columns, &options, &fitting, memory.data(), size,
                                           &collector, &error));
    std::vector<evenly_decision> decisions(count);
    for (int64_t first = 0; first < count; first += round_rows) {
        const Rows rows(stream, first, std::min(round_rows, count - first), Random(seed));
        check(evenly_collector_offer(collector, &rows.matrix, rows.label_data(), &decisions[first],
                                     &error));
        evenly_progress progress{};
        progress.struct_size = sizeof progress;
        while (progress.done == 0)
            check(evenly_collector_step(collector, nullptr, &progress, &error));
    }
    return decisions;
}

std::vector<int64_t> alarms_in(const std::vector<evenly_decision> &decisions) {
    std::vector<int64_t> rows;
    for (size_t row = 0; row < decisions.size(); ++row)
        if ((decisions[row].flags & EVENLY_DECISION_DRIFT) != 0) rows.push_back(row);
    return rows;
}

void false_alarms(const std::vector<Stream> &streams, int64_t rows) {
    std::printf("alarms in %lld unchanged rows: with a model, and cold\n",
                static_cast<long long>(rows));
    for (const Stream &stream : streams) {
        const Model model(stream);
        std::printf("%-28s", stream.name);
        for (const double stated : {1e3, 1e4, 1e6})
            std::printf("  stated %.0f: %zu, %zu", stated,
                        alarms_in(collect(stream, model.handle, rows, 0, stated)).size(),
                        alarms_in(collect(stream, nullptr, rows, 0, stated)).size());
        std::printf("\n");
    }
}

void steady() {
    false_alarms({{"2 columns", 2},
                  {"16 columns", 16},
                  {"100 columns", 100},
                  {"4 columns, rounded", 4, [](int64_t, double z) { return std::round(z); }},
                  {"2 columns of 0 or 1", 2, [](int64_t, double z) { return z > 0.5 ? 1 : 0; }}},
                 300000);
}

void classes() {
    Stream stream{"16 columns, 10,000 classes", 16};
    stream.classes = 10000;
    stream.label = [](int64_t, double u) { return static_cast<int32_t>(10000 * u); };
    false_alarms({stream}, 30000);
}

constexpr int64_t change_row = 10000;

Stream changed(const char *name, double shift, double factor, int64_t rows = INT32_MAX) {
    return {name, 8, [=](int64_t row, double z) {
                return row >= change_row && row < change_row + rows ? shift + factor * z : z;
            }};
}

Stream with_new_class(const char *name, double share) {
    Stream stream{name, 8};
    stream.classes = 3;
    stream.label = [=](int64_t row, double u) {
        return row >= change_row && u < share ? 2 : u < 0.5 ? 1 : 0;
    };
    return stream;
}

void changes() {
    constexpr uint64_t seeds = 10;
    std::printf(
        "a change of 8 columns, 10 runs: runs with no, one and more alarms; median delay\n");
    for (const Stream &stream :
         {changed("moved by 0.5", 0.5, 1), changed("moved by 1", 1, 1), changed("moved by 3", 3, 1),
          changed("scaled by 1.2", 0, 1.2), changed("scaled by 0.8", 0, 0.8),
          changed("moved by 3 for 500 rows", 3, 1, 500), with_new_class("a new class, 30%", 0.3),
          with_new_class("a new class, 3%", 0.03)}) {
        const Model model(stream);
        std::printf("%-26s", stream.name);
        for (const bool cold : {false, true}) {
            int runs[3] = {};
            std::vector<long long> delays;
            for (uint64_t seed = 0; seed < seeds; ++seed) {
                const auto alarms =
                    alarms_in(collect(stream, cold ? nullptr : model.handle, 25000, seed));
                ++runs[std::min<size_t>(alarms.size(), 2)];
                if (!alarms.empty()) delays.push_back(alarms[0] + 1 - change_row);
            }
            std::sort(delays.begin(), delays.end());
            std::printf("  %s %2d %2d %2d; %5lld", cold ? "cold" : "model", runs[0], runs[1],
                        runs[2], delays.empty() ? -1 : delays[delays.size() / 2]);
        }
        std::printf("\n");
    }
}

// The true mean log-density is -(1 + log 2 pi) / 2 - log(deviation) for each column.
void recovery() {
    constexpr uint64_t seeds = 5;
    constexpr int64_t window = 1500;
    std::printf("nats lost by a cold start's model, in each 1,500 rows after a change\n");
    for (const auto &[stream, deviation] :
         {std::pair{changed("moved by 0.5", 0.5, 1), 1.0},
          {changed("moved by 3", 3, 1), 1.0},
          {changed("scaled by 2", 0, 2), 2.0},
          {changed("scaled by 0.5", 0, 0.5), 0.5},
          {changed("scaled by 5 for 700 rows", 0, 5, 700), 1.0},
          {Stream{"the first 200 rows moved", 8,
                  [](int64_t row, double z) { return row < 200 ? z + 3 : z; }},
           1.0}}) {
        std::vector<double> lost(5, -stream.columns * (1.4189385 + std::log(deviation)));
        for (uint64_t seed = 0; seed < seeds; ++seed) {
            const auto decisions = collect(stream, nullptr, change_row + 5 * window, seed);
            for (int64_t i = 0; i < 5 * window; ++i)
                lost[i / window] -= decisions[change_row + i].log_density / (window * seeds);
        }
        std::printf("%-26s", stream.name);
        for (const double nats : lost) std::printf(" %7.2f", nats);
        std::printf("\n");
    }
}

} // namespace

int main(int count, char **arguments) {
    const std::string chosen = count > 1 ? arguments[1] : "";
    if (chosen.empty() || chosen == "steady") steady();
    if (chosen.empty() || chosen == "classes") classes();
    if (chosen.empty() || chosen == "changes") changes();
    if (chosen.empty() || chosen == "recovery") recovery();
}
