// That an audit lists no noise, and that its intervals hold.
#include "audit/auditor.hpp"
#include "audit/evidence.hpp"
#include "audit/interval.hpp"

using namespace testing;

TEST_CASE("on pure noise at most 5% of runs list a slice, whatever the losses' shape") {
    using Shape = double (*)(double);
    const Shape shapes[] = {[](double z) { return z; }, [](double z) { return std::exp(3 * z); },
                            [](double z) { return z > 0.8 ? 1.0 : 0.0; },
                            [](double z) { return z > 2 ? 1.0 : 0.0; }};
    for (const Shape shape : shapes) {
        int listed = 0;
        for (uint64_t seed = 0; seed < 60; ++seed) {
            Values losses = normal_table(600, 1, 1000 + seed).values;
            for (double &loss : losses) loss = shape(loss);
            Auditor audit(normal_table(600, 4, seed), losses);
            listed += audit.run().slices > 0;
        }
        CHECK(listed <= 3);
    }
}

TEST_CASE("a slice's interval holds its true loss") {
    const Table table = digits(900, 2);
    const auto planted = [&](int64_t i) { return table(i, 0) < 2; };
    int held = 0;
    for (uint64_t seed = 0; seed < 100; ++seed) {
        Auditor audit(table, errors(900, planted, 0.5, 0.05, seed));
        audit.run();
        const Rows rows = audit.rows();
        double truth = 0;
        for (const int64_t row : rows) truth += (planted(row) ? 0.5 : 0.05) / rows.size();
        held += audit.slice().low <= truth && truth <= audit.slice().high;
    }
    CHECK(held >= 92);
}

TEST_CASE("for a 0-1 loss the interval is Clopper and Pearson's") {
    struct Case {
        int errors, rows;
        double low, high; // from scipy.stats.binomtest
    };
    for (const Case &known : {Case{3, 10, 0.06674, 0.65245}, Case{40, 100, 0.30329, 0.50279},
                              Case{20, 20, 0.83157, 1}}) {
        evenly::LossMoments losses;
        for (int i = 0; i < known.rows; ++i) losses.add(i < known.errors);
        const evenly::Interval found = evenly::mean_interval(losses, 0.95, HUGE_VAL);
        CHECK(std::fabs(found.low - known.low) < 0.003);
        CHECK(std::fabs(found.high - known.high) < 0.003);
    }
}

TEST_CASE("for a 0-1 loss the evidence is the log-likelihood ratio") {
    evenly::LossSpread spread(0, 1);
    for (int i = 0; i < 1000; ++i) spread.add(i < 100);
    const auto fit = [](double errors, double rows) {
        return errors * std::log(errors / rows) + (rows - errors) * std::log(1 - errors / rows);
    };
    const double ratio = fit(20, 50) + fit(80, 950) - fit(100, 1000);
    CHECK(spread.evidence({50, 20}) == doctest::Approx(ratio));
    CHECK(evenly::EvidenceTable(spread, 1)({50, 20}) == doctest::Approx(ratio).epsilon(0.01));
    CHECK(spread.evidence({50, 2}) == 0);
}

TEST_CASE("an audit that lists nothing says why") {
    const Table table = normal_table(300, 2);
    const auto finding = [&](const Values &losses, const char *words) {
        Auditor audit(table, losses);
        const evenly_audit_summary summary = audit.run();
        CHECK(summary.slices == 0);
        CHECK(audit.assigned() == Classes(300, -1));
        CHECK(std::strstr(summary.message, words) != nullptr);
        return summary.finding;
    };
    Values losses(300, 0.25);
    CHECK(finding(losses, "same loss") == EVENLY_FOUND_EQUAL_LOSSES);
    losses[5] = losses[200] = 1;
    CHECK(finding(losses, "Only 2 rows") == EVENLY_FOUND_FEW_LOSSES);
    CHECK(finding(normal_table(300, 1, 9).values, "No slice stands out") == EVENLY_FOUND_NOTHING);
    losses = normal_table(300, 1, 9).values;
    losses[5] = 1e12;
    CHECK(finding(losses, "row 5 outweighs all others") == EVENLY_FOUND_NOTHING);
}
