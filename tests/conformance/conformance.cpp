// The saved model gives the expected results through evenly.hpp.
#include <evenly/evenly.hpp>

#include "conformance/expected.hpp"

namespace {

const Expected expected("expected.txt");

struct Saved {
    evenly::Model model = evenly::Model::load(read_file("model.evenly"));
    std::vector<float> values = numbers_in<float>(read_file("rows.csv"));
    evenly::Matrix rows{values, expected.setting<int>("columns")};
    evenly::Labels labels = expected.values<int>("labels");
    int64_t keep = expected.setting<int64_t>("keep");
    uint64_t seed = expected.setting<uint64_t>("seed");
};

} // namespace

TEST_CASE_FIXTURE(Saved, "C++ scores, weighs and selects as expected") {
    CHECK(expected.matches(model.transform(rows), "coordinates"));
    CHECK(expected.matches(model.score(rows, labels), "log_density"));
    CHECK(expected.matches(model.score(rows, {}, evenly::Pool(2)), "log_density_without_labels"));
    CHECK(expected.matches(model.weigh(rows, labels).weights, "weights"));
    CHECK(model.select(rows, labels, keep, seed).rows == expected.values<int64_t>("selected"));
    CHECK(model.save() == read_file("model.evenly"));
}

TEST_CASE_FIXTURE(Saved, "C++ saves and loads the 16-bit model that every language does") {
    const std::string expected_file = read_file("../abi/models/v2-float16.evenly");
    CHECK(model.save(EVENLY_PRECISION_FLOAT16) == expected_file);
    const auto halved =
        evenly::Model::load(model.save(), EVENLY_KERNELS_AUTO, EVENLY_PRECISION_FLOAT16);
    CHECK(halved.info().precision == EVENLY_PRECISION_FLOAT16);
    CHECK(halved.save() == expected_file);
}

TEST_CASE_FIXTURE(Saved, "C++ collects as expected, also after a restart") {
    evenly::CollectorOptions options;
    options.rate = expected.setting("rate");
    options.seed = seed;
    std::vector<double> keeps, probabilities;
    for (const evenly_decision &decision : evenly::Collector(model, options).offer(rows, labels)) {
        keeps.push_back(decision.keep);
        probabilities.push_back(decision.probability);
    }
    CHECK(keeps == expected.values("rate_keeps"));
    CHECK(expected.matches(probabilities, "rate_probabilities"));

    options.keep = keep;
    evenly::Collector reservoir(model, options);
    reservoir.offer(rows, labels);
    CHECK(evenly::Collector::load(reservoir.save(), model).read().rows ==
          expected.values<int64_t>("reservoir_rows"));
}

TEST_CASE_FIXTURE(Saved, "C++ matches labels to classes by name") {
    CHECK(labels.names() == std::vector<std::string>{"2", "10", "33"});
    CHECK(model.number(std::vector<std::string>{"33", "10"}).class_numbers() ==
          std::vector<int32_t>{2, 1});
    CHECK_THROWS_WITH_AS(model.number(std::vector{2, 0}),
                         doctest::Contains("row 1: unknown label '0'"), evenly::Error);
}

TEST_CASE("C++ bounds the risk as expected") {
    CHECK(expected.matches(
        {evenly::risk::dd_risk(expected.setting("risk"), expected.setting("gamma")).dd_risk},
        "dd_risk"));
}
