// evenly::Table, and the calls that take one.
#include <doctest/doctest.h>
#include <evenly/evenly.hpp>

#include <cmath>
#include <set>

using evenly::Column;
using evenly::Table;
using Doubles = std::vector<double>;
using Texts = std::vector<std::string>;

namespace {

// 400 rows: 40 devices with 10 each, at three sites of which "moon" has 2 rows.
std::vector<Column> readings() {
    Doubles level;
    Texts site;
    std::vector<int64_t> device;
    for (int64_t row = 0; row < 400; ++row) {
        level.push_back(row % 50 == 7 ? -9999 : std::sin(static_cast<double>(row)));
        site.emplace_back(row % 200 == 3 ? "moon" : row % 3 == 0 ? "north" : "south");
        device.push_back(row / 10);
    }
    return {{"device_id", device}, {"level", level}, {"site", site}};
}

evenly::TableOptions with_marker() {
    evenly::TableOptions options;
    options.missing_values = {"-9999"};
    return options;
}

evenly::FitOptions small() {
    evenly::FitOptions options;
    options.layers = 1;
    options.hidden = 8;
    options.max_epochs = 2;
    return options;
}

} // namespace

TEST_CASE("a table owns its columns, and describes them") {
    const Table table(readings(), with_marker());
    CHECK(table.column_set().names == Texts{"level", "site"});
    CHECK(table.places() == std::vector<int32_t>{1, 2});
    CHECK(table.column(0).note == EVENLY_NOTE_ID);
    CHECK(table.column(1).gaps == 8);
    CHECK(table.column(2).levels == 3);
    CHECK(table.notes().size() == 1);
    CHECK(table.cell(3, 2) == "moon");
    CHECK(std::isnan(table.read(7, 1)[0]));
    const evenly::Matrix part = table.slice(2, 10).slice(3, 2);
    CHECK(part.at(1, 0) == std::sin(6.0));
}

TEST_CASE("columns keep their type, and roles their kind") {
    const std::string essay(1000, 'a');
    evenly::TableOptions options;
    options.roles = {{"zip", EVENLY_KIND_CATEGORY}};
    const Table table({Column::seconds("when", {0, 86400}), Column::coded("note", {essay}, {0, -1}),
                       Column("zip", std::vector<float>{7, 9})},
                      options);
    CHECK(table.column(0).kind == EVENLY_KIND_TIME);
    CHECK(table.cell(0, 1) == essay);
    CHECK(!table.cell(1, 1));
    CHECK(table.column(2).levels == 2);
    CHECK_THROWS_AS(Table({Column("x", Doubles{1}), Column("y", Doubles{1, 2})}), evenly::Error);
}

TEST_CASE("Arrow's structs pass under any name") {
    struct Schema {
        const char *format = "g", *name = "x", *metadata = nullptr;
        int64_t flags = 0, n_children = 0;
        void *children = nullptr, *dictionary = nullptr;
        void (*release)(void *) = [](void *) {};
        void *private_data = nullptr;
    };
    struct Array {
        int64_t length = 2, null_count = 0, offset = 0, n_buffers = 2, n_children = 0;
        const void **buffers = nullptr;
        void *children = nullptr, *dictionary = nullptr;
        void (*release)(void *) = [](void *) {};
        void *private_data = nullptr;
    };
    const double values[] = {1.5, 2.5};
    const void *buffers[] = {nullptr, values};
    const Schema schema;
    Array chunks[2];
    chunks[0].buffers = chunks[1].buffers = buffers;
    CHECK(Table({Column::arrow(schema, chunks, 2)}).read(0, 4) == Doubles{1.5, 2.5, 1.5, 2.5});
}

TEST_CASE("a selection from a table takes quotas and groups") {
    const Table table(readings(), with_marker());
    const evenly::JobOptions options(EVENLY_JOB_SELECT);
    evenly::SelectionInputs quota;
    quota.quotas = {{"site", 0, 4}};
    CHECK(evenly::select(table, {}, 10, options, quota).rows.size() == 10);
    CHECK_THROWS_AS(evenly::select(table, {}, 11, options, quota), evenly::Error);

    evenly::SelectionInputs grouped;
    grouped.group_column = "device_id";
    evenly::Selector selector(table, {}, 35, options, grouped);
    selector.finish();
    std::set<int64_t> devices;
    for (const int64_t row : selector.selection().rows) devices.insert(row / 10);
    CHECK(selector.selection().rows.size() == 30);
    CHECK(devices.size() == 3);
    CHECK(selector.explain(2).columns.size() == 60);
}

TEST_CASE("a model reads a table by its own columns and missing values") {
    const Table table(readings(), with_marker());
    const evenly::Model model = evenly::fit(table, {}, small()).model();
    CHECK(model.column(1).kind == EVENLY_KIND_CATEGORY);
    const Doubles scores = model.score(table);
    std::vector<Column> reversed = readings();
    std::reverse(reversed.begin(), reversed.end());
    CHECK(model.score(Table(reversed)) == scores);
    CHECK(model.score(Table(reversed).slice(7, 1))[0] == scores[7]);
}

TEST_CASE("a collector starts cold from a table, and reads later ones alike") {
    const Table table(readings(), with_marker());
    evenly::CollectorOptions options;
    options.keep = 20;
    evenly::Collector first(table, options, small());
    evenly::Collector second = evenly::Collector::load(first.save());
    std::vector<Column> reversed = readings();
    std::reverse(reversed.begin(), reversed.end());
    first.offer(table);
    second.offer(Table(reversed));
    CHECK(first.info().rows == 400);
    CHECK(first.save() == second.save());
}
