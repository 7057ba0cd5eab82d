// A table that is read whole comes in pieces, on several threads. None of that may show.
#include "cli/tables.hpp"

#include <cmath>
#include <random>

using namespace evenly::cli;
using namespace std::string_literals;

namespace {

// Gives so many bytes at a time, and may fail where it would end.
class Drip final : public Source {
  public:
    Drip(std::string_view bytes, size_t size, bool fails)
        : rest_(bytes), size_(size), fails_(fails) {}

    bool append_to(std::string &buffer) override {
        if (rest_.empty() && fails_) throw Failure("the disk is gone");
        const std::string_view piece = rest_.substr(0, size_);
        rest_.remove_prefix(piece.size());
        buffer += piece;
        return !piece.empty();
    }
    bool ready() override { return true; }

  private:
    std::string_view rest_;
    size_t size_;
    bool fails_;
};

struct Way {
    int32_t threads;
    size_t bytes;
    bool live = false; // which takes record after record
};

const Way ways[] = {{1, 1}, {1, 61}, {1, 1 << 16}, {2, 7}, {3, 1000}, {256, 64}};
const ColumnChoice three_columns = {{{0}, {1}, {2}}, {}};

// For each row its place, its cells and its label, and then the warnings. Or else the error.
Names outcome(std::string_view text, Way way, const ColumnChoice &choice = three_columns,
              TextFormat format = {}, bool fails = false) try {
    format.threads = way.threads;
    const auto reader =
        open_table({"t", std::make_shared<Drip>(text, way.bytes, fails)}, format, way.live);
    const Cells cells = reader->read(choice);
    if (way.live) reader->load(1); // for the fault, if one ended its rows
    Names rows;
    for (int64_t row = 0; row < cells.rows; ++row) rows.push_back(cells.origins.where(row));
    const auto add = [&rows](const TextColumn &column) {
        for (size_t row = 0; row < column.codes.size(); ++row)
            rows[row] += "|" + column.spellings[column.codes[row]];
    };
    for (const evenly::Column &column : cells.columns) {
        TextColumn spelled;
        spell_cells(column, cells.rows, 0, spelled);
        add(spelled);
    }
    add(cells.text);
    rows.insert(rows.end(), reader->warnings.begin(), reader->warnings.end());
    return rows;
} catch (const Failure &failure) {
    return {failure.what()};
}

// Its last line is 301, below those that show the dialect.
std::string plain_start(char delimiter = ',', char decimal = '.', const std::string &end = "\n") {
    const std::string between(1, delimiter), half = {decimal, '5'};
    std::string text = concat("x", between, "y", between, "k", end);
    for (int row = 0; row < 300; ++row) text += concat(row, half, between, -row, between, "a", end);
    return text;
}

void check_ends(const std::string &text, const Names &last) {
    for (const Way &way : ways) {
        CAPTURE(way.threads);
        CAPTURE(way.bytes);
        const Names rows = outcome(text, way);
        REQUIRE(rows.size() == 300 + last.size());
        CHECK(rows[299] == "t, line 301 (row 299)|299.5|-299|a");
        CHECK(Names(rows.begin() + 300, rows.end()) == last);
    }
}

void check_fails(const std::string &text, const std::string &start, bool fails = false) {
    for (const Way &way : ways)
        CHECK(outcome(text, way, three_columns, {}, fails)[0].substr(0, start.size()) == start);
}

} // namespace

TEST_CASE("lines keep their numbers wherever a piece ends, with any line end") {
    for (const std::string end : {"\n", "\r\n", "\r"})
        check_ends(plain_start(',', '.', end) + concat(end, "1,2,b", end, ",,", end, " 3 ,\"4\",c"),
                   {"t, line 303 (row 300)|1|2|b", "t, line 304 (row 301)|||",
                    "t, line 305 (row 302)|3|4|c"});
}

TEST_CASE("lines within quotes are no rows, even if they look like rows") {
    check_ends(
        plain_start() + "1,2,\"b\n3,4,c\r\n\n5,6,d\"\n7,8,\"e,\"\"f\"\n",
        {"t, line 302 (row 300)|1|2|b\n3,4,c\r\n\n5,6,d", "t, line 306 (row 301)|7|8|e,\"f"});
}

