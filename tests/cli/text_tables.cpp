#include "cli/tables.hpp"

#include <cmath>

using namespace evenly::cli;
using namespace std::string_literals;

namespace {

const Numbers clean = {1.5, -2, 3, 4000.25};

TextFormat with_header(int64_t line) {
    TextFormat format;
    format.header_line = line;
    return format;
}

TextFormat with_decimal(char mark) {
    TextFormat format;
    format.decimal = mark;
    return format;
}

std::string twelve_rows(const std::string &header, int first, int step) {
    std::string text = header + "\n";
    for (int i = 0; i < 12; ++i) text += concat(first + i * step, ",", i * i % 7, ".5\n");
    return text;
}

// A dot for each value, and a dash for each gap.
std::string gaps_in(std::string_view text, const TextFormat &format = {}) {
    std::string marks;
    for (const double value : read(text, format).values) marks += std::isnan(value) ? '-' : '.';
    return marks;
}

// The spellings that the library gets for the last column.
Names spellings(std::string_view text, bool is_spelled = false) {
    const auto reader = open_table(Input::from_bytes("t", text), {});
    const Cells cells = reader->read({{{reader->heading.width - 1, is_spelled}}, {}});
    TextColumn column;
    spell_cells(cells.columns[0], cells.rows, 0, column);
    return column.spellings;
}

} // namespace

TEST_CASE("a table reads the same however it was saved") {
    for (const std::string text : {
             "x,y\n1.5,-2\n3,4000.25\n",
             "x,y\r\n1.5,-2\r\n3,4000.25",
             "x,y\r1.5,-2\r3,4000.25\r",
             "\xEF\xBB\xBFx,y\n1.5,-2\n3,4000.25\n",
             "x\ty\n1.5\t-2\n3\t4000.25\n",
             "x|y\n1.5|-2\n3|4000.25\n",
             "x;y\n1,5;-2\n3;4000,25\n",
             "x,y\n\"1,5\",-2\n3,\"4000,25\"\n",
             "\"x\",\"y\"\n\"1.5\",\"-2\"\n\"3\",\"4000.25\"\n",
             "x , y\n +1.5 , \u22122\n3.0, 4.00025E3\n",
             "x,y,\n1.5,-2,\n3,4000.25,\n,,\n",
             "x,y\n1.5,-2,\n3,4000.25,\n",
             "\nx,y\n\n1.5,-2\n  \n3,4000.25\n\n",
             "Survey\nx,y\n1.5,-2\n3,4000.25\n",
             "Survey,\n,\nx,y\n1.5,-2\n3,4000.25\n",
             "Survey, spring\n\nx,y\n1.5,-2\n3,4000.25\n",
             "sep=;\nx;y\n1.5;-2\n3;4000.25\n",
             ",x,y\n0,1.5,-2\n1,3,4000.25\n",
             "Unnamed: 0,x,y\n7,1.5,-2\n2,3,4000.25\n",
             "\"x\" \"y\"\n\"1\" 1.5 -2\n\"2\" 3 4000.25\n",
             "\"x\";\"y\"\n\"Fiat 128\";1,5;-2\n\"Volvo\";3;4000,25\n",
             "x\ty\n1\t1.5\t-2\n2\t3\t4000.25\n",
             "# x y\n1.5  -2\n3 4000.25\n",
         }) {
        CAPTURE(text);
        const Read table = read(text);
        CHECK(table.names == Names{"x", "y"});
        CHECK(table.values == clean);
    }
}

TEST_CASE("a first line of numbers is a row, unless it is pandas' count of the columns") {
    CHECK(read("1.5,-2\n3,4000.25\n").values == clean);
    CHECK(read("1,5;-2\n3;4000,25\n").values == clean);
    CHECK(read("# made on Monday\n1.5,-2\n3,4000.25\n").values == clean);
    CHECK(read(",0,1\n0,1.5,-2\n1,3,4000.25\n").values == clean);
    CHECK(read("0,1\n1.5,-2.0\n3.0,4000.25\n").values == clean);
    CHECK(read("0,1\n5,2\n").values == Numbers{0, 1, 5, 2});
}

