#include "collect/drift.hpp"

#include "host.hpp"

using namespace evenly;

namespace {

struct Found {
    int64_t changes = 0;
    std::vector<int64_t> alarms; // their rows
};

// `score` is a function of the row's number and a standard normal value.
template <class Score>
Found watch(int64_t rows, Score score, double false_alarm_rows = 1e6, uint64_t seed = 0) {
    DriftAlarm alarm(false_alarm_rows, Random(seed).stream(1));
    Found found;
    for (int64_t row = 0; row < rows; ++row) {
        const auto finding =
            alarm.observe(row, static_cast<float>(score(row, Random(seed).normal(row))));
        found.changes += finding.changed ? 1 : 0;
        if (finding.alarm) found.alarms.push_back(row);
    }
    return found;
}

// The first finding under a new model, of whose rows `share` are novel.
DriftAlarm::Finding try_model(DriftAlarm &alarm, double share) {
    alarm.note_new_model();
    for (int64_t row = 0; row < 3000; ++row) {
        const auto finding =
            alarm.observe(row, 0, among(row, share) ? Novelty::novel : Novelty::known);
        if (finding.changed) return finding;
    }
    return {};
}

double mean_log_density(const Decisions &decisions, int64_t first) {
    double sum = 0;
    for (size_t row = first; row < decisions.size(); ++row) sum += decisions[row].log_density;
    return sum / static_cast<double>(decisions.size() - first);
}

constexpr double normal_mean_log_density = -1.4189 * columns;

} // namespace

TEST_CASE("false changes are no more frequent than stated, with ties and infinities too") {
    using Score = double (*)(int64_t, double);
    const Score scores[] = {
        [](int64_t, double z) { return z; },
        [](int64_t, double z) { return std::round(z); },
        [](int64_t, double) { return 5e20; },
        [](int64_t, double z) { return z < 1 ? -HUGE_VAL : z; },
        [](int64_t, double z) { return z > 0 ? HUGE_VAL : z; },
    };
    for (const Score score : scores)
        for (const double stated : {10.0, 100.0, 1000.0}) {
            const int64_t changes = watch(100000, score, stated).changes;
            CHECK(changes > 0);
            CHECK(changes <= 100000 / stated);
        }
}

TEST_CASE("scores that have moved, widened, narrowed or lost their tail raise one alarm, soon") {
    struct Change {
        double (*score)(double);
        int64_t delay;
    };
    const Change changes[] = {
        {[](double z) { return z - 10; }, 15},
        {[](double z) { return z + 10; }, 40},
        {[](double z) { return z - 1; }, 150},
        {[](double z) { return 2 * z; }, 200},
        {[](double z) { return z / 3; }, 1500},
        {[](double z) { return z > 1.3 ? -HUGE_VAL : z; }, 200},
    };
    for (const Change &change : changes)
        for (uint64_t seed = 0; seed < 3; ++seed) {
            const auto score = [&](int64_t row, double z) {
                return row < 5000 ? z : change.score(z);
            };
            const Found found = watch(20000, score, 1e6, seed);
            REQUIRE(found.alarms.size() == 1);
            CHECK(found.alarms[0] >= 5000);
            CHECK(found.alarms[0] < 5000 + change.delay);
        }
}

TEST_CASE("changes that lie well apart each raise an alarm, and a short burst raises one") {
    const auto stairs = [](int64_t row, double z) { return row / 5000 % 2 == 0 ? z : z - 4; };
    CHECK(watch(55000, stairs).alarms.size() == 10);
    const auto bursts = [](int64_t row, double z) { return row % 6000 < 5500 ? z : z - 4; };
    CHECK(watch(60000, bursts).alarms.size() == 10);
}

TEST_CASE("a stream that keeps changing falls silent, and is heard again once it has been calm") {
    for (const int64_t period : {300, 1500, 3000}) {
        const auto score = [&](int64_t row, double z) {
            if (row >= 100000) return row < 120000 ? z : z - 9;
            return row / period % 2 == 0 ? z : z - 4;
        };
        const Found found = watch(121000, score);
        CHECK(found.changes >= 100000 / period);
        REQUIRE(found.alarms.size() >= 2);
        CHECK(found.alarms.size() <= 4);
        CHECK(found.alarms.back() >= 120000);
    }
}

TEST_CASE("from its first row, an overfitted model raises no alarm but a wrong one does") {
    DriftAlarm alarm(1e6, Random());
    CHECK_FALSE(try_model(alarm, 0.4).changed);
    CHECK(try_model(alarm, 0.9).alarm);
}

TEST_CASE("a model that fails after a change is part of that change") {
    DriftAlarm alarm(1e6, Random());
    REQUIRE(try_model(alarm, 1).alarm);
    for (int64_t row = 0; row < 3000; ++row) alarm.observe(row, 0);
    const DriftAlarm::Finding finding = try_model(alarm, 1);
    CHECK(finding.changed);
    CHECK_FALSE(finding.alarm);
}

TEST_CASE("a stream that is far from a fixed model from its first row raises one alarm") {
    Host host(normal_model(), with_rate(0.1));
    host.offer(make_rows(5000, [](int64_t i) { return normal_row(i, 5); }));
    CHECK(host.info().drift_alarms == 1);
    CHECK(host.info().last_drift_row < 60);
}

TEST_CASE("a cold start raises one alarm for one change, and learns the new stream") {
    for (const auto &[mean, deviation] : {std::pair{4.0, 1.0}, {0.0, 0.3}}) {
        std::vector<Row> rows = normal_rows(7000);
        for (int64_t i = 3000; i < 7000; ++i) rows[i] = normal_row(i, mean, deviation);
        Host host(with_rate(0.1), quick_fit());
        const Decisions decisions = host.offer(rows);
        CHECK(host.info().drift_alarms == 1);
        CHECK(mean_log_density(decisions, 5000) >
              normal_mean_log_density - columns * std::log(deviation) - 0.2);
    }
}

TEST_CASE("a cold start forgets a burst that ended while its sample was drawn") {
    const auto rows =
        make_rows(8000, [](int64_t i) { return normal_row(i, i >= 3000 && i < 3800 ? 6 : 0); });
    Host host(with_rate(0.1), quick_fit());
    CHECK(mean_log_density(host.offer(rows), 6500) > normal_mean_log_density - 0.1);
    CHECK(host.info().drift_alarms == 1);
}

TEST_CASE("a cold start forgets rows that stopped coming before its first model") {
    const auto rows = make_rows(5000, [](int64_t i) { return normal_row(i, i < 100 ? 6 : 0); });
    Host host(with_rate(0.1), quick_fit());
    const Decisions decisions = host.offer(rows);
    double weight = 0;
    for (int64_t row = 2000; row < 5000; ++row) weight += decisions[row].weight / 3000;
    CHECK(weight == doctest::Approx(1).epsilon(0.15));
    CHECK(host.info().drift_alarms == 0);
}

TEST_CASE("far more classes than a sample can hold raise no alarm") {
    constexpr int32_t classes = 10000;
    std::vector<int32_t> labels(6000);
    for (size_t i = 0; i < labels.size(); ++i)
        labels[i] = static_cast<int32_t>(Random(3).below(i, classes));
    Host host(with_rate(0.1), quick_fit(classes));
    host.offer(normal_rows(6000), 0, 6000, 256, 1000, labels.data());
    CHECK(host.info().fits == 3);
    CHECK(host.info().drift_alarms == 0);
}
