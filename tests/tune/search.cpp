#include <doctest/doctest.h>

#include <cmath>
#include <cstring>
#include <numeric>
#include <vector>

#include "base/random.hpp"
#include "evenly/evenly.h"

using doctest::Approx;

namespace {

// Column 0 tells the label, with noise. Column 1 is a clear shortcut, which agrees with the label
// for a share of the rows. Groups are label by shortcut.
struct Shortcut {
    std::vector<double> values, targets;
    std::vector<int32_t> labels, groups;
    evenly_matrix matrix;

    Shortcut(int rows, double agreement, uint64_t seed, double positive_share = 0.5) {
        const evenly::Random coins = evenly::Random(seed).stream(0), noise(seed);
        for (int i = 0; i < rows; ++i) {
            const int label = coins.uniform(2 * i) < positive_share ? 1 : 0;
            const int shortcut = coins.uniform(2 * i + 1) < agreement ? label : 1 - label;
            values.push_back(2 * label + noise.normal(2 * i));
            values.push_back(2 * shortcut + 0.3 * noise.normal(2 * i + 1));
            labels.push_back(label);
            targets.push_back(1000 + 100 * label);
            groups.push_back(2 * label + shortcut);
        }
        matrix = evenly_matrix_f64(values.data(), rows, 2);
    }
};

struct Search {
    Shortcut training, validation;
    evenly_tune_data data{};
    evenly_fit_options fit_options{};
    evenly_tune_options options{};
    evenly_error error{};
    std::vector<char> memory;
    evenly_tune *tune = nullptr;
    evenly_tune_summary summary{};

    explicit Search(double agreement, double positive_share = 0.5)
        : training(1200, agreement, 1, positive_share), validation(800, 0.5, 2) {
        data.struct_size = sizeof data;
        data.rows = &training.matrix;
        data.labels = training.labels.data();
        data.validation_rows = &validation.matrix;
        data.validation_labels = validation.labels.data();
        summary.struct_size = sizeof summary;
        evenly_tune_options_init(sizeof options, &options, nullptr);
        evenly_fit_options_init(EVENLY_PRESET_DEFAULT, sizeof fit_options, &fit_options, nullptr);
        fit_options.layers = 2;
        fit_options.hidden = 16;
        fit_options.max_epochs = 20;
    }

    evenly_status start() {
        size_t size = 0;
        const evenly_status status = evenly_tune_size(&data, &fit_options, &options, &size, &error);
        if (status != EVENLY_OK) return status;
        std::vector<char>(size, '\xff').swap(memory); // libc++ checks for poison in `assign`
        return evenly_tune_init(&data, &fit_options, &options, memory.data(), size, &tune, &error);
    }

    evenly_status run() {
        evenly_status status = start();
        evenly_progress progress{};
        progress.struct_size = sizeof progress;
        while (status == EVENLY_OK && progress.done == 0) {
            const double before = progress.fraction;
            status = evenly_tune_step(tune, nullptr, &progress, &error);
            if (status == EVENLY_OK) REQUIRE(progress.fraction >= before);
        }
        return status == EVENLY_OK ? evenly_tune_describe(tune, &summary, &error) : status;
    }

    evenly_tune_candidate candidate(int32_t number) const {
        evenly_tune_candidate line{};
        line.struct_size = sizeof line;
        REQUIRE(evenly_tune_describe_candidate(tune, number, &line, nullptr) == EVENLY_OK);
        return line;
    }

    // The share of the winner's weight on rows for which `chosen(label, shortcut)` holds.
    template <class Chosen> double share(const Chosen &chosen) const {
        std::vector<double> weights(training.labels.size());
        REQUIRE(evenly_tune_weights(tune, weights.data(), nullptr) == EVENLY_OK);
        CHECK(std::accumulate(weights.begin(), weights.end(), 0.0) == Approx(1200));
        double total = 0;
        for (size_t i = 0; i < weights.size(); ++i)
            if (chosen(training.labels[i], training.groups[i] % 2)) total += weights[i];
        return total / 1200;
    }

    bool says(const char *words) const { return std::strstr(error.message, words) != nullptr; }
};

bool disagree(int label, int shortcut) { return label != shortcut; }

} // namespace

TEST_CASE("tune finds weights that undo a shortcut") {
    Search search(0.95);
    search.data.validation_groups = search.validation.groups.data();
    REQUIRE(search.run() == EVENLY_OK);
    CHECK(search.summary.criterion == EVENLY_CRITERION_WORST_GROUP);
    CHECK(search.summary.helps == 1);
    CHECK(search.candidate(search.summary.winner).gain > 0.15);
    CHECK(search.share(disagree) > 0.15);
}

