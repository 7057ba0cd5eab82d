// The audit of make_audit.py, through evenly.hpp.
#include <evenly/evenly.hpp>

#include "conformance/expected.hpp"

TEST_CASE("C++ audits as expected") {
    const Expected expected("audit.txt");
    std::vector<double> values;
    std::vector<std::string> labels;
    std::istringstream lines(read_file("table.csv"));
    std::string line;
    for (std::getline(lines, line); std::getline(lines, line);) {
        for (const double value : numbers_in<double>(line)) values.push_back(value);
        labels.emplace_back(&line[line.find('"') + 1], &line.back());
    }
    const auto rows = evenly::Matrix(values, 3).named({"x", "y", "z"});
    std::vector<double> losses = expected.values<double>("losses");
    evenly::AuditOptions options;
    options.seed = 5;

    const evenly::Audit found = evenly::audit(rows, losses, labels, options);
    const std::vector<evenly::Slice> slices = found.slices();
    REQUIRE(slices.size() == 2);
    const evenly::Slice &first = slices[0];
    CHECK(first.text == "x > 0 and z > 0");
    CHECK(expected.matches(std::vector<double>{static_cast<double>(first.rows), first.share,
                                               first.loss, first.low, first.high,
                                               first.observed_loss, first.gamma, first.worst_case},
                           "figures"));
    CHECK(slices[1].conditions.at(0).levels == std::vector<std::string>{"high"});
    CHECK(found.assign() == expected.values<int32_t>("assigned"));
    CHECK(found.rows(1) == expected.values<int64_t>("second_rows"));

    losses.pop_back();
    CHECK_THROWS_WITH_AS(evenly::audit(rows, losses), doctest::Contains("279 losses for 280 rows"),
                         evenly::Error);
}
