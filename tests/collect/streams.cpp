#include <cmath>

#include "host.hpp"

namespace {

double squared_norm(const Row &row) { return row[0] * row[0] + row[1] * row[1] + row[2] * row[2]; }

// A chi-squared variable with three degrees of freedom is above this 5% of the time.
bool in_outer_twentieth(const Row &row) { return squared_norm(row) > 7.815; }

int64_t first_flagged(const Decisions &decisions, uint32_t flag) {
    return std::find_if(decisions.begin(), decisions.end(),
                        [&](const evenly_decision &one) { return (one.flags & flag) != 0; }) -
           decisions.begin();
}

} // namespace

TEST_CASE("every kind of collector prefers rare rows" * doctest::test_suite("long")) {
    const auto rows = normal_rows(20000);
    for (const evenly_collector_options &options : {with_rate(0.02), with_slots(400)}) {
        Host fixed(normal_model(), options);
        Host cold(options, quick_fit());
        for (Host *host : {&fixed, &cold}) {
            const auto kept = host->kept(host->offer(rows));
            CHECK(kept.size() == doctest::Approx(400).epsilon(0.05));
            CHECK(share_of(kept, [&](int64_t i) { return in_outer_twentieth(rows[i]); }) > 0.3);
            CHECK(host->info().drift_alarms == 0);
            CHECK(host->info().stuck_rows == 0);
        }
        CHECK(cold.info().fits == 4); // at 256, 1024, 4096 and 16384 rows
    }
}

TEST_CASE("a decision's log-density is close to the true one") {
    const auto rows = normal_rows(500);
    const Decisions decisions = Host(normal_model(), with_rate(0.1)).offer(rows);
    double total_error = 0;
    for (size_t i = 0; i < rows.size(); ++i)
        total_error += std::fabs(decisions[i].log_density + squared_norm(rows[i]) / 2 + 2.7568);
    CHECK(total_error / rows.size() < 0.2);
}

TEST_CASE("over many seeds, a row is kept as often as the collector reports" *
          doctest::test_suite("long")) {
    const auto rows = normal_rows(100);
    const int trials = 1000;
    for (evenly_collector_options options : {with_rate(0.2), with_slots(20)}) {
        std::vector<double> counts(rows.size());
        std::vector<double> reported(rows.size());
        for (options.seed = 0; options.seed < trials; ++options.seed) {
            Host host(normal_model(), options);
            const Decisions decisions = host.offer(rows);
            const auto kept = host.kept(decisions);
            std::array<double, 20> held{};
            if (options.keep > 0)
                evenly_collector_read(host.collector, 20, nullptr, held.data(), nullptr);
            for (size_t i = 0; i < kept.size(); ++i) {
                counts[kept[i]] += 1;
                reported[kept[i]] = options.keep > 0 ? held[i] : decisions[kept[i]].probability;
            }
        }
        for (size_t i = 0; i < rows.size(); ++i) {
            const double p = reported[i];
            CHECK(p > 0);
            CHECK(std::fabs(counts[i] / trials - p) <= 4.5 * std::sqrt(p * (1 - p) / trials));
        }
    }
}

TEST_CASE("through a sudden shift the rate holds in every window, and the shift is flagged" *
          doctest::test_suite("long")) {
    const int64_t shift = 100000;
    const int64_t window = 50000; // 10,000 keeps
    const auto rows =
        make_rows(2 * shift, [&](int64_t i) { return normal_row(i, i < shift ? 0 : 4); });
    Host fixed(normal_model(), with_rate(0.2));
    Host cold(with_rate(0.2), quick_fit());
    for (Host *host : {&fixed, &cold}) {
        const Decisions decisions = host->offer(rows);
        int64_t kept = 0;
        int64_t worst = 0;
        for (int64_t i = 0; i < 2 * shift; ++i) {
            kept += decisions[i].keep - (i >= window ? decisions[i - window].keep : 0);
            if (i >= window) worst = std::max(worst, std::abs(kept - 10000));
        }
        CHECK(worst < 500);
        CHECK(first_flagged(decisions, EVENLY_DECISION_DRIFT) >= shift);
        CHECK(first_flagged(decisions, EVENLY_DECISION_DRIFT) < shift + 50);
        CHECK(host->info().drift_alarms == 1);
    }
}

