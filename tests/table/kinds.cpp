// Guessing kinds, and reading cells by them.
#include <random>

#include "support/typed.hpp"

using namespace testing;

namespace {

// A column of text whose cells `make` gives.
struct Words {
    std::vector<std::string> owned;
    Texts cells;

    template <class Make> Words(int64_t rows, Make make) {
        for (int64_t i = 0; i < rows; ++i) owned.push_back(make(i));
        for (const std::string &cell : owned) cells.push_back(cell.c_str());
    }
};

template <class Make> Values numbers(int64_t rows, Make make) {
    return Table(rows, 1, [&](int64_t i, int64_t) { return static_cast<double>(make(i)); }).values;
}

Values noise(int64_t rows) { return normal_table(rows, 1).values; }

// What is guessed of a column that stands beside one of plain numbers.
evenly_table_column guess(const evenly_source &column) {
    const Values other = noise(column.count);
    evenly_table_column found = Typed({column, source("x", other)}).column(0);
    found.name = nullptr;
    return found;
}

double time_of(const char *text) {
    const Texts cells = {text};
    Typed table({source("t", cells)});
    return table.column(0).kind == moment ? table.read()(0, 0) : NAN;
}

} // namespace

TEST_CASE("text is read as numbers, times or levels, with its usual gaps") {
    const Texts a = {" 1.5", "NA", "-2e1", "?"}, b = {"2020-01-01", nullptr, "2020-01-03", "none"};
    const Texts c = {"red", " red ", "", "none"}, d = {"true", "FALSE", "True", "false"};
    Typed table({source("a", a), source("b", b), source("c", c), source("d", d)});
    CHECK(table.column(0).kind == number);
    CHECK(table.column(0).gaps == 2);
    CHECK(table.column(1).kind == moment);
    CHECK(table.column(1).gaps == 2);
    CHECK(table.column(2).kind == category);
    CHECK(table.column(2).levels == 3);
    CHECK(table.column(2).gaps == 1);
    const Table values = table.read();
    CHECK(values(0, 0) == 1.5);
    CHECK(std::isnan(values(1, 0)));
    CHECK(values(2, 0) == -20);
    CHECK(values(2, 1) - values(0, 1) == 2 * 86400);
    CHECK(values(0, 2) == values(1, 2));
    CHECK(values(0, 2) != values(3, 2));
    CHECK(values(0, 3) - values(1, 3) == 1);
    CHECK(table.cell(1, 2) == " red ");
    CHECK(table.cell(1, 1) == "(none)");
}

TEST_CASE("times are read in their usual forms, and nothing else is a time") {
    CHECK(time_of("1970-01-02") == 86400);
    CHECK(time_of("2013-01-01T10:00:00Z") == 1357034400);
    CHECK(time_of("2013-01-01 12:00+02:00") == 1357034400);
    CHECK(time_of("2013/01/01 05:00:00.25 -0500") == 1357034400.25);
    CHECK(time_of("29.2.2000") == 951782400);
    CHECK(time_of("2 Jan 1970") == 86400);
    CHECK(time_of("29-FEB-2000 0:30") == 951782400 + 1800);
    CHECK(time_of("02/29/2000 12:30 AM") == 951782400 + 1800);
    CHECK(time_of("1969-12-31 23:59:59") == -1);
    CHECK(time_of("6:30 pm") == 18.5 * 3600);
    for (const char *text : {"1900-02-29", "2020-13-01", "25:00", "1:5", "1.2.3", "2020-01-01 x",
                             "1 2 2020", "2 Mayor 2020"})
        CHECK_MESSAGE(std::isnan(time_of(text)), text);

    const Values seconds = {951782400.5, -1};
    evenly_source times = source("t", seconds);
    times.type = EVENLY_SOURCE_SECONDS;
    Typed table({times});
    CHECK(table.cell(0, 0) == "2000-02-29T00:00:00.500");
    CHECK(table.cell(1, 0) == "1969-12-31T23:59:59");
}

