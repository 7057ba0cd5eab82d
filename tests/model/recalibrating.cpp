#include <cmath>

#include "support/api.hpp"

using namespace testing;

namespace {

Table without_class(const Table &table, int32_t label) {
    Table rest(0, table.columns);
    for (int64_t i = 0; i < table.rows; ++i) {
        if (table.labels[i] == label) continue;
        for (int64_t j = 0; j < table.columns; ++j) rest.values.push_back(table(i, j));
        rest.labels.push_back(table.labels[i]);
        ++rest.rows;
    }
    return rest;
}

} // namespace

TEST_CASE("a class that the calibration rows lack is still scored, weighed and summed over") {
    const Table table = banana(600, 2, 3);
    Fitted fitted(table, small_flow());
    Model again = Model::load(Fitted::calibrated(fitted, without_class(table, 2)).save());
    CHECK(again.score(table) == fitted.log_density());
    const Values marginal = fitted.score(table.matrix(), nullptr);
    const Values found = again.score(table.matrix(), nullptr);
    const Values weights = again.weigh(table);
    double lacking = 0;
    for (int64_t i = 0; i < table.rows; ++i) {
        CHECK(found[i] == doctest::Approx(marginal[i]));
        lacking += table.labels[i] == 2 ? weights[i] / 200 : 0;
    }
    CHECK(lacking == doctest::Approx(1).epsilon(0.15));
    CHECK(Fitted::calibrated(again, table).weights() == fitted.weights());
}

TEST_CASE("under another label rule, such a class weighs 1") {
    const Table table = banana(600, 2, 3);
    evenly_weight_options paper;
    evenly_weight_options_init(EVENLY_PRESET_PAPER, sizeof paper, &paper, nullptr);
    const Values weights =
        Fitted::calibrated(Fitted(table, small_flow()), without_class(table, 2), &paper)
            .weigh(table);
    for (int64_t i = 2; i < table.rows; i += 3) CHECK(weights[i] == 1);
}

TEST_CASE("a much repeated row is recognised in float32 and float64, whichever was fitted") {
    Table exact = banana(1000);
    for (int64_t i = 0; i < 600; ++i) exact.values[i] = i % 2 == 0 ? 0.1 : 0.3;
    Table rounded = exact;
    for (double &value : rounded.values) value = static_cast<float>(value);
    for (const Table *table : {&exact, &rounded}) {
        Model model = Model::load(Fitted(*table, small_flow()).save());
        CHECK(model.score(exact)[0] == doctest::Approx(model.score(rounded)[0]).epsilon(1e-5));
    }
    Fitted fitted(exact, small_flow());
    exact.values[0] += 1e-12; // another float64 row, though it rounds to the same
    CHECK(fitted.score(exact)[0] < fitted.log_density()[0] - 3);
}

TEST_CASE("a model says what kind of density it has") {
    const auto kind = [](const Table &table) { return Fitted(table, small_flow()).info().density; };
    CHECK(kind(banana(300)) == EVENLY_DENSITY_FLOW);
    CHECK(kind(banana(30)) == EVENLY_DENSITY_GAUSSIAN);
    CHECK(kind(normal_table(300, 1)) == EVENLY_DENSITY_MIXTURE);
    CHECK(kind(Table(300, 2)) == EVENLY_DENSITY_NONE);
}
