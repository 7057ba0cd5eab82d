// The weighing of make_weighing.py, through evenly.hpp.
#include <evenly/evenly.hpp>

#include "conformance/expected.hpp"

namespace {

using doctest::Contains;

const Expected expected("weighing.txt");

struct Planted {
    std::vector<double> values, targets;
    std::vector<int> labels;
    evenly::Matrix rows;
    evenly::JobOptions by_shortcut{EVENLY_JOB_WEIGH, {{"method", "shortcut"}}};

    Planted() {
        const std::string text = read_file("shortcut.csv");
        const std::vector<double> cells = numbers_in<double>(text.substr(text.find('\n')));
        for (auto row = cells.begin(); row != cells.end(); row += 6) {
            values.insert(values.end(), row, row + 4);
            labels.push_back(static_cast<int>(row[4]));
            targets.push_back(row[5]);
        }
        rows = evenly::Matrix(values, 4);
    }
};

} // namespace

TEST_CASE_FIXTURE(Planted, "C++ finds the planted groups, and evens them out") {
    const evenly::JobOptions options(EVENLY_JOB_WEIGH, {{"method", "shortcut"}});
    evenly::Weighing job(rows, labels, options);
    job.finish();
    const evenly::Shortcut found = job.shortcut(); // its summary, groups and suspects
    const std::vector<double> weights = job.weights().weights;

    CHECK(found.summary.finding == EVENLY_FINDING_SHORTCUT);
    CHECK(found.looks == expected.values<int32_t>("looks"));
    CHECK(found.groups == expected.values<int32_t>("groups"));
    CHECK(expected.matches(weights, "weights"));
    CHECK(job.weights().class_shares == std::vector<double>{0.5, 0.5});
    CHECK_FALSE(job.fit());
    CHECK(evenly::weigh(rows, labels, by_shortcut).weights == weights);
}

TEST_CASE_FIXTURE(Planted, "C++ lists wrong labels with the class that they seem to be of") {
    const std::vector<int> looks = expected.values<int>("looks");
    for (size_t row = 0; row < labels.size(); ++row) {
        const int truth = labels[row] == 7 ? 1 : 0;
        values[4 * row] += 8 * (truth - looks[row]);
        if (row % 15 == 0) labels[row] = 10 - labels[row];
    }
    evenly::Weighing job(rows, labels, by_shortcut);
    job.finish();
    const evenly::Shortcut found = job.shortcut();
    CHECK(found.suspects.size() > 16);
    for (const evenly::Suspect &suspect : found.suspects) {
        CHECK(suspect.row % 15 == 0);
        CHECK(suspect.look == suspect.row % 2);
    }
}

TEST_CASE_FIXTURE(Planted, "C++ weighs rare targets up, and later ones alike") {
    CHECK(evenly::Labels(targets).are_targets());
    CHECK_FALSE(evenly::Labels(labels).are_targets());
    const evenly::Weighed weighed =
        evenly::weigh_targets(targets, evenly::regression_options({{"ess", "0.8"}}));
    CHECK(std::abs(weighed.summary.ess_fraction - expected.setting("ess")) < 0.01);
    CHECK(weighed.weights[expected.setting<size_t>("rare_row")] > 1);
    CHECK(weighed.weights[expected.setting<size_t>("usual_row")] < 1);

    evenly::Weighing job = evenly::Weighing::of_targets(targets);
    CHECK_THROWS_WITH_AS(job.weights(), Contains("not finished"), evenly::Error);
    job.finish();
    const std::optional<evenly::Fit> fit = job.fit();
    const std::vector<double> later = {targets[5]};
    CHECK((fit ? fit->model().weigh({later, 1}).weights[0] : 0) ==
          doctest::Approx(job.weights().weights[5]).epsilon(1e-4));
    CHECK_THROWS_WITH_AS(job.shortcut(), Contains("only the method shortcut"), evenly::Error);
}

TEST_CASE_FIXTURE(Planted, "C++ tries the shortcut in tuning, and refuses what cannot be weighed") {
    CHECK(evenly::TuneOptions().shortcut == 1);
    CHECK_THROWS_WITH_AS(evenly::weigh(rows, {}, by_shortcut), Contains("label"), evenly::Error);
    CHECK_THROWS_WITH_AS(evenly::weigh(rows, std::vector<int>(480, 1), by_shortcut),
                         Contains("two classes"), evenly::Error);
    targets[9] = NAN;
    CHECK_THROWS_WITH_AS(evenly::weigh_targets(targets), Contains("row 9"), evenly::Error);
}
