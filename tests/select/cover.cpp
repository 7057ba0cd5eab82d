#include <numeric>

#include "select/selector.hpp"

using namespace testing;

namespace {

size_t distinct_rows(const Table &table, const Rows &rows) {
    std::set<Values> seen;
    for (const int64_t row : rows)
        seen.emplace(table.values.begin() + row * table.columns,
                     table.values.begin() + (row + 1) * table.columns);
    return seen.size();
}

// Each of `kinds` different rows, again and again.
Table repeated(int64_t rows, int64_t kinds) {
    const Table some = normal_table(kinds, 2);
    return {rows, 2, [&](int64_t i, int64_t j) { return some(i % kinds, j); }};
}

} // namespace

TEST_CASE("every cluster gets rows, however small, and the largest keeps its own") {
    const Table table = clusters({3, 2000, 40});
    Selector selector(unlabelled(table));
    selector.choose(20);
    selector.table = table;
    for (const int32_t label : {0, 2}) CHECK(selector.kept_of(label) >= 1);
    CHECK(selector.kept_of(1) >= 8);
}

TEST_CASE("points on an even line are covered at even steps") {
    Selector selector({1000, 1, [](int64_t i, int64_t) { return i; }});
    selector.options.distance = EVENLY_DISTANCE_EUCLIDEAN;
    const Rows kept = selector.choose(4);
    for (int64_t i = 0; i < 4; ++i) CHECK(std::abs(kept[i] - (125 + 250 * i)) < 50);
}

TEST_CASE("a small group far out in one column gets rows at any width") {
    for (const int64_t columns : {6, 17, 40, 90}) {
        Selector selector(with_far_rows(2000, columns, 10, 8));
        selector.choose(80);
        CHECK(selector.kept_below(10) >= 1);
    }
}

TEST_CASE("the edge of a Gaussian column is not drawn in, so a group there gets over its share") {
    int64_t kept = 0;
    for (const int64_t columns : {5, 6, 7, 8, 9}) {
        Selector selector(with_far_rows(3000, columns, 30, 3.5));
        selector.choose(100);
        kept += selector.kept_below(30);
    }
    CHECK(kept >= 10); // 5 at random
}

TEST_CASE("no two kept rows are copies while distinct rows remain") {
    for (const int32_t distance :
         {EVENLY_DISTANCE_TABLE, EVENLY_DISTANCE_COSINE, EVENLY_DISTANCE_EUCLIDEAN}) {
        Selector selector(repeated(600, 30));
        // Two more, which differ from row 0 by less than float32 holds, and not in direction.
        for (int64_t j = 0; j < 2; ++j) {
            selector.table(598, j) = selector.table(0, j) * (1 + 1e-13);
            selector.table(599, j) = selector.table(0, j) * 2;
        }
        selector.options.distance = distance;
        CHECK(distinct_rows(selector.table, selector.choose(32)) == 32);
        CHECK(selector.summary().copies == 0);
        CHECK(distinct_rows(selector.table, selector.choose(40)) == 32);
        CHECK(selector.summary().copies == 8);
    }
}

TEST_CASE("a large budget is cut into blocks, and still keeps no copy of a row kept or in hand") {
    Selector selector(repeated(5000, 2500));
    Rows first(300);
    std::iota(first.begin(), first.end(), 0);
    selector.have = rows_of(selector.table, first);
    const Rows kept = selector.choose(2200);
    CHECK(distinct_rows(selector.table, kept) == 2200);
    CHECK(selector.kept_where([](int64_t row) { return row % 2500 < 300; }) == 0);
}

TEST_CASE("classes share the budget equally, and a small one passes on what it cannot use") {
    Selector selector(clusters({1000, 4, 300, 50}));
    selector.choose(64);
    CHECK(selector.kept_of(1) == 4);
    for (const int32_t label : {0, 2, 3}) CHECK(selector.kept_of(label) == 20);
    selector.choose(3);
    for (const int32_t label : {0, 1, 2, 3}) CHECK(selector.kept_of(label) <= 1);
}