TEST_CASE("a column's dates all have one order, which one of them must show") {
    Texts dates = {"03/04/2020", "05/06/2020", "13/04/2020"};
    CHECK(Typed({source("d", dates)}).read()(0, 0) == time_of("2020-04-03"));
    dates[2] = "04/13/2020";
    Typed american({source("d", dates)});
    CHECK(american.read()(0, 0) == time_of("2020-03-04"));

    const Texts unclear = {"03/04/2020", "05/06/2020"};
    CHECK(guess(source("d", unclear)).note == EVENLY_NOTE_UNREADABLE);
    Typed later;
    later.roles = {{"d", moment}};
    CHECK(later.build({source("d", unclear)}) == EVENLY_BAD_DATA);
    CHECK(later.ok.says("'03/04/2020' may have its day or its month first"));
    later.options.like_table = american.handle;
    later.ok(later.build({source("d", unclear)}));
    CHECK(later.read()(0, 0) == time_of("2020-03-04"));

    dates[1] = "14/04/2020";
    Typed both;
    CHECK(both.build({source("d", dates)}) == EVENLY_BAD_DATA);
    CHECK(both.ok.says("another order"));
}

TEST_CASE("ids, free text, empty columns and rounding noise are left out and named") {
    const Words serials(50, [](int64_t i) { return "S" + std::to_string(i); });
    const Words remarks(50, [](int64_t i) { return "seen on day " + std::to_string(i); });
    const Words sensors(50, [](int64_t i) { return "S" + std::to_string(i % 4); });
    const Values count = numbers(50, [](int64_t i) { return i * 7 % 50 + 1; });
    const Values few = numbers(50, [](int64_t i) { return i % 5; });
    const Values x = noise(50);
    const Values residue = numbers(50, [&](int64_t i) { return x[i] + 0.1 - x[i] - 0.1; });
    const Values tiny = numbers(50, [&](int64_t i) { return 1e-17 * x[i]; });
    const Values apart = numbers(50, [](int64_t i) { return i * i; }), none(50, NAN);
    CHECK(guess(source("serial", serials.cells)).note == EVENLY_NOTE_ID);
    CHECK(guess(source("remark", remarks.cells)).note == EVENLY_NOTE_FREE_TEXT);
    CHECK(guess(source("sensor_id", sensors.cells)).kind == category);
    CHECK(guess(source("No", count)).kind == unused);
    CHECK(std::string(guess(source("No", count)).message).find("'No' looks like an id") == 7);
    CHECK(guess(source("userId", few)).note == EVENLY_NOTE_ID);
    CHECK(guess(source("valid", few)).kind == number);
    CHECK(guess(source("rest", residue)).note == EVENLY_NOTE_ROUNDING_NOISE);
    CHECK(guess(source("charge", tiny)).kind == number);
    CHECK(guess(source("blank", none)).note == EVENLY_NOTE_EMPTY);
    CHECK(guess(source("step", apart)).note == EVENLY_NOTE_MAYBE_ID);

    Typed asked;
    asked.roles = {{"NO", EVENLY_KIND_FEATURE}, {"1", category}};
    asked.ok(asked.build({source("No", count), source("serial", serials.cells)}));
    CHECK(asked.column(0).kind == number);
    CHECK(asked.column(1).levels == 50);
    Typed nothing;
    CHECK(nothing.build({source("serial", serials.cells)}) == EVENLY_BAD_DATA);
    CHECK(nothing.ok.says("no columns left to use as features: column 'serial'"));
}

TEST_CASE("stray words among numbers are refused by their cell, and many words are levels") {
    const Words slips(200, [](int64_t i) { return i == 41 ? "12,5" : std::to_string(i % 9); });
    Typed table;
    CHECK(table.build({source("weight", slips.cells)}) == EVENLY_BAD_DATA);
    CHECK(table.ok.says("row 41, column 'weight': '12,5' is not a number"));
    CHECK(table.ok.row == 41);

    const Words outages(300, [](int64_t i) { return i % 2 == 0 ? "ERR" : std::to_string(i); });
    CHECK(table.build({source("level", outages.cells)}) == EVENLY_BAD_DATA);
    table.missing = {"ERR"};
    table.ok(table.build({source("level", outages.cells)}));
    CHECK(table.column(0).gaps == 150);

    const Words doors(200, [](int64_t i) { return i % 4 == 3 ? "5more" : std::to_string(i % 4); });
    CHECK(guess(source("doors", doors.cells)).levels == 4);

    const Values infinite = {1, HUGE_VAL};
    CHECK(table.build({source("x", infinite)}) == EVENLY_BAD_DATA);
    CHECK(table.ok.says("row 1, column 'x': 'inf' is infinite"));
}

