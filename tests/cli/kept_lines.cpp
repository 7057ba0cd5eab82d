#include "cli/tables.hpp"

using namespace evenly::cli;

namespace {

// Gives one byte at a time, as a slow pipe may.
struct Trickle final : Source {
    explicit Trickle(std::string_view bytes) : rest(bytes) {}
    bool append_to(std::string &buffer) override {
        if (rest.empty()) return false;
        buffer += rest[0];
        rest.remove_prefix(1);
        return true;
    }
    bool ready() override { return rest.empty(); }
    std::string_view rest;
};

std::string copied(Input input, std::string (Line::*spell)() const = &Line::verbatim) {
    const auto table = open_table(std::move(input), {}, true);
    std::string text = (table->header_line().*spell)();
    while (const int64_t rows = table->load(2))
        for (int64_t row = 0; row < rows; ++row) text += (table->row_line(row).*spell)();
    return text;
}

std::string guarded(const std::string &cell, char delimiter = ',') {
    const std::string text = Line{{"1", cell}, delimiter, ""}.guarded();
    return text.substr(2);
}

} // namespace

TEST_CASE("a table's lines come back byte for byte, however the bytes arrive") {
    for (const std::string text : {
             "x , \"y\",note\n 1.50,+2e0 ,  + \n\"3\",004,\"a,\"\"b\"\"\r\nc\"\n5,6,5\" nail\n",
             "\xEF\xBB\xBFx;y;\r\n-1,5;2;\r\n3;4;\r\n5;6;\r\n",
             "x\ty\r1.5\t2\r3\t\r",
             "# x y\n  1.5   -2 \n3 4\n",
             "1.5\n 2\n",
         }) {
        CAPTURE(text);
        CHECK(copied(Input::from_bytes("t", text)) == text);
        CHECK(copied({"t", std::make_shared<Trickle>(text)}) == text);
    }
    CHECK(copied(Input::from_bytes("t", "Title\r\nx,y\r\n\r\n1,2")) == "x,y\r\n1,2\r\n");
    CHECK(copied(Input::from_bytes("t", "=x,y\n-1,@a\n"), &Line::guarded) == "'=x,y\n-1,'@a\n");
}

TEST_CASE("only what a spreadsheet would run is guarded") {
    for (const std::string cell :
         {"+", "-", "++", "+/-", "=", " - ", "\"+\"", "-1.5", "+2e-3", "-5%", "-$5", "\"-1,5\"",
          "a=b", "a;-2", "\"a,=b\"", "'=1+1", ""})
        CHECK(guarded(cell) == cell);
    for (const std::string cell : {"=1+1", "+cmd|' /C calc'!A0", "@SUM(A1)", "-2+3", "-A1", "=1"})
        CHECK(guarded(cell) == "'" + cell);
    CHECK(guarded("\"=1+1\"") == "\"'=1+1\"");
    CHECK(guarded(" \t=1+1") == " \t'=1+1");
}

TEST_CASE("a formula cannot hide behind another delimiter, or a line break") {
    CHECK(guarded("a;=1+1;b") == "a;'=1+1;b");
    CHECK(guarded("\"a\t=1+1\t\"") == "\"a\t'=1+1\t\"");
    CHECK(guarded("a,@SUM(A1)", ';') == "a,'@SUM(A1)");
    CHECK(guarded("\"a\n=1+1\"") == "\"a\n'=1+1\"");
    CHECK(csv_line({"a;=b", "-1.5", "c\"d", "e;=f"}) == "\"a;=b\",-1.5,\"c\"\"d\",\"e;'=f\"\n");
}