TEST_CASE("tune tries the method shortcut when asked, and can infer the validation groups") {
    Search search(0.95);
    search.fit_options.max_epochs = 1;
    search.options.one_scaling = 1;
    search.validation = Shortcut(2000, 0.95, 2); // no better than the training rows
    search.data.validation_labels = search.validation.labels.data();
    REQUIRE(search.run() == EVENLY_OK);
    CHECK(search.candidate(2).weighting == EVENLY_WEIGHTING_CLASS_DENSITY);

    search.options.shortcut = 1;
    REQUIRE(search.run() == EVENLY_OK);
    CHECK(search.candidate(2).weighting == EVENLY_WEIGHTING_SHORTCUT);
    CHECK((search.summary.shortcut_found == 1 && search.summary.groups_inferred == 0));
    CHECK(search.summary.helps == 0);

    search.options.infer_groups = 1;
    REQUIRE(search.run() == EVENLY_OK);
    CHECK(search.summary.groups_inferred == 1);
    CHECK(search.summary.criterion == EVENLY_CRITERION_WORST_GROUP);
    CHECK(search.candidate(2).gain > 0.3);
    CHECK(search.share(disagree) > 0.3);
}

TEST_CASE("without a shortcut there are no groups to infer") {
    Search search(0.5);
    search.fit_options.max_epochs = 1;
    search.options.one_scaling = search.options.infer_groups = 1;
    REQUIRE(search.run() == EVENLY_OK);
    CHECK((search.summary.shortcut_found == 0 && search.summary.groups_inferred == 0));
    CHECK(search.summary.criterion == EVENLY_CRITERION_BALANCED);
}

TEST_CASE("tune says that reweighting does not help on even data") {
    Search search(0.5);
    REQUIRE(search.run() == EVENLY_OK);
    CHECK(search.summary.helps == 0);
    CHECK(search.summary.winner < 2);
    CHECK(std::abs(search.candidate(0).risk - 0.1587) < 0.04); // the Bayes risk, Phi(-1)
}

TEST_CASE("class balancing wins on unequal classes, also when the probe sees a sample") {
    Search search(0.5, 0.08);
    search.options.probe_rows = 500;
    REQUIRE(search.run() == EVENLY_OK);
    CHECK(search.summary.winner == 1);
    CHECK(search.summary.helps == 1);
    CHECK(search.share([](int label, int) { return label == 1; }) == Approx(0.5));
}

TEST_CASE("tune serves targets, with risks in their own units") {
    Search search(0.95);
    search.data.labels = search.data.validation_labels = nullptr;
    search.data.targets = search.training.targets.data();
    search.data.validation_targets = search.validation.targets.data();
    search.data.validation_groups = search.validation.groups.data();
    REQUIRE(search.run() == EVENLY_OK);
    // Following the shortcut wholly would miss a disagreeing row by 100.
    CHECK(search.candidate(0).risk > 3000);
    CHECK(search.candidate(0).risk < 10000);
    CHECK(search.summary.helps == 1);
    CHECK(search.share(disagree) > 0.15);
}

TEST_CASE("tune names what is wrong with its data") {
    Search search(0.5);
    SUBCASE("results before the last step") {
        REQUIRE(search.start() == EVENLY_OK);
        CHECK(evenly_tune_describe(search.tune, &search.summary, nullptr) == EVENLY_NOT_READY);
    }
    SUBCASE("a validation class that was not trained on") {
        search.validation.labels[9] = 2;
        CHECK(search.run() == EVENLY_UNKNOWN_LABEL);
        CHECK(search.error.row == 9);
    }
    SUBCASE("a NaN in a validation row, at every later step too") {
        search.validation.values[2 * 700 + 1] = NAN;
        CHECK(search.run() == EVENLY_BAD_DATA);
        search.error = {};
        evenly_progress progress{};
        progress.struct_size = sizeof progress;
        CHECK(evenly_tune_step(search.tune, nullptr, &progress, &search.error) == EVENLY_BAD_DATA);
        CHECK((search.says("validation") && search.error.row == 700 && search.error.column == 1));
    }
    SUBCASE("labels together with targets") {
        search.data.targets = search.training.targets.data();
        CHECK(search.run() == EVENLY_BAD_ARGUMENT);
    }
    SUBCASE("other columns") {
        search.validation.matrix.columns = 1;
        CHECK((search.run() == EVENLY_BAD_ARGUMENT && search.says("columns")));
    }
    SUBCASE("one class") {
        std::fill(search.training.labels.begin(), search.training.labels.end(), 0);
        CHECK((search.run() == EVENLY_BAD_DATA && search.says("two classes")));
    }
}

TEST_CASE("a scaling that is asked for is the only one tried") {
    for (const int32_t scaling : {EVENLY_SCALE_ROBUST, EVENLY_SCALE_MAX_NORM}) {
        Search search(0.9);
        search.fit_options.max_epochs = 2;
        search.fit_options.scaling = scaling;
        search.options.one_scaling = scaling == EVENLY_SCALE_ROBUST;
        REQUIRE(search.run() == EVENLY_OK);
        REQUIRE(search.summary.candidates > 2);
        for (int32_t number = 2; number < search.summary.candidates; ++number)
            CHECK(search.candidate(number).scaling == scaling);
    }
}