TEST_CASE("a marker is noted, and is a gap once it is named") {
    const Values x = noise(100);
    const Values marked = numbers(100, [&](int64_t i) { return i % 20 == 0 ? -9999 : 15 + x[i]; });
    const evenly_table_column found = guess(source("temp", marked));
    CHECK(found.note == EVENLY_NOTE_MAYBE_MARKER);
    CHECK(std::string(found.message).find("'temp' holds -9999 in 5 rows") == 7);
    const Values hours = numbers(100, [](int64_t i) { return 80 + i % 20; });
    CHECK(guess(source("hours", hours)).note == EVENLY_NOTE_NONE);

    Typed table;
    table.missing = {"-9999.0"};
    table.ok(table.build({source("temp", marked)}));
    CHECK(table.column(0).gaps == 5);
    CHECK(table.column(0).note == EVENLY_NOTE_NONE);
    CHECK(std::isnan(table.read()(20, 0)));
}

TEST_CASE("a level has one key in any type, and codes and long integers stay apart") {
    const Texts text = {"7", "007", "9007199254740993", "9007199254740992"};
    const std::vector<int64_t> whole = {7, 7, 9007199254740993, 9007199254740992};
    const Classes codes = {2, -1, 0, 0};
    Typed table;
    table.roles = {{"a", category}, {"b", category}, {"c", category}};
    table.ok(table.build(
        {source("a", text),
         {"b", EVENLY_SOURCE_INT64, 0, whole.data(), 4, 8, nullptr, 0, nullptr},
         {"c", EVENLY_SOURCE_TEXT, 0, text.data(), 4, sizeof(char *), codes.data(), 4, nullptr}}));
    const Table keys = table.read();
    CHECK(table.column(0).levels == 4);
    CHECK(keys(0, 0) == 7);
    for (const int64_t row : {0, 2, 3}) CHECK(keys(row, 0) == keys(row, 1));
    CHECK(keys(0, 2) == keys(2, 0));
    CHECK(std::isnan(keys(1, 2)));
    CHECK(table.cell(2, 1) == "9007199254740993");
}

TEST_CASE("a column with codes is read as one that repeats its values") {
    const Texts spellings = {"north", "far south", " north", "NA",         "?",          "-99",
                             "7",     "007",       "2.5",    "13/01/2020", "02/03/2020", nullptr};
    constexpr int64_t rows = 200;
    std::mt19937 random(1);
    int tables_read = 0;
    for (int trial = 0; trial < 300; ++trial) {
        CAPTURE(trial);
        const auto first = static_cast<int32_t>(random() % 12);
        const auto last = std::min<int32_t>(11, first + random() % 6);
        Classes codes;
        Texts cells;
        for (int64_t row = 0; row < rows; ++row) {
            codes.push_back(row % 50 == 9 ? -1 : first + random() % (last - first + 1));
            cells.push_back(codes.back() < 0 ? nullptr : spellings[codes.back()]);
        }
        evenly_source coded = source("a", spellings);
        coded.codes = codes.data();
        coded.rows = rows;
        const Values other = noise(rows);
        Typed once, each;
        once.roles = each.roles = {{"a", static_cast<int32_t>(random() % 4)}};
        once.missing = each.missing = trial % 2 == 0 ? Texts{"-99"} : Texts{};
        const evenly_status status = once.build({coded, source("x", other)});
        REQUIRE(status == each.build({source("a", cells), source("x", other)}));
        if (status != EVENLY_OK) {
            CHECK(std::string(once.ok.message) == each.ok.message);
            continue;
        }
        ++tables_read;
        CHECK(once.column(0).kind == each.column(0).kind);
        CHECK(once.column(0).levels == each.column(0).levels);
        CHECK(once.column(0).gaps == each.column(0).gaps);
        const Values ours = once.read().values, theirs = each.read().values;
        CHECK(std::equal(
            ours.begin(), ours.end(), theirs.begin(), theirs.end(),
            [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }));
    }
    CHECK(tables_read > 100);
}

