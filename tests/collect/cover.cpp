#include "host.hpp"

namespace {

// The largest distance from a row to the nearest kept one.
double worst_miss(const std::vector<Row> &rows, const std::vector<int64_t> &kept) {
    double worst = 0;
    for (const Row &row : rows) {
        double nearest = HUGE_VAL;
        for (const int64_t i : kept)
            nearest = std::min(
                nearest, std::hypot(row[0] - rows[i][0], row[1] - rows[i][1], row[2] - rows[i][2]));
        worst = std::max(worst, nearest);
    }
    return worst;
}

std::vector<int64_t> kept_of(const std::vector<Row> &rows,
                             const evenly_stream &stream = plain_stream()) {
    Host host(with_rate(0.03), stream);
    return host.kept(host.offer(rows));
}

evenly_stream with_kinds(const std::array<int32_t, columns> &kinds) {
    evenly_stream stream = plain_stream();
    stream.kinds = kinds.data();
    return stream;
}

} // namespace

TEST_CASE("cover leaves smaller holes than a random choice" * doctest::test_suite("long")) {
    std::vector<int64_t> at_random;
    for (int64_t i = 0; i < 12000; ++i)
        if (evenly::Random(5).uniform(i) < 0.02) at_random.push_back(i);
    const auto over_random = [&](const std::vector<Row> &rows, Host host) {
        const auto kept = host.kept(host.offer(rows));
        CHECK(kept.size() == doctest::Approx(240).epsilon(0.05));
        return worst_miss(rows, kept) / worst_miss(rows, at_random);
    };
    CHECK(over_random(normal_rows(12000), Host(with_rate(0.02))) < 0.8);
    CHECK(over_random(normal_rows(12000), Host(with_slots(240))) < 0.8);
    CHECK(over_random(wavy_rows(12000), Host(with_rate(0.02))) < 0.9);
}

TEST_CASE("once settled, cover is within a twentieth of its budget at every row" *
          doctest::test_suite("long")) {
    const auto waves = wavy_rows(40000);
    // The swings grow a thousandfold, and then die down.
    const auto rows = make_rows(40000, [&](int64_t i) {
        Row row = waves[i];
        for (double &value : row) value *= std::pow(1000, 1 - std::fabs(i / 20000.0 - 1));
        return row;
    });
    for (const double rate : {0.005, 0.05, 0.6}) {
        const Decisions decisions = Host(with_rate(rate)).offer(rows);
        double kept = 0, worst = 0;
        for (int64_t i = 0; i < 40000; ++i) {
            const double budget = rate * (i + 1);
            kept += decisions[i].keep;
            if (i >= 8192) worst = std::max(worst, (std::fabs(kept - budget) - 5) / budget);
        }
        CHECK(worst < 0.05);
    }
}

TEST_CASE("cover does not depend on the columns' units, origins or order") {
    const auto rows = make_rows(3000, [](int64_t i) {
        Row row = normal_row(i);
        for (double &value : row) value = std::round(1000 * value);
        return row;
    });
    const auto moved = make_rows(3000, [&](int64_t i) {
        return Row{rows[i][1] * 0x1p-600, rows[i][0] + 1e15, rows[i][2] * 0x1p600};
    });
    CHECK(kept_of(moved) == kept_of(rows));
}

TEST_CASE("integers are decided as their values, and their marker as a gap") {
    std::vector<int16_t> shorts;
    auto rows = normal_rows(1000);
    for (Row &row : rows) {
        for (double &value : row) {
            const bool gap = among(shorts.size(), 0.02);
            shorts.push_back(gap ? INT16_MIN : static_cast<int16_t>(1000 * value));
            value = gap ? std::nan("") : shorts.back();
        }
    }
    const std::vector<int32_t> longs(shorts.begin(), shorts.end());
    const double marker = INT16_MIN;
    evenly_stream stream = plain_stream();
    stream.gap_value = &marker;
    const Decisions expected = Host(with_rate(0.1), stream).offer(rows);
    for (const evenly_matrix &matrix : {evenly_matrix_i16(shorts.data(), 1000, columns),
                                        evenly_matrix_i32(longs.data(), 1000, columns)}) {
        Decisions decisions(1000);
        REQUIRE(evenly_collector_offer(Host(with_rate(0.1), stream).collector, &matrix, nullptr,
                                       decisions.data(), nullptr) == EVENLY_OK);
        CHECK(same_bits(decisions, expected));
    }
}

TEST_CASE("a time is no feature") {
    const std::array<int32_t, columns> kinds = {EVENLY_KIND_TIME, EVENLY_KIND_NUMBER,
                                                EVENLY_KIND_NUMBER};
    const auto rows = normal_rows(2000);
    auto stamped = rows;
    for (size_t i = 0; i < rows.size(); ++i) stamped[i][0] = 1.7e9 + i;
    CHECK(kept_of(stamped, with_kinds(kinds)) == kept_of(rows, with_kinds(kinds)));
    CHECK(kept_of(stamped) != kept_of(rows));
}

TEST_CASE("a rare level and a drop-out are events") {
    const std::array<int32_t, columns> kinds = {EVENLY_KIND_CATEGORY, EVENLY_KIND_NUMBER,
                                                EVENLY_KIND_NUMBER};
    const auto rows = make_rows(6000, [](int64_t i) {
        Row row = normal_row(i);
        row[0] = i % 1000 == 500 ? 2 : (among(i, 0.5) ? 1 : 3);
        if (i % 1000 == 900) row[1] = std::nan("");
        return row;
    });
    const auto kept = kept_of(rows, with_kinds(kinds));
    const auto is_event = [](int64_t i) { return i % 1000 == 500 || i % 1000 == 900; };
    CHECK(std::count_if(kept.begin(), kept.end(), is_event) == 12);
}

TEST_CASE("with densities, cover keeps the same rows") {
    const auto rows = normal_rows(600);
    evenly_collector_options options = with_rate(0.03);
    options.method = EVENLY_COLLECT_COVER;
    options.densities = 1;
    Host host(options, quick_fit());
    const Decisions decisions = host.offer(rows);
    CHECK(host.kept(decisions) == kept_of(rows));
    CHECK(std::isfinite(decisions.back().log_density));
}

TEST_CASE("devices that share a seed do not share their draws") {
    evenly_collector_options options = with_rate(0.1);
    options.uniform_share = 1;
    const auto kept_by = [&](int64_t device, int64_t first) {
        options.device = device;
        Host host(options, quick_fit());
        const auto rows = make_rows(2000, [&](int64_t i) { return normal_row(first + i); });
        return host.kept(host.offer(rows, 0, 2000, 256, 0));
    };
    const auto first = kept_by(0, 0);
    const auto is_shared = [&](int64_t i) {
        return std::binary_search(first.begin(), first.end(), i);
    };
    CHECK(share_of(kept_by(0, 0), is_shared) == 1);
    CHECK(share_of(kept_by(0, 2000), is_shared) < 0.2);
    CHECK(share_of(kept_by(1, 0), is_shared) < 0.2);
}
