#include "cli/tables.hpp"

#include "data/labels.hpp"

using namespace evenly::cli;

namespace {

TextColumn column_of(const Names &cells) {
    TextColumn column;
    for (const std::string &cell : cells) column.add(cell, column.codes.size() + 1);
    return column;
}

Names classes_of(const Names &cells) {
    Names warnings;
    std::vector<int32_t> numbers;
    return find_classes(column_of(cells), numbers, warnings).names;
}

Columns match(const Names &header, const Names &known_names) {
    const Heading heading = {"t", Format::text, header.size(), header, Names(header.size())};
    std::vector<evenly::Column> columns;
    for (const std::string &name : known_names) columns.emplace_back(name, Numbers{0.5});
    const evenly::ColumnSet known = evenly::Table(columns).column_set();
    Names warnings;
    const auto places = table_of(plan_columns(heading, {}, &known, warnings), {}).places();
    return {places.begin(), places.end()};
}

} // namespace

TEST_CASE("classes are in order of value if all are numbers, and otherwise of bytes") {
    CHECK(classes_of({"10", "9", "1.0", "1", "-3", "0.5"}) == Names{"-3", "0.5", "1", "9", "10"});
    CHECK(classes_of({"b", "10", "9", "B", "NA"}) == Names{"10", "9", "B", "NA", "b"});
    CHECK(classes_of({"True", "False"}) == Names{"0", "1"});
    CHECK(classes_of({"9007199254740993", "9007199254740992"}).size() == 2);
}

TEST_CASE("a missing label is refused") {
    CHECK_THROWS_AS(classes_of({"cat", ""}), Failure);
    CHECK_THROWS_AS(classes_of({"1", "NA"}), Failure);
}

TEST_CASE("labels that differ only in case or spelling are reported") {
    Names warnings;
    std::vector<int32_t> numbers;
    find_classes(column_of({"cat", "cat", "Cat", "Cat"}), numbers, warnings);
    find_classes(column_of({"007", "7"}), numbers, warnings);
    CHECK(warnings.size() == 2);
}

TEST_CASE("later labels are matched by name, or by number where the model has no names") {
    using Codes = std::vector<int32_t>;
    CHECK(match_classes({2, {"3", "7"}}, column_of({"7.0", "3"})) == Codes{1, 0});
    CHECK(match_classes({3, {}}, column_of({"2", "0.0"})) == Codes{2, 0});
    CHECK_THROWS_AS(match_classes({3, {}}, column_of({"3"})), Failure);
}

TEST_CASE("later columns are matched by name, in any order and letter case") {
    CHECK(match({"id", "Y", "x"}, {"x", "y"}) == Columns{2, 1});
    CHECK(match({"X", "x"}, {"x", "X"}) == Columns{1, 0});
    CHECK_THROWS_AS(match({"x", "z"}, {"x", "y"}), Failure);
    CHECK_THROWS_AS(match({"x", "y", "y"}, {"x", "y"}), Failure);
}