TEST_CASE("new rows go where those in hand leave gaps") {
    const Table table = clusters({500, 500});
    Selector selector(unlabelled(table));
    Rows first(100);
    std::iota(first.begin(), first.end(), 0);
    selector.have = rows_of(selector.table, first);
    selector.choose(10);
    CHECK(selector.kept_below(500) <= 1);
    const Values stands_for = selector.explained().stands_for;
    CHECK(std::accumulate(stands_for.begin(), stands_for.end(), 0.0) < 520);

    SUBCASE("with labels they count against their class, unless the rows lack it") {
        selector.table = table;
        first.resize(8);
        selector.have = rows_of(table, first);
        selector.have->labels[7] = selector.have->labels[6] = -1;
        selector.choose(10);
        CHECK(selector.kept_of(0) == 2);
    }
    SUBCASE("without labels of their own they serve every class") {
        selector.table = table;
        selector.choose(800);
        CHECK(selector.kept_of(0) == 400);
        CHECK(selector.kept_below(100) == 0);
    }
}

TEST_CASE("priority draws rows to itself, and rows of priority 0 come last") {
    Selector selector(unlabelled(clusters({300, 300})));
    selector.options.distance = EVENLY_DISTANCE_EUCLIDEAN;
    selector.priority.assign(600, 1e-3);
    std::fill_n(selector.priority.begin(), 300, 1.0);
    selector.choose(40);
    CHECK(selector.kept_below(300) >= 30);

    for (int64_t row = 0; row < 600; ++row) selector.priority[row] = row % 10 == 0 ? 1e-200 : 0;
    for (const int64_t keep : {20, 60, 70}) {
        selector.choose(keep);
        CHECK(selector.kept_where([](int64_t row) { return row % 10 == 0; }) ==
              std::min<int64_t>(keep, 60));
    }
}

TEST_CASE("the first rows in the order of choice cover the clusters already") {
    const Table table = clusters({900, 30, 30, 200});
    Selector selector(unlabelled(table));
    selector.options.distance = EVENLY_DISTANCE_EUCLIDEAN;
    const Rows ascending = selector.choose(50);
    const Rows places = selector.explained().order;
    selector.options.in_order = 1;
    const Rows ordered = selector.choose(50);
    for (size_t i = 0; i < 50; ++i) CHECK(ordered[places[i]] == ascending[i]);
    std::set<int32_t> seen;
    for (size_t i = 0; i < 4; ++i) seen.insert(table.labels[ordered[i]]);
    CHECK(seen.size() == 4);
}

TEST_CASE("a table's distance does not depend on the columns' units") {
    Selector selector(banana(500, 3));
    const Rows kept = selector.choose(25);
    for (int64_t i = 0; i < 500; ++i) {
        selector.table(i, 0) *= 0x1p60;
        selector.table(i, 2) *= 0x1p-60;
    }
    CHECK(selector.choose(25) == kept);
}

TEST_CASE("one corrupt value takes one place, and blinds no column") {
    const Table table = clusters({1000, 20, 1000});
    Selector selector(unlabelled(table));
    selector.table(5, 0) = 1e300;
    selector.choose(12);
    selector.table = table;
    CHECK(selector.kept_where([](int64_t row) { return row == 5; }) == 1);
    for (const int32_t label : {0, 1, 2}) CHECK(selector.kept_of(label) >= 1);
}

TEST_CASE("embeddings are told from tables, and compared by direction alone") {
    const auto guess = [](const Table &table) {
        Selector selector(table);
        selector.choose(3);
        return selector.summary().distance;
    };
    Table wide = normal_table(200, 128);
    CHECK(guess(wide) == EVENLY_DISTANCE_COSINE);
    CHECK(guess(normal_table(200, 20)) == EVENLY_DISTANCE_TABLE);
    CHECK(guess({200, 128, [&](int64_t i, int64_t j) { return wide(i, j) * (1 + j); }}) ==
          EVENLY_DISTANCE_TABLE);
    CHECK(guess({200, 300, [](int64_t i, int64_t j) { return i % 100 == j; }}) ==
          EVENLY_DISTANCE_TABLE);

    Selector selector(wide);
    selector.options.distance = EVENLY_DISTANCE_COSINE;
    const Rows kept = selector.choose(10);
    selector.table = {200, 128,
                      [&](int64_t i, int64_t j) { return std::ldexp(wide(i, j), i % 7); }};
    CHECK(selector.choose(10) == kept);
}