TEST_CASE("past the limit on levels, a category is refused without reading on") {
    const Values levels = numbers(int64_t{3} * EVENLY_MAX_LEVELS, [](int64_t i) { return i / 2; });
    Typed table;
    table.roles = {{"c", category}};
    CHECK(table.build({source("c", levels)}) == EVENLY_TOO_LARGE);
    CHECK(table.ok.says("'c' has more than 65536 levels"));
    evenly_source within = source("c", levels);
    within.count = int64_t{2} * EVENLY_MAX_LEVELS;
    table.ok(table.build({within}));
    CHECK(table.column(0).levels == EVENLY_MAX_LEVELS);
}

TEST_CASE("numbers that lie as a matrix are that matrix") {
    Table values = normal_table(30, 3);
    Typed whole(values, {0, 0, 0});
    CHECK(whole.info().rows.data == values.values.data());
    CHECK(whole.info().rows.type == EVENLY_FLOAT64);
    CHECK(whole.info().rows.column_stride == 8);
    values(3, 1) = NAN;
    CHECK(Typed(values, {0, 0, 0}).info().rows.type == EVENLY_TABLE);
    CHECK(Typed(values, {0, unused, 0}).info().rows.column_stride == 16);
}

TEST_CASE("a table like another has its features, kinds and markers") {
    const Values x = {1.5, 2.5, -1}, code = {3, 4, 3}, extra = {0.5, 0, 0};
    Typed first;
    first.roles = {{"code", category}};
    first.missing = {"-1"};
    first.ok(first.build({source("x", x), source("code", code)}));
    Typed second;
    second.options.like_table = first.handle;
    second.ok(second.build({source("extra", extra), source(" Code", code), source("x", x)}));
    CHECK(second.column(0).kind == unused);
    CHECK(second.column(1).kind == category);
    CHECK(second.info().places[0] == 2);
    CHECK(std::isnan(second.read()(2, 0)));
    CHECK(second.build({source("x", x)}) == EVENLY_BAD_DATA);
    CHECK(second.ok.says("'code'"));
    second.roles = {{"code", number}};
    CHECK(second.build({source("x", x), source("code", code)}) == EVENLY_BAD_DATA);
}

TEST_CASE("a table refuses wrong sources and roles") {
    const Values x = {1.5, 2.5}, y = {1.5};
    const Classes codes = {0, 2};
    Typed table;
    CHECK(table.build({source("x", x), source("y", y)}) == EVENLY_BAD_DATA);
    CHECK(table.build({source("x", x), source("x", x)}) == EVENLY_BAD_DATA);
    CHECK(table.ok.says("duplicate name"));
    CHECK(table.build({source("x", x), source(nullptr, x)}) == EVENLY_BAD_ARGUMENT);
    CHECK(table.build({}) == EVENLY_BAD_DATA);
    CHECK(table.build({{"x", 9, 0, x.data(), 2, 8, nullptr, 0, nullptr}}) == EVENLY_BAD_ARGUMENT);
    CHECK(table.build({{"x", EVENLY_SOURCE_FLOAT64, 0, x.data(), 2, 8, codes.data(), 2,
                        nullptr}}) == EVENLY_BAD_DATA);
    CHECK(table.ok.row == 1);
    table.roles = {{"z", category}};
    CHECK(table.build({source("x", x)}) == EVENLY_BAD_DATA);
    CHECK(table.ok.says("has no column 'z'; its columns are 'x'"));
    table.roles = {{"x", category}, {"x", unused}};
    CHECK(table.build({source("x", x)}) == EVENLY_BAD_ARGUMENT);
}
