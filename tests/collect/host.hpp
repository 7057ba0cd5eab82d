// A host that drives collectors through the C ABI, and the streams that it offers them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <vector>

#include "support/api.hpp"

constexpr int64_t columns = 3;
using Row = std::array<double, columns>;
using Buffer = std::vector<uint8_t>;
using Decisions = std::vector<evenly_decision>;

inline Row normal_row(int64_t i, double mean = 0, double deviation = 1) {
    Row row{};
    for (int64_t j = 0; j < columns; ++j)
        row[j] = mean + deviation * evenly::Random(11).normal(i * columns + j);
    return row;
}

// Whether row i is among a random `share` of the rows.
inline bool among(int64_t i, double share) { return evenly::Random(12).uniform(i) < share; }

template <class Make> std::vector<Row> make_rows(int64_t count, Make make) {
    std::vector<Row> rows(count);
    for (int64_t i = 0; i < count; ++i) rows[i] = make(i);
    return rows;
}
inline std::vector<Row> normal_rows(int64_t count) {
    return make_rows(count, [](int64_t i) { return normal_row(i); });
}

// Slow waves with a little noise, as from a room's sensors.
inline std::vector<Row> wavy_rows(int64_t count) {
    return make_rows(count, [](int64_t i) {
        Row row = normal_row(i, 0, 0.02);
        for (int64_t j = 0; j < columns; ++j) row[j] += std::sin(i / (60.0 + 37 * j));
        return row;
    });
}

inline evenly_collector_options with_rate(double rate) {
    evenly_collector_options options;
    REQUIRE(evenly_collector_options_init(sizeof options, &options, nullptr) == EVENLY_OK);
    options.rate = rate;
    return options;
}
inline evenly_collector_options with_slots(int64_t slots) {
    evenly_collector_options options = with_rate(1);
    options.keep = slots;
    return options;
}

inline evenly_fit_options quick_fit(int32_t classes = 0) {
    evenly_fit_options options = testing::small_flow(3);
    options.layers = 1;
    options.hidden = 8;
    options.classes = classes;
    return options;
}

// A model of standard normal rows.
const evenly_model *normal_model();

inline evenly_stream plain_stream() {
    auto stream = testing::sized<evenly_stream>();
    stream.columns = columns;
    return stream;
}

struct Pick {
    int64_t row;
    double probability;
};

class Host {
  public:
    // Under cover, with no models.
    explicit Host(const evenly_collector_options &options,
                  const evenly_stream &stream = plain_stream());
    Host(const evenly_model *model, const evenly_collector_options &options);
    Host(const evenly_collector_options &options, const evenly_fit_options &fit_options);
    // `model` is null for a state saved from a cold start.
    Host(const evenly_model *model, const Buffer &state);

    evenly_collector *collector = nullptr;

    // Offers rows [first, last) in batches. Before each row whose number is a multiple of 256, it
    // runs up to `steps` steps.
    Decisions offer(const std::vector<Row> &rows, int64_t first, int64_t last, int64_t batch = 256,
                    int steps = 1000, const int32_t *labels = nullptr);
    Decisions offer(const std::vector<Row> &rows) { return offer(rows, 0, rows.size()); }

    evenly_collector_info info() const;
    Buffer save() const;
    // The rows that a reservoir holds or, with a rate, that these latest decisions kept.
    std::vector<Pick> picks(const Decisions &decisions) const;
    std::vector<int64_t> kept(const Decisions &decisions) const;

  private:
    testing::Buffer memory_;
};

// The rows of several reservoirs that `evenly_merge` chooses.
std::vector<evenly_merged_row> merged(const std::vector<Buffer> &states, int64_t keep);

template <class Test> double share_of(const std::vector<int64_t> &rows, Test test) {
    return static_cast<double>(std::count_if(rows.begin(), rows.end(), test)) / rows.size();
}

inline bool same_bits(const Decisions &a, const Decisions &b) {
    return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof a[0]) == 0;
}