TEST_CASE("a file with two readings is refused, and the flag in the message settles it") {
    check_refused("x;y\n1,500;2\n", {"line 2", "'1,500'", "--decimal"});
    CHECK(read("x;y\n1,500;2\n", with_decimal(',')).values == Numbers{1.5, 2});
    CHECK(read("x;y\n1,500;2\n", with_decimal('.')).values == Numbers{1500, 2});

    check_refused("x;y\n1,5;-2\n3;4.000,25\n", {"line 3", "'y'", "--decimal comma"});
    CHECK(read("x;y\n1,5;-2\n3;4.000,25\n", with_decimal(',')).values == clean);

    check_refused("x;y\n1.500;2\n870;3\n", {"line 2", "'1.500'", "--decimal"});
    CHECK(read("x;y\n1.500;2\n870;3\n", with_decimal(',')).values == Numbers{1500, 2, 870, 3});
    CHECK(read("x;y\n1.500;2\n2.250;3\n").warnings.size() == 1);

    check_refused("loss\n0,5\n0,25\n", {"line 1", "--decimal comma"});
    CHECK(read("loss\n0,5\n0,25\n", with_decimal(',')).values == Numbers{0.5, 0.25});

    check_refused("3,05\n-1,5\n", {"decimal comma", "--decimal point"});
    CHECK(read("3,05\n-1,5\n", with_decimal(',')).values == Numbers{3.05, -1.5});
    CHECK(read("3,05\n-1,5\n", with_decimal('.')).values == Numbers{3, 5, -1, 5});
    CHECK(read("3,25\n-1,5\n").warnings.size() == 1);

    check_refused("x,y\ncm,kg\n1.5,-2\n3,4000.25\n", {"line 2", "'cm'", "--header"});
    CHECK(read("x,y\ncm,kg\n1.5,-2\n3,4000.25\n", with_header(1)).values == clean);

    check_refused("x,2020\n1.5,-2\n3,4000.25\n", {"line 1", "--header 1"});
    CHECK(read("x,2020\n1.5,-2\n3,4000.25\n", with_header(1)).names == Names{"x", "2020"});

    check_refused("0,1,2\n5,6,7\n", {"line 1", "--header none"});
    CHECK(read("0,1,2\n5,6,7\n", with_header(0)).values.size() == 6);
}

TEST_CASE("a bad cell is refused with its line and column, in the first row too") {
    check_refused("x,y\r\n\r\n1,2\r\n\r\n3,4\r\n5,n.a.\r\n",
                  {"line 6 (row 2)", "'y'", "'n.a.'", "--missing-values"});
    check_refused("x,y\n1,2\n1e999,4\n", {"line 3", "'x'", "infinite"});
    check_refused("x,y\nabout 1,2\n1,2\n3,4\n", {"line 2", "'about 1'"});
    check_refused("about 1,2\n1,2\n3,4\n", {"line 1", "'about 1'"});
    check_refused("x,y\n1,2\n0x10,4\n5,6\n", {"line 3", "'0x10'"});
}

TEST_CASE("an accountant's negative numbers are refused, but grades are not") {
    check_refused("x,y\n1,2.5\n2,(3.5)\n3,(12)\n", {"line 3", "'(3.5)'", "minus in front"});
    check_refused("x;y\n1;2,5\n2;3,5-\n3;12-\n", {"line 3", "'3,5-'", "minus in front"});
    CHECK(spellings("x,k\n1,2\n2,2-\n3,(1)\n") == Names{"2", "2-", "(1)"});
    CHECK(spellings("x,k\n1,25\n2,(25)\n", true) == Names{"25", "(25)"});
}

TEST_CASE("a row of another width is refused, never dropped or padded") {
    check_refused("x,y\n1,2\n3\n5,6\n", {"line 3", "1 cell"});
    check_refused("x,y\n1,2\n3,4,9\n5,6\n", {"line 3", "3 cells"});
    check_refused("x,y\n1\n3,4\n5,6\n", {"line 2"});
    check_refused("1\n3,4\n5,6\n", {"line 1"});
}

