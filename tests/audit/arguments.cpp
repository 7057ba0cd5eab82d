// What an audit refuses, and the awkward data that it takes.
#include "audit/auditor.hpp"

using namespace testing;

namespace {

Auditor plain(int64_t rows = 300) {
    const Table table = digits(rows, 2);
    return {table, errors(
                       rows, [&](int64_t i) { return table(i, 0) < 3; }, 1, 0)};
}

} // namespace

TEST_CASE("bad losses, labels and rows are refused by their cause") {
    Auditor audit = plain();
    SUBCASE("losses of another length") {
        audit.losses.pop_back();
        CHECK((audit.start() == EVENLY_BAD_DATA && audit.ok.says("299 losses for 300 rows")));
    }
    SUBCASE("a loss that is not finite") {
        for (const double bad : {std::nan(""), HUGE_VAL}) {
            audit.losses[17] = bad;
            CHECK((audit.start() == EVENLY_BAD_DATA && audit.ok.row == 17));
        }
    }
    SUBCASE("too few rows") {
        audit = plain(EVENLY_AUDIT_LEAST_ROWS - 1);
        CHECK((audit.start() == EVENLY_BAD_DATA && audit.ok.says("too few rows to confirm")));
        CHECK(plain(EVENLY_AUDIT_LEAST_ROWS).attempt() == EVENLY_OK);
    }
    SUBCASE("slices as large as the data") {
        audit.options.min_rows = 300;
        CHECK((audit.start() == EVENLY_BAD_ARGUMENT && audit.ok.says("min_rows")));
    }
    SUBCASE("a label of no class") {
        audit.table.labels.assign(300, 0);
        audit.table.labels[8] = audit.data.classes = 2;
        CHECK((audit.start() == EVENLY_BAD_DATA && audit.ok.row == 8));
    }
    SUBCASE("an infinite value, at every step from then on") {
        audit.table(40, 1) = HUGE_VAL;
        CHECK((audit.attempt() == EVENLY_BAD_DATA && audit.ok.row == 40 && audit.ok.column == 1));
        auto progress = sized<evenly_progress>();
        CHECK(evenly_audit_step(audit.handle, nullptr, &progress, nullptr) == EVENLY_BAD_DATA);
    }
}

TEST_CASE("results wait for the last step, and exist only for the listed slices") {
    Auditor audit = plain();
    auto slice = sized<evenly_slice>();
    auto condition = sized<evenly_condition>();
    audit.ok(audit.start());
    CHECK(evenly_audit_slice(audit.handle, 0, &slice, nullptr) == EVENLY_NOT_READY);
    REQUIRE(audit.run().slices == 1);
    CHECK(evenly_audit_slice(audit.handle, 1, &slice, nullptr) == EVENLY_BAD_ARGUMENT);
    CHECK(evenly_audit_slice(audit.handle, -1, &slice, nullptr) == EVENLY_BAD_ARGUMENT);
    CHECK(evenly_audit_condition(audit.handle, 0, 1, &condition, nullptr) == EVENLY_BAD_ARGUMENT);
    CHECK(evenly_audit_assign(audit.handle, nullptr, nullptr) == EVENLY_BAD_ARGUMENT);
}

TEST_CASE("the losses' scale and origin do not matter, nor does a constant column or one class") {
    for (const double scale : {1e-200, 1.0, 1e200}) {
        Auditor audit = plain();
        for (double &loss : audit.losses) loss = scale * (loss - 5);
        for (int64_t i = 0; i < 300; ++i) audit.table(i, 1) = 7;
        audit.table.labels.assign(300, 0);
        audit.data.classes = 1;
        REQUIRE(audit.run().slices == 1);
        CHECK(audit.text() == "column_0 <= 2");
        CHECK(audit.slice().loss / scale == doctest::Approx(-4));
    }
}

TEST_CASE("the longest names and levels fit in the stated memory") {
    const Table table = digits(3000, 3);
    std::vector<std::string> levels;
    for (char digit = '0'; digit <= '9'; ++digit) levels.push_back(digit + std::string(300, '"'));
    std::vector<Texts> cells(3);
    for (int64_t i = 0; i < 9000; ++i)
        cells[i % 3].push_back(levels[static_cast<size_t>(table.values[i])].c_str());
    const std::string names[] = {std::string(4000, 'a'), std::string(4000, 'b'), "c"};
    Sources sources;
    for (size_t j = 0; j < 3; ++j) {
        sources.push_back(source(names[j].c_str(), cells[j]));
        sources.back().kind = category;
    }
    const Typed typed(sources);
    Table rows(3000, 3);
    rows.typed = typed.handle;
    const auto planted = [&](int64_t i) {
        return table(i, 0) < 4 && table(i, 1) < 4 && table(i, 2) < 4;
    };
    Auditor audit(rows, errors(3000, planted, 1, 0));
    audit.options.slices = 1;
    REQUIRE(audit.run().slices == 1);
    CHECK(audit.overlap(planted) == 1);
    CHECK(audit.condition(0).level_count == 4);
    CHECK(std::strlen(audit.condition(0).levels[0]) == 203); // cut short, with three dots
}

TEST_CASE("a column that equals the losses is left out, and the message says so") {
    Auditor audit = plain();
    for (int64_t i = 0; i < 300; ++i)
        audit.table(i, 1) = static_cast<float>(audit.losses[i] += 0.1 * audit.table(i, 1));
    const Texts names = {"age", "error"};
    audit.data.names = names.data();
    const std::string message = audit.run().message;
    CHECK(audit.text() == "age <= 2");
    CHECK(message.find("'error' equals the losses") != std::string::npos);
    audit.options.slice_by = EVENLY_BY_CLUSTERS;
    CHECK((audit.attempt() == EVENLY_BAD_DATA && audit.ok.column == 1));
}
