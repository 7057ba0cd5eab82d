// Choosing among rows with levels, under quotas and with groups.
#include <map>

#include "select/selector.hpp"
#include "support/typed.hpp"

using namespace testing;

namespace {

// Columns: two numbers, the second with three gaps; 40 levels of falling size; 4 even ones; and
// groups of 3 to 9 rows.
Table mixed(int64_t rows = 3000) {
    const evenly::Random random(5);
    Table table = normal_table(rows, 5);
    for (int64_t i = 0, group = 0, left = 0; i < rows; ++i, --left) {
        if (left == 0) left = 3 + ++group % 7;
        table(i, 2) = i < 40 ? static_cast<double>(i)
                             : std::min(std::floor(-4 * std::log(random.uniform(i))), 39.0);
        table(i, 3) = static_cast<double>(random.stream(1).below(i, 4));
        table(i, 4) = static_cast<double>(group);
        if (i % 1000 == 999) table(i, 1) = NAN;
    }
    return table;
}

struct Mixed : Selector {
    Typed typed;

    explicit Mixed(int32_t method = EVENLY_METHOD_AUTO, Table data = mixed())
        : Selector(std::move(data), method),
          typed(table, {number, number, category, category, unused}) {}

    std::map<double, int64_t> kept_by(int64_t column) const {
        std::map<double, int64_t> counts;
        for (const int64_t row : rows) ++counts[table(row, column)];
        return counts;
    }
    int64_t rows_with(int64_t column, double value) const {
        int64_t count = 0;
        for (int64_t i = 0; i < table.rows; ++i) count += table(i, column) == value ? 1 : 0;
        return count;
    }
    int64_t kept_gaps() const {
        return kept_where([&](int64_t row) { return std::isnan(table(row, 1)); });
    }
};

} // namespace

TEST_CASE("cover keeps every level and a gap where the budget allows") {
    Mixed selector;
    for (const int64_t keep : {44, 60, 300}) {
        selector.choose(keep);
        CHECK(selector.kept_by(2).size() == 40);
        CHECK(selector.kept_gaps() > 0);
        CHECK(selector.summary().missed_levels == 0);
    }
    selector.choose(12);
    CHECK(selector.kept_by(3).size() == 4);
    CHECK(selector.summary().missed_levels ==
          40 - static_cast<int64_t>(selector.kept_by(2).size()));
}

TEST_CASE("a level that is in hand, or only in unwanted rows, is not forced") {
    Mixed selector;
    selector.priority.assign(selector.table.rows, 1);
    for (int64_t i = 0; i < selector.table.rows; ++i)
        if (selector.table(i, 2) == 39) selector.priority[i] = 0;
    selector.choose(60);
    CHECK(selector.kept_by(2).size() == 39);

    selector.priority.clear();
    selector.have = Table(40, 4, [&](int64_t i, int64_t j) { return selector.table(i, j); });
    selector.choose(5);
    CHECK(selector.summary().missed_levels == 0);
}

TEST_CASE("the choice does not depend on what the levels are called, or on threads and steps") {
    Table renamed = mixed();
    for (int64_t i = 0; i < renamed.rows; ++i) renamed(i, 2) = 1e6 - 17 * renamed(i, 2);
    Mixed first, second(EVENLY_METHOD_AUTO, renamed);
    first.quotas = second.quotas = {{"d", 20, 30}};
    second.fitting.threads = 3;
    second.fitting.step_rows = 100;
    const evenly_parallel parallel = backwards(3);
    CHECK(first.choose(100) == second.choose(100, &parallel));
}

TEST_CASE("a category counts once, however many levels it has") {
    const auto gap_with = [](int64_t levels) {
        Selector selector(Table(2000, 2, [&](int64_t i, int64_t j) {
            return j == 0 ? evenly::Random(1).normal(i) : static_cast<double>(i % levels);
        }));
        const Typed typed(selector.table, {number, category});
        selector.choose(1);
        return selector.summary().mean_gap;
    };
    CHECK(gap_with(500) == doctest::Approx(gap_with(12)).epsilon(0.1));
}

TEST_CASE("a marker that was not named takes few places, and does not hide its column") {
    Table table = normal_table(6000, 3);
    for (int64_t i = 0; i < 180; ++i) table(i, 0) = -9999;
    for (int64_t i = 180; i < 200; ++i) table(i, 0) += 6;
    Selector selector(table);
    selector.choose(200);
    CHECK(selector.kept_below(180) > 0);
    CHECK(selector.kept_below(180) < 20);
    CHECK(selector.kept_below(200) - selector.kept_below(180) >= 3);
}

TEST_CASE("times are near by their place in the day and the week") {
    constexpr double week = 7 * 86400;
    Selector selector(Table(600, 1, [](int64_t i, int64_t) {
        return 1.6e9 + week * static_cast<double>(i) + (i == 77 ? 43200 : i == 300 ? 3 * 86400 : 0);
    }));
    const Typed typed(selector.table, {moment});
    const Rows kept = selector.choose(3);
    CHECK(std::count(kept.begin(), kept.end(), 77) + std::count(kept.begin(), kept.end(), 300) ==
          2);
}

TEST_CASE("quotas hold, and a level with too few rows is kept whole") {
    Mixed selector;
    selector.quotas = {{"c", 5, 0}};
    selector.choose(250);
    int64_t short_levels = 0;
    for (const auto &[level, kept] : selector.kept_by(2)) {
        CHECK(kept >= std::min<int64_t>(5, selector.rows_with(2, level)));
        short_levels += selector.rows_with(2, level) < 5 ? 1 : 0;
    }
    CHECK(selector.summary().short_levels == short_levels);
    CHECK(short_levels > 0);

    selector.quotas = {{"c", 0, 4}, {"d", 25, 0}};
    selector.choose(100);
    CHECK(selector.kept_by(2).size() == 40);
    for (const auto &counted : selector.kept_by(2)) CHECK(counted.second <= 4);
    for (const auto &counted : selector.kept_by(3)) CHECK(counted.second == 25);

    selector.quotas = {{"e", 0, 1}};
    selector.choose(450);
    CHECK(selector.kept_by(4).size() == 450);
}

