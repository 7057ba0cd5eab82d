#include "host.hpp"

namespace {

bool is_spike(int64_t i) { return i > 300 && among(i, 0.003); }

// The least share of the spikes that any kind of collector keeps.
template <class Make> double worst_share_kept(Make make_row) {
    const auto rows = make_rows(20000, make_row);
    double spikes = 0, worst = 1;
    for (int64_t i = 0; i < 20000; ++i) spikes += is_spike(i) ? 1 : 0;
    for (const evenly_collector_options &options : {with_rate(0.01), with_slots(200)}) {
        Host cover(options);
        Host rare(options, quick_fit());
        for (Host *host : {&cover, &rare}) {
            const auto kept = host->kept(host->offer(rows));
            CHECK(kept.size() <= 210);
            worst = std::min(worst, share_of(kept, is_spike) * kept.size() / spikes);
        }
    }
    return worst;
}

} // namespace

TEST_CASE("an idle channel's spikes are kept, alone or beside noise" *
          doctest::test_suite("long")) {
    for (const double noise : {0.0, 1.0}) {
        for (const double variation : {0.0, 300.0}) {
            CAPTURE(noise);
            CAPTURE(variation);
            CHECK(worst_share_kept([&](int64_t i) {
                      Row row = normal_row(i, 0, noise);
                      row[1] = is_spike(i) ? normal_row(i, 1000, variation)[1] : 0;
                      return row;
                  }) >= 0.9);
        }
    }
}

TEST_CASE("the first move of a constant column is kept, however small") {
    for (const double jump : {1e-9, 1000.0}) {
        const auto rows = make_rows(3000, [&](int64_t i) {
            Row row = normal_row(i);
            row[2] = i >= 2500 ? jump : 0;
            return row;
        });
        Host cover(with_rate(0.01));
        Host rare(with_rate(0.01), quick_fit());
        for (Host *host : {&cover, &rare}) CHECK(host->offer(rows)[2500].probability == 1);
    }
}
