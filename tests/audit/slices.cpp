// What an audit finds, and how it words it.
#include <algorithm>

#include "audit/auditor.hpp"

using namespace testing;

TEST_CASE("a planted slice of 3% of 10,000 rows is found, whatever the kind of loss") {
    for (uint64_t seed = 0; seed < 3; ++seed) {
        const Table table = normal_table(10000, 6, seed);
        const auto planted = [&](int64_t i) { return table(i, 1) > 1 && table(i, 4) < -0.9; };
        const Table noise = normal_table(10000, 1, 50 + seed);
        Values shifted(10000), long_tailed(10000);
        for (int64_t i = 0; i < 10000; ++i) {
            shifted[i] = noise(i, 0) + 1.5 * planted(i);
            long_tailed[i] = std::exp(2 * shifted[i]);
        }
        for (const Values &losses :
             {errors(10000, planted, 0.6, 0.1, seed), shifted, long_tailed}) {
            Auditor audit(table, losses);
            CHECK(audit.run().slices == 1);
            CHECK(audit.overlap(planted) >= 0.8);
        }
    }
}

TEST_CASE("a slice's figures are those of its rows") {
    const Table table = digits(3000, 4);
    const auto planted = [&](int64_t i) { return table(i, 0) >= 7 && table(i, 2) == 4; };
    Auditor audit(table, errors(3000, planted, 0.8, 0.05));
    const evenly_audit_summary summary = audit.run();
    REQUIRE(summary.slices == 1);
    CHECK(summary.finding == EVENLY_FOUND_SLICES);
    CHECK(summary.confirming_rows == 1000);
    CHECK(summary.loss == doctest::Approx(mean(audit.losses)));
    CHECK(audit.text() == "column_0 > 6 and column_2 = 4");
    CHECK(audit.overlap(planted) == 1);

    const evenly_slice slice = audit.slice();
    Values inside;
    for (const int64_t row : audit.rows()) inside.push_back(audit.losses[row]);
    CHECK(slice.share == doctest::Approx(inside.size() / 3000.0));
    CHECK(slice.observed_loss == doctest::Approx(mean(inside)));
    CHECK(slice.gamma == doctest::Approx(-std::log(slice.share)));
    CHECK((slice.low < 0.8 && 0.8 < slice.high && slice.high - slice.low < 0.4));
    CHECK(slice.worst_case == 1); // there are more errors than it has rows
    REQUIRE(slice.example_count == 5);
    for (int64_t k = 0; k < 5; ++k)
        CHECK((planted(slice.examples[k]) && audit.losses[slice.examples[k]] == 1));

    const evenly_condition first = audit.condition(0);
    CHECK((first.test == EVENLY_TEST_RANGE && first.column == 0 && first.low == 6));
    CHECK((first.includes_low == 0 && std::isinf(first.high)));
}

TEST_CASE("the worst case is the error rate whose divergence from the mean is the slice's gamma") {
    const Table table = digits(3000, 2);
    const auto planted = [&](int64_t i) { return table(i, 0) < 4; };
    Auditor audit(table, errors(3000, planted, 0.15, 0.02));
    const double p = audit.run().loss, q = audit.slice().worst_case;
    CHECK(q * std::log(q / p) + (1 - q) * std::log((1 - q) / (1 - p)) ==
          doctest::Approx(audit.slice().gamma));
    CHECK(q > audit.slice().observed_loss);
}

TEST_CASE("categories, times, gaps and labels are named in the user's words") {
    constexpr int64_t count = 4000;
    const Table table = digits(count, 3);
    const Texts names = {"Oslo", "Rome", "Lima", "Washington, DC", "Bern"};
    Texts cities;
    Values times, doses;
    for (int64_t i = 0; i < count; ++i) {
        cities.push_back(names[static_cast<size_t>(table(i, 0)) % 5]);
        times.push_back(1577836800 + 86400.0 * (i % 366)); // the days of 2020
        doses.push_back(table(i, 1) < 2 ? NAN : table(i, 1));
    }
    Sources sources = {source("city", cities), source("seen", times), source("dose", doses)};
    sources[1].kind = moment;
    const Typed typed(sources);
    Table rows(count, 3);
    rows.typed = typed.handle;
    for (int64_t i = 0; i < count; ++i) rows.labels.push_back(table(i, 2) < 3);

    const auto words = [&](auto planted) {
        Auditor audit(rows, errors(count, planted, 1, 0));
        const Texts classes = {"cat", "dog"};
        audit.data.classes = 2;
        audit.data.class_names = classes.data();
        audit.data.label_name = "pet";
        CHECK(audit.run().slices == 1);
        CHECK(audit.overlap(planted) == 1);
        return audit.text();
    };
    CHECK(words([&](int64_t i) { return cities[i] == names[3] && std::isnan(doses[i]); }) ==
          "city = \"Washington, DC\" and dose is missing");
    CHECK(words([&](int64_t i) { return cities[i] != names[0] && rows.labels[i] == 1; }) ==
          "pet = dog and city != Oslo");
    CHECK(words([&](int64_t i) { return i % 366 >= 60 && i % 366 < 91; }) ==
          "2020-03-01 <= seen < 2020-04-01");
    CHECK(words([&](int64_t i) {
              return cities[i] == names[1] && i % 366 < 182 && doses[i] > 5;
          }) == "city = Rome and seen < 2020-07-01 and dose > 5");
}