TEST_CASE("decisions do not depend on how the rows are cut into batches") {
    const auto rows = normal_rows(1500);
    for (const evenly_collector_options &options : {with_rate(0.1), with_slots(30)}) {
        const Decisions whole = Host(options, quick_fit()).offer(rows);
        const Decisions covered = Host(options).offer(rows);
        for (const int64_t batch : {1, 67}) {
            CHECK(same_bits(Host(options, quick_fit()).offer(rows, 0, 1500, batch), whole));
            CHECK(same_bits(Host(options).offer(rows, 0, 1500, batch), covered));
        }
    }
}

TEST_CASE("decisions do not depend on the size of a step") {
    const auto rows =
        make_rows(1500, [](int64_t i) { return normal_row(i, among(i, 0.4) ? 8 : 0); });
    evenly_fit_options small_steps = quick_fit();
    small_steps.step_rows = 1;
    CHECK(same_bits(Host(with_rate(0.1), small_steps).offer(rows, 0, 1500, 256, 100000),
                    Host(with_rate(0.1), quick_fit()).offer(rows)));
}

TEST_CASE("a rate of 1 keeps every row, even of a stuck sensor") {
    const auto rows =
        make_rows(400, [](int64_t i) { return normal_row(std::min<int64_t>(i, 99)); });
    Host rare(normal_model(), with_rate(1));
    Host cover(with_rate(1));
    for (Host *host : {&rare, &cover}) {
        const auto picks = host->picks(host->offer(rows));
        CHECK(picks.size() == 400);
        CHECK(picks.back().probability == 1);
    }
}

TEST_CASE("a short run keeps its share, and its first rows no more than theirs" *
          doctest::test_suite("long")) {
    const auto rows = normal_rows(10000);
    const auto is_early = [](int64_t i) { return i < 1024; };
    for (const int32_t method : {EVENLY_COLLECT_COVER, EVENLY_COLLECT_RARE}) {
        CAPTURE(method);
        evenly_collector_options rate = with_rate(0.002), slots = with_slots(200);
        rate.method = slots.method = method;
        Host gate(rate, quick_fit());
        Host reservoir(slots, quick_fit());
        gate.offer(rows);
        CHECK(std::abs(gate.info().kept - 20) <= 2);
        CHECK(share_of(reservoir.kept(reservoir.offer(rows)), is_early) < 0.17);
    }
}

TEST_CASE("a host that never steps gets a uniform sample") {
    Host host(with_rate(0.25), quick_fit());
    const Decisions decisions = host.offer(normal_rows(1000), 0, 1000, 256, 0);
    CHECK(host.info().fit_pending == 1);
    CHECK(host.info().kept == 250);
    CHECK(decisions.back().probability == 0.25);
    CHECK(std::isnan(decisions.back().log_density));
    const evenly_model *model = nullptr;
    CHECK(evenly_collector_model(host.collector, &model, nullptr) == EVENLY_NOT_READY);
}

TEST_CASE("a stream that never settles is fitted less and less often" *
          doctest::test_suite("long")) {
    const auto rows = make_rows(60000, [](int64_t i) { return normal_row(i, i / 200.0); });
    Host host(with_rate(0.01), quick_fit());
    host.offer(rows);
    CHECK(host.info().drift_alarms > 0);
    CHECK(host.info().fits < 12);
}

TEST_CASE("with labels, a small class gets its share, and a new class is novel") {
    std::vector<int32_t> labels(20000);
    for (size_t i = 0; i < labels.size(); ++i) labels[i] = among(i, 0.05) ? 2 : 1;
    labels.back() = 0;
    const auto rows = normal_rows(labels.size());
    Host host(with_slots(300), quick_fit(3));
    const Decisions decisions = host.offer(rows, 0, rows.size(), 256, 1000, labels.data());
    CHECK(share_of(host.kept(decisions), [&](int64_t i) { return labels[i] == 2; }) > 0.35);
    CHECK(decisions.back().flags == EVENLY_DECISION_NOVEL);
    CHECK(decisions.back().log_density == -HUGE_VAL);
    CHECK(decisions.back().weight > 10);
}
