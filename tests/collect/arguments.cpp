#include <cmath>
#include <string>

#include "host.hpp"

TEST_CASE("an option out of range is refused by name") {
    using Options = evenly_collector_options;
    const std::pair<double Options::*, std::string> fields[] = {
        {&Options::rate, "rate"},
        {&Options::tau, "tau"},
        {&Options::cap_quantile, "cap_quantile"},
        {&Options::uniform_share, "uniform_share"},
        {&Options::novel_share, "novel_share"},
        {&Options::repeat_distance, "repeat_distance"},
        {&Options::false_alarm_rows, "false_alarm_rows"}};
    for (const auto &[field, name] : fields) {
        for (const double value : {-0.5, 1e19, std::nan("")}) {
            Options options = with_rate(0.1);
            options.*field = value;
            size_t size = 0;
            evenly_error error;
            CHECK(evenly_collector_cold_size(3, &options, nullptr, &size, &error) ==
                  EVENLY_BAD_ARGUMENT);
            CHECK(std::string(error.message).find(name) == 0);
        }
    }
    const Options huge = with_slots(EVENLY_MAX_SLOTS + 1);
    size_t size = 0;
    CHECK(evenly_collector_size(normal_model(), &huge, &size, nullptr) == EVENLY_TOO_LARGE);
}

TEST_CASE("memory that is one byte short is refused with the size needed") {
    size_t size = 0;
    REQUIRE(evenly_collector_size(normal_model(), nullptr, &size, nullptr) == EVENLY_OK);
    Buffer memory(size - 1);
    evenly_collector *collector = nullptr;
    evenly_error error;
    CHECK(evenly_collector_init(normal_model(), nullptr, memory.data(), memory.size(), &collector,
                                &error) == EVENLY_SHORT_BUFFER);
    CHECK(error.needed_bytes == size);
}

TEST_CASE("a bad batch names its fault and leaves the collector as it was") {
    Host host(with_slots(10), quick_fit(2));
    auto rows = normal_rows(100);
    std::vector<int32_t> labels(100);
    evenly_matrix matrix = evenly_matrix_f64(rows[0].data(), 100, columns);
    const int32_t *given = labels.data();
    evenly_status expected = EVENLY_BAD_ARGUMENT;
    int64_t at_fault = -1;

    SUBCASE("NaN") {
        rows[at_fault = 90][2] = std::nan("");
        expected = EVENLY_BAD_DATA;
    }
    SUBCASE("a label past the classes") {
        labels[at_fault = 80] = 2;
        expected = EVENLY_UNKNOWN_LABEL;
    }
    SUBCASE("no labels") { given = nullptr; }
    SUBCASE("too few columns") { matrix.columns = 2; }

    const Buffer before = host.save();
    Decisions decisions(100);
    evenly_error error;
    CHECK(evenly_collector_offer(host.collector, &matrix, given, decisions.data(), &error) ==
          expected);
    CHECK(error.row == at_fault);
    CHECK(host.save() == before);
}

TEST_CASE("only a reservoir can be read, and only into enough room") {
    Host rate(normal_model(), with_rate(0.5));
    CHECK(evenly_collector_read(rate.collector, 0, nullptr, nullptr, nullptr) ==
          EVENLY_UNSUPPORTED);
    Host reservoir(normal_model(), with_slots(10));
    CHECK(reservoir.kept(reservoir.offer(normal_rows(3))) == std::vector<int64_t>{0, 1, 2});
    CHECK(evenly_collector_read(reservoir.collector, 2, nullptr, nullptr, nullptr) ==
          EVENLY_BAD_ARGUMENT);
}
