// The saved model gives the expected results through evenly.hpp.
#include <doctest/doctest.h>
#include <evenly/evenly.hpp>

#include <cmath>
#include <fstream>

namespace {

std::string read_file(const std::string &name) {
    std::ifstream file(EVENLY_TESTS_DIR "/conformance/" + name, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

template <class T> std::vector<T> numbers_in(std::string text) {
    std::replace(text.begin(), text.end(), ',', ' ');
    std::istringstream stream(text);
    return {std::istream_iterator<T>(stream), {}};
}

template <class T = double> std::vector<T> expected(const std::string &name) {
    const std::string text = "\n" + read_file("expected.txt");
    return numbers_in<T>(text.substr(text.find("\n" + name + " ")).substr(name.size() + 1));
}

template <class T = double> T setting(const std::string &name) { return expected<T>(name).at(0); }

bool matches(const std::vector<double> &got, const std::string &name) {
    const std::vector<double> values = expected(name);
    const double tolerance = setting("tolerance");
    return std::equal(got.begin(), got.end(), values.begin(), values.end(),
                      [&](double a, double b) {
                          return std::abs(a - b) <= tolerance * std::max(1.0, std::abs(b));
                      });
}

struct Saved {
    evenly::Model model = evenly::Model::load(read_file("model.evenly"));
    std::vector<float> values = numbers_in<float>(read_file("rows.csv"));
    evenly::Matrix rows{values, setting<int>("columns")};
    evenly::Labels labels = expected<int>("labels");
    int64_t keep = setting<int64_t>("keep");
    uint64_t seed = setting<uint64_t>("seed");
};

} // namespace

TEST_CASE_FIXTURE(Saved, "C++ scores, weighs and selects as expected") {
    CHECK(matches(model.transform(rows), "coordinates"));
    CHECK(matches(model.score(rows, labels), "log_density"));
    CHECK(matches(model.score(rows, {}, evenly::Pool(2)), "log_density_without_labels"));
    CHECK(matches(model.weigh(rows, labels).weights, "weights"));
    CHECK(model.select(rows, labels, keep, seed).rows == expected<int64_t>("selected"));
    CHECK(model.save() == read_file("model.evenly"));
}

TEST_CASE_FIXTURE(Saved, "C++ collects as expected, also after a restart") {
    evenly::CollectorOptions options;
    options.rate = setting("rate");
    options.seed = seed;
    std::vector<double> keeps, probabilities;
    for (const evenly_decision &decision : evenly::Collector(model, options).offer(rows, labels)) {
        keeps.push_back(decision.keep);
        probabilities.push_back(decision.probability);
    }
    CHECK(keeps == expected("rate_keeps"));
    CHECK(matches(probabilities, "rate_probabilities"));

    options.keep = keep;
    evenly::Collector reservoir(model, options);
    reservoir.offer(rows, labels);
    CHECK(evenly::Collector::load(reservoir.save(), model).read().rows ==
          expected<int64_t>("reservoir_rows"));
}

TEST_CASE_FIXTURE(Saved, "C++ matches labels to classes by name") {
    CHECK(labels.names() == std::vector<std::string>{"2", "10", "33"});
    CHECK(model.number(std::vector<std::string>{"33", "10"}).class_numbers() ==
          std::vector<int32_t>{2, 1});
    CHECK_THROWS_WITH_AS(model.number(std::vector{2, 0}),
                         doctest::Contains("row 1: unknown label '0'"), evenly::Error);
}

TEST_CASE("C++ bounds the risk as expected") {
    CHECK(matches({evenly::risk::dd_risk(setting("risk"), setting("gamma")).dd_risk}, "dd_risk"));
}
