// Sums over the kept rows, each weighed by one over its probability, must average to the true sums.
#include "host.hpp"

namespace {

constexpr int seeds = 200;
constexpr int64_t stream_rows = 1500;

// The number of rows, and two sums that the choice of rows would bias.
struct Sums {
    std::array<double, 3> values{};

    void add(const Row &row, double probability) {
        values[0] += 1 / probability;
        values[1] += row[0] * row[0] / probability;
        values[2] += (std::fabs(row[1]) < 0.5 ? 1 : 0) / probability;
    }
};

// `error_of(seed)` gives an estimate less the truth.
template <class ErrorOf> void check_unbiased(ErrorOf error_of) {
    Sums total, squares;
    for (uint64_t seed = 0; seed < seeds; ++seed) {
        const Sums error = error_of(seed);
        for (size_t k = 0; k < 3; ++k) {
            total.values[k] += error.values[k];
            squares.values[k] += error.values[k] * error.values[k];
        }
    }
    for (size_t k = 0; k < 3; ++k) {
        const double mean = total.values[k] / seeds;
        const double error = std::sqrt((squares.values[k] / seeds - mean * mean) / seeds);
        CHECK(std::fabs(mean) < 4 * error + 1e-6);
        CHECK(error < 0.05 * stream_rows); // or any bias would pass
    }
}

} // namespace

TEST_CASE("estimates are unbiased under any budget" * doctest::test_suite("long")) {
    evenly_collector_options runs = with_rate(0.3), windows = with_slots(300);
    runs.before = 2;
    runs.after = 1;
    runs.max_gap = 40;
    windows.window = 3;
    for (const auto &rows : {normal_rows(stream_rows), wavy_rows(stream_rows)}) {
        for (evenly_collector_options options : {with_rate(0.2), with_slots(200), runs, windows}) {
            for (const bool covers : {true, false}) {
                if (!covers && options.window > 1) continue;
                CAPTURE(covers);
                CAPTURE(options.rate);
                CAPTURE(options.keep);
                check_unbiased([&](uint64_t seed) {
                    options.seed = seed;
                    Host host = covers ? Host(options) : Host(normal_model(), options);
                    const auto picks = host.picks(host.offer(rows));
                    const int64_t settled = stream_rows - host.info().waiting;
                    Sums error;
                    for (const Pick &pick : picks) error.add(rows[pick.row], pick.probability);
                    for (int64_t i = 0; i < settled; ++i) error.add(rows[i], -1);
                    return error;
                });
            }
        }
    }
}

TEST_CASE("estimates are unbiased after a merge of devices with one seed" *
          doctest::test_suite("long")) {
    const std::vector<Row> streams[] = {normal_rows(900), wavy_rows(500), normal_rows(100)};
    check_unbiased([&](uint64_t seed) {
        evenly_collector_options options = with_slots(150);
        options.seed = seed;
        std::vector<Buffer> states;
        Sums error;
        for (const auto &rows : streams) {
            Host host = states.empty() ? Host(normal_model(), options) : Host(options);
            host.offer(rows);
            states.push_back(host.save());
            for (const Row &row : rows) error.add(row, -1);
        }
        for (const evenly_merged_row &row : merged(states, 200))
            error.add(streams[row.state][row.row], row.probability);
        return error;
    });
}
