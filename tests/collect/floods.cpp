#include <cmath>

#include "host.hpp"

namespace {

constexpr int64_t stream_rows = 24000;

bool in_middle_third(int64_t i) { return i / (stream_rows / 3) == 1; }
bool fifth_from_then_on(int64_t i) { return i >= stream_rows / 3 && among(i, 0.2); }

// The largest share of the kept rows that a flood gets from any kind of collector.
template <class InFlood, class Make>
double worst_share(InFlood in_flood, Make flood_row, bool under_cover_too = true) {
    const auto rows = make_rows(
        stream_rows, [&](int64_t i) { return in_flood(i) ? flood_row(i) : normal_row(i); });
    double worst = 0;
    for (const evenly_collector_options &options : {with_rate(0.02), with_slots(400)}) {
        Host fixed(normal_model(), options);
        Host cold(options, quick_fit());
        Host cover(options);
        std::vector<Host *> hosts = {&fixed, &cold};
        if (under_cover_too) hosts.push_back(&cover);
        for (Host *host : hosts)
            worst = std::max(worst, share_of(host->kept(host->offer(rows)), in_flood));
    }
    return worst;
}

} // namespace

TEST_CASE("a stuck sensor gets almost none of the budget, at a common, rare or absurd value" *
          doctest::test_suite("long")) {
    for (const double value : {0.1, 2.2, 1e6}) {
        CAPTURE(value);
        for (const double noise : {0.0, 1e-3}) {
            const auto stuck = [&](int64_t i) { return normal_row(i, value, noise); };
            CHECK(worst_share(in_middle_third, stuck) < 0.05);
            CHECK(worst_share(fifth_from_then_on, stuck) < 0.05);
        }
    }
}

TEST_CASE("a sensor that is stuck from the start does not hold the reservoir or spoil the fit" *
          doctest::test_suite("long")) {
    const auto in_first_third = [](int64_t i) { return i < stream_rows / 3; };
    CHECK(worst_share(in_first_third, [](int64_t) { return Row{5, 5, 5}; }) < 0.05);
}

TEST_CASE("under rare, junk gets little more than its share of the stream, or a quarter" *
          doctest::test_suite("long")) {
    const auto junk = [](int64_t i) { return normal_row(i, 0, 100); };
    CHECK(worst_share(in_middle_third, junk, false) < 0.5);
    CHECK(worst_share(fifth_from_then_on, junk, false) < 0.35);
}

TEST_CASE("without the guards, floods do take the budget") {
    evenly_collector_options options = with_slots(400);
    options.repeat_distance = -1;
    options.novel_share = 1;
    const auto rows = make_rows(stream_rows, [](int64_t i) {
        return in_middle_third(i) ? Row{9, 9, 9} : normal_row(i);
    });
    Host host(normal_model(), options);
    CHECK(share_of(host.kept(host.offer(rows)), in_middle_third) > 0.6);
    CHECK(host.info().flood_rows == 0);
}

TEST_CASE("a few distinct values still get the whole rate" * doctest::test_suite("long")) {
    const auto rows = make_rows(50000, [](int64_t i) {
        return Row{among(i, 0.5) ? 1.0 : 0.0, among(i + 1000000, 0.3) ? 1.0 : 0.0, 0};
    });
    Host rare(with_rate(0.2), quick_fit());
    Host cover(with_rate(0.2));
    for (Host *host : {&rare, &cover})
        CHECK(host->kept(host->offer(rows)).size() == doctest::Approx(10000).epsilon(0.05));
}

TEST_CASE("a smooth signal is not taken for a stuck one") {
    const auto rows = make_rows(20000, [](int64_t i) {
        return Row{std::sin(i * 1e-4), std::cos(i * 1e-4), std::sin(i * 3e-4)};
    });
    Host host(normal_model(), with_rate(0.01));
    host.offer(rows);
    CHECK(host.info().stuck_rows == 0);
}

TEST_CASE("the largest and smallest numbers leave every probability above 0") {
    const auto rows = make_rows(3000, [](int64_t i) {
        if (i % 50 == 1) return Row{1.7e308, -1.7e308, 5e-324};
        return i % 50 == 2 ? Row{-1.7e308, 1.7e308, 0} : normal_row(i);
    });
    Host rare(with_rate(0.1), quick_fit());
    Host cover(with_rate(0.1));
    Host reservoir(with_slots(30));
    for (Host *host : {&rare, &cover, &reservoir}) {
        const Decisions decisions = host->offer(rows);
        CHECK(std::all_of(decisions.begin(), decisions.end(),
                          [](const evenly_decision &one) { return one.probability > 0; }));
        CHECK(Host(nullptr, host->save()).info().rows == 3000);
    }
}

TEST_CASE("rows that the model takes for junk weigh less than ordinary ones, not more") {
    evenly_weight_options weighing;
    evenly_weight_options_init(EVENLY_PRESET_DEFAULT, sizeof weighing, &weighing, nullptr);
    evenly_collector_options options = with_rate(0.1);
    options.uniform_share = 0;
    options.novel_share = 1;
    options.repeat_distance = -1;
    for (const double junk : {0.0, 0.05}) {
        weighing.junk_fraction = junk;
        const testing::Fitted model(testing::normal_table(4000, columns), quick_fit(), &weighing);
        Host host(model.handle, options);
        const double far = host.offer({Row{3, 3, 3}})[0].weight;
        CHECK((junk > 0 ? far == doctest::Approx(0.01) : far > 5));
        double sum = 0;
        for (const evenly_decision &decision : host.offer(normal_rows(4000)))
            sum += decision.weight;
        CHECK(sum / 4000 == doctest::Approx(1).epsilon(0.1));
    }
}
