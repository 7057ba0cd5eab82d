#include <set>
#include <string>

#include "host.hpp"

TEST_CASE("an event keeps the rows around it, within the budget and the longest gap") {
    const auto rows = normal_rows(10000);
    evenly_collector_options options = with_rate(0.1);
    options.before = 3;
    options.after = 4;
    options.max_gap = 150;
    Host cover(options);
    Host rare(normal_model(), options);
    for (Host *host : {&cover, &rare}) {
        const Decisions decisions = host->offer(rows);
        const auto kept = host->kept(decisions);
        const std::set<int64_t> distinct(kept.begin(), kept.end());
        CHECK(distinct.size() == kept.size());
        CHECK(kept.size() == doctest::Approx(1000).epsilon(0.05));
        int64_t events = 0, longest = 0;
        for (int64_t i = 3; i + 4 < 10000; ++i) {
            if (decisions[i].keep == 0 || (decisions[i].flags & EVENLY_DECISION_FORCED) != 0)
                continue;
            ++events;
            CHECK(std::distance(distinct.lower_bound(i - 3), distinct.upper_bound(i + 4)) == 8);
        }
        for (size_t i = 1; i < kept.size(); ++i) longest = std::max(longest, kept[i] - kept[i - 1]);
        CHECK(events > 80);
        CHECK(longest == 150 - 3); // the row that ends a gap brings those before it
    }
}

TEST_CASE("a stuck sensor still gives a row after the longest gap") {
    evenly_collector_options options = with_rate(0.05);
    options.max_gap = 100;
    Host host(options);
    const auto kept = host.kept(host.offer(std::vector<Row>(3000, Row{1, 2, 3})));
    CHECK(std::count_if(kept.begin(), kept.end(), [](int64_t i) { return i >= 1000; }) == 20);
}

TEST_CASE("a window finds a change of rhythm that no single row shows") {
    const auto is_odd = [](int64_t i) { return i / 32 % 60 == 59; };
    const auto rows = make_rows(32 * 300, [&](int64_t i) {
        Row row = normal_row(i, 0, 0.05);
        row[0] += std::sin(i * (is_odd(i) ? 1.9 : 0.4));
        return row;
    });
    for (evenly_collector_options options : {with_rate(0.05), with_slots(32 * 15)}) {
        options.window = 32;
        Host host(options);
        const auto kept = host.kept(host.offer(rows));
        CHECK(std::count_if(kept.begin(), kept.end(), is_odd) == 5 * 32);
        for (size_t i = 0; i < kept.size(); ++i)
            REQUIRE(kept[i] == kept[i / 32 * 32] / 32 * 32 + static_cast<int64_t>(i % 32));
    }
}

TEST_CASE("options that do not suit one another are refused, with the reason") {
    evenly_collector_options options = with_slots(10);
    std::string reason;
    SUBCASE("rows before, in a reservoir") {
        options.before = 1;
        reason = "need a rate";
    }
    SUBCASE("slots for part of a window") {
        options.window = 4;
        reason = "multiple of window";
    }
    SUBCASE("a gap that the rate cannot pay for") {
        options = with_rate(0.01);
        options.max_gap = 50;
        reason = "alone keeps 0.02";
    }
    SUBCASE("a method that needs models") {
        options.method = EVENLY_COLLECT_RARE;
        reason = "need models";
    }
    const evenly_stream stream = plain_stream();
    size_t size = 0;
    evenly_error error;
    REQUIRE(evenly_collector_cover_size(&stream, &options, &size, &error) == EVENLY_BAD_ARGUMENT);
    CHECK(std::string(error.message).find(reason) != std::string::npos);
}