TEST_CASE("a late number keeps its digits, with either decimal mark") {
    check_ends(plain_start() + "0.30000000000000004,-1E-3,b\n",
               {"t, line 302 (row 300)|0.30000000000000004|-0.001|b"});
    check_ends(plain_start(';', ',') + "0,30000000000000004;-2,5E-3;b\n",
               {"t, line 302 (row 300)|0.30000000000000004|-0.0025|b"});
    check_ends(plain_start() + "2.10,007,b\nV4,7,b\n",
               {"t, line 302 (row 300)|2.10|007|b", "t, line 303 (row 301)|V4|7|b"});
}

TEST_CASE("the first of several late faults is the one reported") {
    const std::string below = plain_start() + "1,2\n";
    check_fails(plain_start() + "1,2\n" + below, "t, line 302 (row 300) has 2 cells");
    check_fails(plain_start() + "1,2,a,b\n" + below, "t, line 302 (row 300) has 4 cells");
    check_fails(plain_start() + "1,2,a\0\n"s + below, "t, line 302: there is a NUL byte");
    check_fails(plain_start() + "1,2,\"a\n" + below, "t, line 302: a quote is never closed");
    check_fails(plain_start(';', ',') + "1.5;2;a\n3.5;2;a\n", "t, line 302 (row 300), column 'x'");
    check_fails(plain_start() + "45000,-44850,sum\n", "t, line 302 looks like a row of totals");
}

TEST_CASE("a failure to read comes after the faults of the lines before it") {
    check_fails(plain_start() + "1,2\n3,4,a\n", "t, line 302 (row 300) has 2 cells", true);
    check_fails(plain_start() + "1,2", "the disk is gone", true);
}

TEST_CASE("a late line that passes the limit is refused") {
    const std::string text = plain_start() + "1,2," + std::string(max_record_bytes, 'a') + "\n";
    for (const int32_t threads : {1, 4})
        CHECK(starts_with(outcome(text, {threads, 1 << 16})[0], "t, line 302: the row is longer"));
}

TEST_CASE("any cells read whole as they do record by record") {
    const Names cells = {"1",
                         "-2.5",
                         "3,5",
                         "1e3",
                         "1e",
                         "-",
                         "--1",
                         "+4",
                         "2.50",
                         "2,50",
                         "007",
                         "",
                         " ",
                         " 6\t",
                         "nan",
                         "NA",
                         "-0",
                         "1.",
                         ".5",
                         "True",
                         "b c",
                         "\"\"",
                         "\" 7 \"",
                         "\"8\" ",
                         "\"d\"\"\"",
                         "5\" e",
                         "9\r",
                         "\"f\n1\"",
                         "1 000",
                         "\u00A08",
                         "12345678901234567890"};
    const ColumnChoice choices[] = {three_columns, {{{1}, {0, true}}, 2}, {{{0}}, 0}, {{}, 1}};
    std::mt19937 random(1);
    int tables_read = 0;
    for (int trial = 0; trial < 400; ++trial) {
        TextFormat format;
        const char delimiter = ",;\t |"[trial % 5], decimal = trial % 3 == 0 ? ',' : '.';
        const std::string end = trial % 7 < 2 ? "\r\n" : "\n";
        format.delimiter = delimiter;
        if (trial % 11 < 4) format.decimal = decimal;
        std::string text = plain_start(delimiter, delimiter == ',' ? '.' : decimal, end);
        for (int cell = 0; cell < 9; ++cell)
            text +=
                cells[random() % cells.size()] + (cell % 3 < 2 ? std::string(1, delimiter) : end);
        const ColumnChoice &choice = choices[trial % 4];
        const Names expected = outcome(text, {1, 1 << 16, true}, choice, format);
        CAPTURE(text.substr(text.find("-299")));
        CHECK(outcome(text, ways[1 + random() % 5], choice, format) == expected);
        tables_read += expected.size() > 1 ? 1 : 0;
    }
    CHECK(tables_read > 150);
}