TEST_CASE("slices that repeat a better one are left out, and another one is not") {
    Table table = digits(6000, 5);
    for (int64_t i = 0; i < 6000; ++i) table(i, 1) = table(i, 0) + table(i, 1) / 8; // a near copy
    const auto first = [&](int64_t i) { return table(i, 0) == 9; };
    const auto second = [&](int64_t i) { return table(i, 3) < 2 && table(i, 4) < 2; };
    Auditor audit(table, errors(
                             6000, [&](int64_t i) { return first(i) || second(i); }, 0.7, 0.05));
    REQUIRE(audit.run().slices == 2);
    CHECK(audit.overlap(first, 0) == 1);
    CHECK(audit.overlap(second, 1) > 0.85);

    Classes expected(6000, -1);
    for (const int32_t number : {1, 0})
        for (const int64_t row : audit.rows(number)) expected[row] = number;
    CHECK(audit.assigned() == expected);

    audit.options.slices = 1;
    CHECK(audit.run().slices == 1);
    audit.options.slices = 5;
    audit.options.conditions = 1;
    for (int32_t number = audit.run().slices; number-- > 0;)
        CHECK(audit.slice(number).conditions == 1);
    audit.options.conditions = 3;
    audit.options.min_rows = 900;
    for (int32_t number = audit.run().slices; number-- > 0;) CHECK(audit.slice(number).rows >= 900);
}

TEST_CASE("embeddings are sliced into clusters, which their examples show") {
    const auto planted = [](int64_t i) { return i % 20 == 7; };
    Auditor audit(embeddings(2000), errors(2000, planted, 0.7, 0.05));
    const evenly_audit_summary summary = audit.run();
    CHECK(summary.slice_by == EVENLY_BY_CLUSTERS);
    REQUIRE(summary.slices == 1);
    CHECK(audit.overlap(planted) >= 0.8);
    CHECK(audit.condition(0).test == EVENLY_TEST_CLUSTER);
    const evenly_slice slice = audit.slice();
    CHECK(std::all_of(slice.examples, slice.examples + slice.example_count, planted));
    CHECK(audit.text().find("like rows " + std::to_string(slice.examples[0]) + ", ") == 0);
}

TEST_CASE("a wide table that looks like embeddings is sliced by the columns that explain it") {
    const Table table = normal_table(1500, 100);
    const auto planted = [&](int64_t i) { return table(i, 8) > 0.5 && table(i, 90) <= -0.5; };
    Auditor audit(table, errors(1500, planted, 0.9, 0.05));
    CHECK(audit.run().slice_by == EVENLY_BY_COLUMNS);
    CHECK(audit.overlap(planted) > 0.9);
    audit.losses = normal_table(1500, 1, 5).values;
    CHECK(audit.run().slice_by == EVENLY_BY_CLUSTERS);
}

TEST_CASE("a part of a slice is listed too if it is clearly worse than the rest") {
    const Table table = digits(10000, 3);
    const auto part = [&](int64_t i) { return table(i, 0) < 4 && table(i, 1) == 7; };
    Values losses = normal_table(10000, 1, 3).values;
    for (int64_t i = 0; i < 10000; ++i)
        losses[i] = std::fabs(losses[i]) / 4 + (part(i) ? 2 : table(i, 0) < 4 ? 1 : 0);
    Auditor audit(table, losses);
    REQUIRE(audit.run().slices == 2);
    CHECK(audit.text(0) == "column_0 <= 3");
    CHECK(audit.overlap(part, 1) == 1);
}

TEST_CASE("levels that are each too small for a slice make one together") {
    Table table(3000, 1, [](int64_t i, int64_t) { return i < 1500 ? 1000 : i % 150; });
    const Typed typed(table, {category});
    const auto planted = [&](int64_t i) { return table(i, 0) < 5; };
    Auditor audit(table, errors(3000, planted, 1, 0));
    REQUIRE(audit.run().slices == 1);
    CHECK(audit.overlap(planted) == 1);
}

TEST_CASE("most of a slice only repeats it, even if the rest is less bad") {
    const Table table = digits(6000, 2);
    Values losses(6000);
    for (int64_t i = 0; i < 6000; ++i)
        losses[i] = table(i, 0) <= 2 && (table(i, 1) > 1 || i % 2 == 0);
    Auditor audit(table, losses);
    REQUIRE(audit.run().slices == 1);
    CHECK(audit.text() == "column_0 <= 2");
}

TEST_CASE("the result is the same for any threads, even if they change from step to step") {
    const Table table = normal_table(2000, 7);
    const auto planted = [&](int64_t i) { return i % 20 == 7 || table(i, 3) > 1.2; };
    for (const Table &rows : {table, embeddings(2000)}) {
        Auditor audit(rows, errors(2000, planted, 0.6, 0.05));
        const auto results = [&] {
            const evenly_slice slice = audit.slice();
            return std::tuple(audit.assigned(), audit.text(), slice.loss, slice.low, slice.high);
        };
        audit.run();
        const auto alone = results();
        const auto falls = [](const evenly_progress &a, const evenly_progress &b) {
            return b.fraction < a.fraction;
        };
        CHECK(std::adjacent_find(audit.steps.begin(), audit.steps.end(), falls) ==
              audit.steps.end());

        audit.options.threads = 5;
        const evenly_parallel five = backwards(5);
        audit.run(&five);
        CHECK(results() == alone);

        audit.ok(audit.start());
        auto progress = sized<evenly_progress>();
        for (int64_t step = 0; progress.done == 0; ++step) {
            const evenly_parallel some = backwards(1 + step % 7);
            audit.ok(evenly_audit_step(audit.handle, &some, &progress, &audit.ok));
        }
        CHECK(results() == alone);
    }
}

TEST_CASE("rows beyond those that are searched all confirm, and are all assigned") {
    const Table table = digits(40000, 2);
    const auto planted = [&](int64_t i) { return table(i, 1) == 3; };
    Auditor audit(table, errors(40000, planted, 0.6, 0.1));
    audit.options.search_rows = 1000;
    CHECK(audit.run().confirming_rows == 39000);
    CHECK(audit.overlap(planted) == 1);
}