TEST_CASE("quotas that cannot be met say why") {
    Mixed selector;
    const auto refusal = [&](std::vector<evenly_quota> quotas, int64_t keep, const char *words) {
        selector.quotas = std::move(quotas);
        CHECK(selector.attempt(keep) != EVENLY_OK);
        CHECK_MESSAGE(selector.ok.says(words), std::string(selector.ok.message));
    };
    refusal({{"d", 30, 0}}, 100, "at least 30 of each of the 4 levels of 'd' makes 120 rows");
    refusal({{"d", 0, 20}}, 100, "makes only 80 rows, but 100 are to be kept");
    refusal({{"d", 9, 0}, {"D", 0, 8}}, 32, "at least 9 rows and at most 8");
    refusal({{"z", 1, 0}}, 10, "has no column 'z'");
    selector.options.method = EVENLY_METHOD_SAMPLE;
    refusal({{"d", 1, 0}}, 10, "need the method cover");

    // Level 0 of one column only comes with level 0 of the other.
    Table tied = mixed();
    for (int64_t i = 0; i < tied.rows; ++i)
        tied(i, 2) = tied(i, 3) == 0 ? 0 : 1 + static_cast<double>(i % 30);
    Mixed other(EVENLY_METHOD_AUTO, tied);
    other.quotas = {{"d", 10, 0}, {"c", 0, 4}};
    CHECK(other.attempt(60) == EVENLY_BAD_DATA);
    CHECK(other.ok.says("level '0' of 'd' got 4 of its 10 rows before another quota barred"));
}

TEST_CASE("groups are kept whole, within the budget and the quotas") {
    Mixed selector;
    selector.group_column = "e";
    for (const int64_t most : {0, 30}) {
        selector.quotas = {{"d", 10, most}};
        selector.ok(selector.attempt(100));
        const auto groups = selector.kept_by(4);
        for (const auto &[group, kept] : groups) CHECK(kept == selector.rows_with(4, group));
        for (const auto &counted : selector.kept_by(3)) CHECK(counted.second >= 10);
        for (const auto &counted : selector.kept_by(3))
            CHECK(counted.second <= (most > 0 ? most : 100));
        CHECK(selector.summary().groups == static_cast<int64_t>(groups.size()));
        CHECK(selector.rows.size() <= 100);
        CHECK(selector.rows.size() > 96);
        CHECK(selector.explained().order.size() == selector.rows.size());
    }
    selector.quotas.clear();
    selector.ok(selector.attempt(selector.table.rows));
    CHECK(static_cast<int64_t>(selector.rows.size()) == selector.table.rows);
    CHECK(selector.attempt(1) == EVENLY_BAD_DATA);
    CHECK(selector.ok.says("the smallest group of 'e'"));
    selector.group_column = "b";
    CHECK(selector.attempt(100) == EVENLY_BAD_DATA);
    CHECK(selector.ok.says("row 999 has no value in the group column 'b'"));
}

TEST_CASE("under random quotas, labels and copies, a choice meets them all or is refused") {
    int64_t met = 0;
    for (uint64_t seed = 0; seed < 60; ++seed) {
        const evenly::Random random(seed);
        Table table = mixed(100 + random.below(0, 200));
        for (int64_t i = 0; i < table.rows; ++i) {
            if (seed % 2 == 0) table(i, 0) = table(i, 1) = 0;
            if (seed % 3 == 0) table.labels.push_back(static_cast<int32_t>(i % 3));
        }
        Mixed selector(EVENLY_METHOD_AUTO, table);
        const int64_t keep = 1 + random.below(1, table.rows), most = 1 + random.below(2, 20);
        const int64_t least = random.below(3, 1 + keep / 4);
        selector.quotas = {{"c", 0, most}, {"d", least, 0}};
        if (seed % 5 == 0) selector.group_column = "e";
        if (selector.attempt(keep) != EVENLY_OK) {
            CHECK(selector.ok.status == EVENLY_BAD_DATA);
            continue;
        }
        ++met;
        const std::set<int64_t> distinct(selector.rows.begin(), selector.rows.end());
        CHECK(distinct.size() == selector.rows.size());
        CHECK((seed % 5 == 0 || static_cast<int64_t>(distinct.size()) == keep));
        for (const auto &counted : selector.kept_by(2)) CHECK(counted.second <= most);
        for (const double level : {0, 1, 2, 3})
            CHECK(selector.kept_by(3)[level] >= std::min(least, selector.rows_with(3, level)));
    }
    CHECK(met > 25);
}

TEST_CASE("sample and rare take levels too, and a rare level is what is unusual in a row") {
    Mixed sample(EVENLY_METHOD_SAMPLE);
    sample.choose(100);
    CHECK(mean(sample.probabilities()) * 3000 == doctest::Approx(100));

    Mixed rare(EVENLY_METHOD_RARE);
    rare.use_small_flow();
    rare.choose(200);
    CHECK(rare.kept_gaps() == 3);
    CHECK(rare.kept_by(2).size() > 35);
    const Explained why = rare.explained();
    const size_t place = std::find(rare.rows.begin(), rare.rows.end(), 999) - rare.rows.begin();
    CHECK(why.columns[2 * place] == 1);
    CHECK(why.deviations[2 * place] ==
          doctest::Approx(std::sqrt(2 * std::log(1000.0))).epsilon(0.01));
}