TEST_CASE("several names above rows of one cell are refused") {
    check_refused("time,x,y\n0.1\n0.2\n", {"line 2", "1 cell", "3 columns"});
    check_refused("time\tx\n0.1\n0.2\n", {"line 2", "1 cell"}, with_header(1));
    CHECK(read("\"mass, kg\"\n0.1\n0.2\n").names == Names{"mass, kg"});
    CHECK(read("log p(x|y)\n0.1\n0.2\n").names == Names{"log p(x|y)"});
}

TEST_CASE("a header that is one name short is R's only above row names") {
    CHECK(read("\"x\"\n\"7\" 1.5\n\"2\" 3\n").values == Numbers{1.5, 3});
    CHECK(read("\"x\"\n\"7\" 1.5\n\"2\" 3\n", with_header(1)).warnings.empty());
    CHECK(read("x y\n1 1.5 2\n2 3 4\n").warnings.size() == 1);
    CHECK(read("\"k\" \"x\"\n\"a\" \"b c\" 1.5\n\"d\" \"e\" 3\n", {}, {{"x"}, {}, {}}).values ==
          Numbers{1.5, 3});
    check_refused("x,y\n1.5,2,3\n2.5,4,5\n", {"line 1", "2 cells"});
    check_refused("x,y\n7,2,3\n1,4,5\n", {"line 1", "2 cells"});
    CHECK(read("Survey, spring\nname,x,y\nAda,1,2\nBo,3,4\n", {}, {{}, {"0"}, {}}).names ==
          Names{"x", "y"});
}

TEST_CASE("a line of delimiters is a row of missing cells, unless it pads the end") {
    CHECK(gaps_in("x,y\n1,2\n,\n3,4\n") == "..--..");
    CHECK(gaps_in("x,y,z\n,\n1,2,3\n") == "---...");
    const auto table =
        open_table(Input::from_bytes("t", "x,y\n1,a\n,\n,\n\n , \n3,b\n,\n\n,\n"), {});
    const TextColumn column = table->read({{}, 1}).text;
    CHECK(column.codes == std::vector<int32_t>{0, 1, 1, 1, 2});
    CHECK(column.first_places == std::vector<int64_t>{2, 3, 7});
}

TEST_CASE("several columns of text have a header, unless its cells recur") {
    const auto names = [](std::string_view text) {
        return open_table(Input::from_bytes("t", text), {})->heading.names;
    };
    for (const char *text :
         {"colour,size\nred,small\nblue,big\n", "Stock,\ncolour,size\nred,small\n",
          "Stock\n\ncolour;size\nred;small\nred;big\n",
          "\"colour\" \"size\"\n\"red\" \"very small\"\n"})
        CHECK(names(text) == Names{"colour", "size"});
    CHECK(names("red,small\nblue,big\nred,big\n").empty());
    CHECK(names("colour\nred\nblue\n").empty());
}

TEST_CASE("a stray quote cannot swallow rows") {
    const ColumnRequest only_x = {{"x"}, {}, {}};
    CHECK(read("x,note\n1,5\" nail\n2,\"a\nb\"\n3,c\n", {}, only_x).values == Numbers{1, 2, 3});
    CHECK_THROWS_AS(read("x,note\n0,z\n1,\"a\n2,\"b\"\n3,c\n", {}, only_x), Failure);
    CHECK_THROWS_AS(read("x,note\n0,z\n1,\"a\n2,b\n", {}, only_x), Failure);
}

TEST_CASE("gaps are read in any spelling, in the first row too") {
    CHECK(gaps_in("x,y\nNA,NA\n1,\nnan,4\n?,5\n2,6\n") == "--.--.-...");
    CHECK(gaps_in("x\n1\n\"\"\n2\n") == ".-.");
    CHECK(gaps_in("k,x\na,\nb,1\n", with_header(1)) == ".-..");
    CHECK(gaps_in("a,u,\nb,v,1\n", with_header(0)) == "..-...");
}

TEST_CASE("between spaces, an empty cell counts if it is in quotes") {
    CHECK(gaps_in("\"k\" \"x\"\n\"a\" 1.5\n\"\"  2\n\"a\" \"\"\n") == "..-..-");
    CHECK(split_as_written("1 \"\"  2", ' ') == Names{"1", "\"\"", " 2"});
}

