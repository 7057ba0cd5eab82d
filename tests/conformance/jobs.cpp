// The whole jobs of make_jobs.py, through evenly.hpp.
#include <evenly/evenly.hpp>

#include "conformance/expected.hpp"

namespace {

const Expected expected("jobs.txt");
const evenly::Settings settings = {{"kernels", "scalar"}, {"seed", "5"}};

struct Table {
    std::vector<double> values, reordered;
    std::vector<bool> flags;
    std::vector<std::string> labels;
    evenly::Matrix rows;
    evenly::Model model = evenly::Model::load(read_file("table.evenly"));

    Table() {
        std::istringstream lines(read_file("table.csv"));
        std::string line;
        for (std::getline(lines, line); std::getline(lines, line);) {
            const std::vector<double> row = numbers_in<double>(line);
            values.insert(values.end(), row.begin(), row.end());
            reordered.insert(reordered.end(), {row[2], row[0], row[1]});
            flags.push_back(line.find("True") != std::string::npos);
            labels.emplace_back(&line[line.find('"') + 1], &line.back());
        }
        rows = evenly::Matrix(values, 3).named({"x", "y", "z"});
    }
};

} // namespace

TEST_CASE_FIXTURE(Table, "C++ finds the classes of text and booleans, and none of NaN") {
    CHECK(evenly::Labels(labels).class_numbers() == expected.values<int32_t>("class_numbers"));
    CHECK(expected.matches(evenly::weigh_by_density(std::vector<double>(280), flags).weights,
                           "boolean_weights"));
    CHECK_THROWS_WITH_AS(evenly::Labels(std::vector<double>{1, 2, NAN}), doctest::Contains("row 2"),
                         evenly::Error);
}

TEST_CASE_FIXTURE(Table, "C++ weighs out of fold, matches columns, and recalibrates") {
    evenly::JobOptions job(EVENLY_JOB_FIT, settings);
    job.fit.layers = 1;
    job.fit.hidden = 8;
    job.fit.max_epochs = job.fit.folds = 3;
    CHECK(expected.matches(evenly::weigh(rows, labels, job.fit).weights, "fold_weights"));
    CHECK(expected.matches(model.score(evenly::Matrix(reordered, 3).named({"z", "x", "y"}), labels),
                           "log_density"));

    const std::vector<std::string> first(labels.begin(), labels.begin() + 140);
    const evenly::JobOptions again(EVENLY_JOB_CALIBRATE, {{"tau", "0.5"}}, model.handle());
    for (const bool by_options : {true, false}) {
        auto fit = by_options
                       ? evenly::Fit::calibrate(model, rows.slice(0, 140), first, again.weights)
                       : evenly::Fit::calibrate(model, rows.slice(0, 140), first);
        fit.finish();
        CHECK(fit.model().info().label_rule == EVENLY_LABELS_RATIO);
        CHECK(expected.matches(fit.model().weigh(rows, labels).weights, "recalibrated_weights") ==
              by_options);
    }
}

TEST_CASE_FIXTURE(Table, "C++ selects as expected, and with probabilities by the released call") {
    const evenly::JobOptions job(EVENLY_JOB_SELECT, settings);
    const std::vector<int64_t> covered = evenly::select(rows, labels, 21, job).rows;
    CHECK(covered == expected.values<int64_t>("covered"));
    const evenly::Selection sampled = evenly::select(rows, {}, 21, job.fit);
    CHECK(sampled.rows == expected.values<int64_t>("sampled"));
    CHECK(sampled.probabilities.size() == 280);

    evenly::SelectionInputs more;
    more.have = evenly::Matrix(reordered, 3).named({"z", "x", "y"}).slice(0, 270);
    evenly::Selector rest(rows, {}, 10, job, more);
    rest.finish();
    CHECK(rest.selection().rows[0] == 270);
    CHECK(rest.explain(1).stands_for == std::vector<double>(10, 1));
    CHECK(rest.gaps(2).kept[1] < 0.01);
}
