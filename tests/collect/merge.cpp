#include <string>

#include "host.hpp"

namespace {

Buffer state_after(const std::vector<Row> &rows, const evenly_collector_options &options) {
    Host host(options);
    host.offer(rows);
    return host.save();
}

} // namespace

TEST_CASE("a merge with room for all gives each row as its reservoir holds it") {
    Host cover(with_slots(20));
    Host rare(normal_model(), with_slots(30));
    const std::vector<Pick> held[] = {cover.picks(cover.offer(normal_rows(900))),
                                      rare.picks(rare.offer(normal_rows(10)))};
    const auto rows = merged({cover.save(), rare.save()}, 100);
    CHECK(rows.size() == 30);
    for (const evenly_merged_row &row : rows) {
        CHECK(row.row == held[row.state].at(row.slot).row);
        CHECK(row.probability == held[row.state].at(row.slot).probability);
    }
}

TEST_CASE("a longer stream gets more of a merge, and a short one keeps its spike") {
    auto few = normal_rows(1000);
    few[700][0] = 100;
    const auto rows = merged(
        {state_after(few, with_slots(100)), state_after(normal_rows(9000), with_slots(100))}, 100);
    const auto from_few = [](const evenly_merged_row &row) { return row.state == 0; };
    CHECK(rows.size() == 100);
    CHECK(std::count_if(rows.begin(), rows.end(), from_few) > 4);
    CHECK(std::count_if(rows.begin(), rows.end(), from_few) < 25);
    CHECK(std::any_of(rows.begin(), rows.end(), [&](const evenly_merged_row &row) {
        return from_few(row) && row.row == 700;
    }));
}

TEST_CASE("a state that cannot be merged is named") {
    const Buffer first = state_after(normal_rows(50), with_slots(8));
    Buffer second = first;
    std::string reason = "same as an earlier";
    SUBCASE("twice the same") {}
    SUBCASE("a rate") {
        second = state_after(normal_rows(50), with_rate(0.1));
        reason = "has a rate";
    }
    SUBCASE("other columns") {
        evenly_stream narrow = plain_stream();
        narrow.columns = 2;
        second = Host(with_slots(8), narrow).save();
        reason = "has 2 columns";
    }
    SUBCASE("cut short") {
        second.pop_back();
        reason = "collector state";
    }
    const evenly_saved_state states[] = {{first.data(), first.size()},
                                         {second.data(), second.size()}};
    size_t size = 0;
    evenly_error error;
    REQUIRE(evenly_merge_size(states, 2, 8, &size, &error) != EVENLY_OK);
    CHECK(error.row == 1);
    CHECK(std::string(error.message).find(reason) != std::string::npos);
}