TEST_CASE("a column of numbers and gaps reaches the library as doubles") {
    const auto reader = open_table(Input::from_bytes("t", "x;k\n1,5;a\nNA;b\n;a\n2,50;b\n"), {});
    const Cells cells = reader->read({{{0}, {1}}, {}});
    CHECK(cells.columns[0].source().type == EVENLY_SOURCE_FLOAT64);
    CHECK(cells.columns[1].source().type == EVENLY_SOURCE_TEXT);
}

TEST_CASE("a code keeps its spelling, also where words come late") {
    CHECK(spellings("x,k\n1,7\n2,007\n") == Names{"7", "007"});
    CHECK(spellings("x,k\n1,9007199254740992001\n2,9007199254740992002\n").size() == 2);
    CHECK(spellings("x,k\n1,2.10\n2,2.1\n3,V4\n4,2.10\n") == Names{"2.10", "2.1", "V4"});
    CHECK(spellings("x;k\n1;2,10\n2;2,1\n3;V4\n") == Names{"2.10", "2.1", "V4"});
    std::string padded = "x,k\n";
    for (int row = 0; row < 300; ++row) padded += "1,2.10\n";
    CHECK(spellings(padded + "1,2.1\n1,2.100\n1,3\n1,3.00\n1,3.25\n1,V4\n") ==
          Names{"2.10", "2.1", "2.100", "3", "3.00", "3.25", "V4"});
    CHECK(spellings("x,k\n1,1E5\n2,+1\n", true) == Names{"1E5", "+1"});
}

TEST_CASE("text is a category, and an id is left out unless it is asked for") {
    CHECK(read("name,x,day\nAda,1,2020-01-01\nBo,2,2020-01-02\n").kinds == "cnt");
    CHECK(read("user_id,x\n907,1\n13,2\n").names == Names{"x"});
    CHECK(read(twelve_rows("n,x", 100, 1)).warnings.at(0).find("--numbers") != std::string::npos);
    CHECK(read(twelve_rows("n,x", 100, 3)).warnings.size() == 1);
    CHECK(read(twelve_rows("grid,x", 5, 0)).warnings.empty());
    CHECK(read(twelve_rows("n,x", 100, 1), {}, {{"n"}, {}, {}}).values.back() == 111);
}

TEST_CASE("a skipped line that may stand for missing values is reported") {
    CHECK(read("x\n1\n\n3\n").warnings.size() == 1);
    CHECK(read("x,y\n1,2\n3,4\n,\n\n").warnings.empty());
}

TEST_CASE("a row of totals is refused, and one column that adds up is reported") {
    const std::string rows = "x,y\n1.5,2\n1.5,2\n2.5,2\n2.5,2\n2,2\n";
    check_refused(rows + "10,10\n", {"line 7", "totals"});
    CHECK(read(rows + "10,2\n").warnings.size() == 1);
    CHECK(read(rows + "11,11\n").warnings.empty());
}

TEST_CASE("files that hold no table, or pass a limit, say so") {
    check_refused("", {"empty"});
    check_refused("x,y\n", {"no rows"});
    check_refused("\xFF\xFEx\0,\0"s, {"UTF-16"});
    check_refused("PK\3\4\0\0"s, {"neither"});
    check_refused("x,x\n1,2\n", {"duplicate", "'x'"});
    check_refused(std::string(max_record_bytes + 1, '1'), {"limit", "16 MiB"});
    std::string wide = "1.5";
    for (int i = 0; i < EVENLY_MAX_COLUMNS; ++i) wide += ",2";
    check_refused(wide, {"65537", "65536"});
}

TEST_CASE("text for a terminal keeps its letters and loses its control codes") {
    CHECK(printable("\xC3\xA9\xE6\x9D\xA5") == "\xC3\xA9\xE6\x9D\xA5");
    CHECK(printable("\x1b[2J\r\xC2\x9B\xFF") == "\\x1b[2J\\x0d\\xc2\\x9b\\xff");
}
