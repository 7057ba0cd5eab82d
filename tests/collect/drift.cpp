#include <doctest/doctest.h>

#include "base/random.hpp"
#include "collect/drift.hpp"

using namespace evenly;

namespace {

// Here a row's log-density is 100 times its quantile.
struct Watched {
    std::array<double, Profile::steps + 1> quantiles{};
    Profile profile{{quantiles.data(), Profile::steps + 1}, 100000};

    Watched() {
        for (int64_t step = 0; step <= Profile::steps; ++step)
            quantiles[step] = 100.0 * step / Profile::steps;
    }

    // The mean rows between alarms, after `usual` rows as the model expects, when `shape` turns a
    // uniform number into a quantile.
    template <class Shape>
    double mean_run(double false_alarm_rows, int64_t usual, int64_t rows, Shape shape) {
        DriftAlarm alarm(profile, false_alarm_rows);
        for (int64_t row = 0; row < usual; ++row)
            alarm.observe(profile, 100 * Random(1).uniform(row));
        double alarms = 0;
        for (int64_t row = 0; row < rows; ++row)
            alarms += alarm.observe(profile, 100 * shape(Random(2).uniform(row))) ? 1 : 0;
        return rows / alarms;
    }
};

} // namespace

TEST_CASE("false alarms are no more frequent than stated") {
    for (const double stated : {10.0, 100.0, 1000.0})
        CHECK(Watched().mean_run(stated, 0, 300000, [](double u) { return u; }) >= stated);
}

TEST_CASE("a stream that has moved, widened or narrowed raises an alarm soon") {
    Watched watched;
    CHECK(watched.mean_run(1e6, 3000, 20000, [](double u) { return u - 2; }) < 10);
    CHECK(watched.mean_run(1e6, 3000, 20000, [](double u) { return u * u; }) < 200);
    CHECK(watched.mean_run(1e6, 3000, 20000, [](double u) { return std::sqrt(u); }) < 400);
    CHECK(watched.mean_run(1e6, 3000, 20000, [](double u) { return 0.03 + 0.97 * u; }) < 2500);
}

TEST_CASE("from the first row, an overfitted model raises no alarm but a wrong one does") {
    Watched watched;
    const auto five_times_the_tail = [](double u) { return std::pow(u, 1.65); };
    CHECK(std::isinf(watched.mean_run(1e6, 0, 200000, five_times_the_tail)));
    CHECK(watched.mean_run(1e6, 0, 20000, [](double u) { return std::pow(u, 4); }) < 200);
}

TEST_CASE("rows that share one log-density raise no alarm") {
    Watched watched;
    watched.quantiles.fill(50);
    CHECK(std::isinf(watched.mean_run(10, 0, 5000, [](double u) { return 0.5 + 1e-6 * u; })));
}