TEST_CASE("what a row stands for, and the gaps, are those of a plain search") {
    Selector selector(banana(700, 3));
    selector.options.distance = EVENLY_DISTANCE_EUCLIDEAN;
    for (int64_t row = 0; row < 700; ++row) selector.priority.push_back(1 + row % 3);
    const Rows kept = selector.choose(30);
    Values counts(30), weights(30), gaps;
    for (int64_t row = 0; row < 700; ++row) {
        const size_t place = nearest(selector.table, row, kept);
        counts[place] += 1;
        weights[place] += selector.priority[row];
        gaps.push_back(distance(selector.table, row, kept[place]));
    }
    const Explained explained = selector.explained();
    CHECK(explained.stands_for == counts);
    for (size_t i = 0; i < 30; ++i) CHECK(explained.weight[i] == doctest::Approx(weights[i]));

    std::sort(gaps.begin(), gaps.end());
    const evenly_selection_summary summary = selector.summary();
    CHECK(summary.mean_gap == doctest::Approx(mean(gaps)).epsilon(1e-3));
    CHECK(summary.far_gap == doctest::Approx(gaps[693]).epsilon(1e-3));
    CHECK(summary.far_gap < 0.8 * summary.random_far_gap);
    double ends[2], random_ends[2];
    selector.ok(evenly_selection_gaps(selector.handle, 2, ends, random_ends, &selector.ok));
    CHECK(ends[0] == 0);
    CHECK(ends[1] == doctest::Approx(gaps.back()).epsilon(1e-3));
}

TEST_CASE("an odd row is explained as rare, by its odd columns, without changing the choice") {
    Selector selector(normal_table(600, 5));
    selector.table(0, 3) = -12;
    selector.table(0, 1) = 7;
    const Rows kept = selector.choose(20);
    REQUIRE(kept[0] == 0);
    CHECK(std::isnan(selector.explained().rarity[0]));

    selector.options.needs = EVENLY_NEED_RARITY;
    CHECK(selector.choose(20) == kept);
    const Explained explained = selector.explained();
    CHECK(explained.rarity[0] == doctest::Approx(599.0 / 600));
    CHECK(*std::min_element(explained.rarity.begin(), explained.rarity.end()) < 0.5);
    CHECK(explained.columns[0] == 3);
    CHECK(explained.columns[1] == 1);
    CHECK(explained.deviations[0] == doctest::Approx(-12).epsilon(0.15));
    CHECK(explained.stands_for[0] == 1);
}

TEST_CASE("a density's weights move rows outwards, and its junk is passed over") {
    const auto spread = [](const Selector &selector) {
        double sum = 0;
        for (const int64_t row : selector.rows)
            sum += std::hypot(selector.table(row, 0), selector.table(row, 1));
        return sum;
    };
    Selector selector(normal_table(1500, 2), EVENLY_METHOD_COVER);
    selector.choose(60);
    const double plain = spread(selector);
    CHECK(selector.summary().tau == 0);
    selector.use_small_flow();
    selector.weighting.tau = 1;
    selector.choose(60);
    CHECK(spread(selector) > 1.05 * plain);

    for (int64_t i = 0; i < 15; ++i) selector.table(i, i % 2) = 20.0 + 9.0 * static_cast<double>(i);
    selector.choose(60);
    CHECK(selector.kept_below(15) >= 2);
    selector.weighting.junk_fraction = 0.02;
    selector.choose(60);
    CHECK(selector.kept_below(15) == 0);
}

TEST_CASE("the distance is learned from the typical rows") {
    // On a 20 x 20 grid. Among the typical rows, column 1 spreads a thousand times as far.
    const auto grid = [](double stretch) {
        return Table(400, 2, [=](int64_t i, int64_t j) {
            const int64_t place = j == 0 ? i % 20 : i / 20;
            return (static_cast<double>(place) - 9.5) * (j == 0 ? 1 : stretch);
        });
    };
    Selector selector(grid(1));
    const auto levels_kept = [&] {
        std::set<double> levels;
        for (const int64_t row : selector.choose(20)) levels.insert(selector.table(row, 0));
        return levels.size();
    };
    CHECK(levels_kept() < 17);
    selector.typical = grid(1000);
    CHECK(levels_kept() == 20);
}
