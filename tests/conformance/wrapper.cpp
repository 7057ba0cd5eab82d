// evenly.hpp hands each argument to the right place, and owns what it should.
#include <doctest/doctest.h>
#include <evenly/evenly.hpp>

#include <cmath>
#include <numeric>

using doctest::Approx;
using doctest::Contains;
using Doubles = std::vector<double>;
using Rows = std::vector<int64_t>;

namespace {

// One layer whose network is all zeros: the standard normal in two dimensions.
evenly::Model standard_normal() {
    const int32_t widths[] = {3}, order[] = {0, 1};
    const float parameters[25] = {};
    evenly_flow_arrays arrays{};
    arrays.columns = 2;
    arrays.layers = 1;
    arrays.depth = 1;
    arrays.widths = widths;
    arrays.order = order;
    arrays.parameters = parameters;
    arrays.parameter_count = 25;
    return evenly::Model::import_flow(arrays);
}

struct Cloud {
    Cloud() {
        for (size_t i = 0; i < 600; ++i) labels.emplace_back(values[2 * i] > 1 ? "far" : "near");
        small.layers = 1;
        small.hidden = 8;
        small.max_epochs = 2;
    }

    evenly::Model normal = standard_normal();
    Doubles values = normal.sample(600);
    evenly::Matrix rows{values, 2};
    std::vector<std::string> labels;
    evenly::FitOptions small;
};

double sum(const Doubles &values) { return std::accumulate(values.begin(), values.end(), 0.0); }

} // namespace

TEST_CASE_FIXTURE(Cloud, "an imported identity flow is the standard normal") {
    const Doubles point{1, -2};
    const evenly::Forward flow = normal.forward({point, 2});
    CHECK(flow.log_density[0] == Approx(-2.5 - std::log(2 * M_PI)));
    CHECK(flow.gradient[1] == Approx(2));
    CHECK(normal.inverse({flow.latent, 2})[1] == Approx(-2));
    CHECK_THROWS_AS(normal.weigh(rows), evenly::Error);
}

TEST_CASE_FIXTURE(Cloud, "a calibration outlives the model that it was given") {
    evenly::Fit fit = evenly::Fit::calibrate(standard_normal(), rows);
    fit.finish();
    CHECK(sum(fit.model().weigh(rows).weights) == Approx(600));
    CHECK(evenly::risk::weight_lipschitz(fit.model(), rows).value > 0);
    const auto box = evenly::risk::box_distances(fit.model(), Doubles{0, -9}, Doubles{9, 9}, 4000);
    CHECK(box.outside_mass == Approx(0.5).epsilon(0.05));
}

TEST_CASE_FIXTURE(Cloud, "a fit with labels stores their names and balances their classes") {
    small.threads = 2;
    const evenly::Fit fit = evenly::fit(rows, labels, small);
    CHECK(std::string(fit.model().class_info(0).name) == "far");
    CHECK(fit.weights().class_shares[0] == Approx(0.5));
    CHECK(fit.log_density()[5] == Approx(fit.model().score(rows, labels)[5]));
    const auto roles = fit.row_roles();
    CHECK(std::count(roles.begin(), roles.end(), EVENLY_ROW_HELD_OUT) ==
          fit.summary().held_out_rows);
    CHECK(evenly::select(rows, labels, 50, small).rows.size() == 50);
}

TEST_CASE_FIXTURE(Cloud, "a constant column is named in a warning") {
    for (size_t i = 0; i < 600; ++i) values[2 * i + 1] = 4;
    const evenly::Fit fit = evenly::fit(rows, {}, small);
    CHECK(fit.model().column(1).use == EVENLY_COLUMN_CONSTANT);
    CHECK(fit.warnings().at(0).find("column 1") != std::string::npos);
    CHECK(evenly::explain(fit.summary().warnings).size() == fit.warnings().size());
}

#if EVENLY_HAVE_BLAS
TEST_CASE_FIXTURE(Cloud, "tuning tries no weights first and gives weights of mean 1") {
    evenly::Tune tune({rows, labels}, {rows, labels}, {}, small);
    tune.finish();
    CHECK(tune.candidates().at(0).weighting == EVENLY_WEIGHTING_NONE);
    CHECK(sum(tune.weights()) == Approx(600));
}
#endif

TEST_CASE_FIXTURE(Cloud, "a cold collector fits a model and keeps it over a restart") {
    evenly::Collector collector(2, {}, small);
    collector.offer(rows);
    while (collector.step().done == 0) continue;
    const auto restarted = evenly::Collector::load(collector.save());
    CHECK(restarted.info().rows == 600);
    CHECK(restarted.model().save() == collector.model().save());
}

TEST_CASE("weights from densities are their inverse, and rows follow the weights") {
    evenly::WeightOptions options;
    options.tau = options.cap_quantile = 1;
    CHECK(evenly::weigh_by_density(Doubles{0, std::log(3)}, {}, options).weights[0] == Approx(1.5));
    const Doubles weights{0, 2, 0, 1};
    CHECK(evenly::heaviest(weights, 2) == Rows{1, 3});
    CHECK(evenly::select_by_weight(weights, 2).rows == Rows{1, 3});
    CHECK(evenly::Sampler(Doubles{0, 0, 5}).draw(2) == Rows{2, 2});
}

TEST_CASE("the risk calls give their closed forms") {
    namespace risk = evenly::risk;
    const double exact = risk::dd_risk(0.25, 0.1).dd_risk;
    CHECK(risk::assess(Doubles{0, 1}, 0.1, Doubles{3, 1}).worst_case[1] == Approx(exact));
    CHECK(risk::tangent_bound(0.25, 0.1, exact) == Approx(exact));
    CHECK(risk::risk_budget(exact, 0.1) == Approx(0.25));
    CHECK(risk::gamma_budget(exact, 0.25) == Approx(0.1));
    CHECK(risk::shift_bound(0.1, 0.2, false).distance_term == Approx(0.2));
    CHECK(risk::finetuning_bound(0.1, 0.02, true).value == Approx(0.5));
    CHECK(risk::rebalancing_bound(0.1, 100, 2, 3, 5, 0.01, 0.2, 0.9, true).transport_term ==
          Approx(0.11));
    CHECK(risk::validation_bound(0.1, 10, 1, 0, false).cautions == EVENLY_RISK_VACUOUS);
    CHECK(risk::choose_checkpoint(Doubles{0, 2, 1}, Doubles{0.9, 0.1, 0.2}, 0.5) == 2);

    const Doubles points{0.25, 0.75}, shifted{3.25, 4.75}, lower{0}, upper{1};
    CHECK(risk::wasserstein({points, 1}, {shifted, 1}, 2).value == Approx(3.5));
    CHECK(risk::entropy({points, 1}, lower, upper, 2).entropy == Approx(std::log(2)));
    CHECK(risk::adversary({points, 1}, Doubles{0, 1}, lower, upper, 2, 1).chosen[1] == 1);
    CHECK(std::isnan(risk::pareto_k(points).value));
    Doubles coin(400, 0), heads(200, 1);
    std::fill_n(coin.begin(), 200, 1);
    CHECK(risk::estimate_gamma({coin, 1}, {heads, 1}).gamma == Approx(std::log(2)).epsilon(0.02));
    risk::Movement movement;
    movement.add({points, 1}, {shifted, 1});
    CHECK(movement.distance == Approx(5));
}

TEST_CASE_FIXTURE(Cloud, "wrong shapes and values throw an Error that says where") {
    CHECK_THROWS_WITH_AS(evenly::Matrix(values, 7), Contains("7 columns"), evenly::Error);
    CHECK_THROWS_AS(normal.score({values, 3}), evenly::Error);
    CHECK_THROWS_AS(normal.sample(-1), evenly::Error);
    CHECK_THROWS_AS(evenly::select_by_weight(Doubles{1}, INT64_MAX), evenly::Error);
    CHECK_THROWS_AS(evenly::Model::load(std::string("not a model")), evenly::Error);
    labels.pop_back();
    CHECK_THROWS_WITH_AS(evenly::weigh(rows, labels), Contains("599 values"), evenly::Error);
    values[7] = NAN;
    CHECK_THROWS_WITH_AS(normal.score(rows), Contains("row 3, column 1"), evenly::Error);
}
