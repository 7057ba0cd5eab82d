// On imported flows whose densities are known normals, so that plain sums give the truth.
#include <algorithm>

#include "risk/calls.hpp"

using namespace risk_tests;

namespace {

double normal(double x, double mean) {
    return std::exp(-(x - mean) * (x - mean) / 2) / std::sqrt(2 * M_PI);
}

// One column: N(0, 1), and with classes N(1, 1) for class 1.
class KnownModel {
  public:
    KnownModel(int32_t classes, int32_t label_rule) : classes_(classes) {
        import();
        calibrate(label_rule);
    }

    const evenly_model *uncalibrated = nullptr;
    const evenly_model *model = nullptr;

    Values weights(const Values &points, int32_t label) const {
        const evenly_matrix rows = matrix(points, 1);
        const std::vector<int32_t> labels(points.size(), label);
        size_t size = 0;
        REQUIRE(evenly_model_scratch_size(model, 1, &size, nullptr) == EVENLY_OK);
        std::vector<char> scratch(size);
        Values result(points.size());
        REQUIRE(evenly_model_weigh(model, &rows, classes_ > 0 ? labels.data() : nullptr, nullptr,
                                   scratch.data(), size, result.data(), nullptr,
                                   nullptr) == EVENLY_OK);
        return result;
    }

    double share(int32_t label) const { return classes_ == 0 ? 1 : (label == 1 ? 0.25 : 0.75); }

  private:
    void import() {
        // One hidden unit copies class 1's flag, and the shift is minus that unit.
        const std::vector<float> parameters =
            classes_ > 0 ? std::vector<float>{0, 0, 1, 0, -1, 0, 0, 0} : std::vector<float>(6);
        const int32_t width = 1, order = 0;
        auto arrays = blank<evenly_flow_arrays>();
        arrays.columns = arrays.layers = 1;
        arrays.classes = classes_;
        arrays.depth = 1;
        arrays.widths = &width;
        arrays.order = &order;
        arrays.parameters = parameters.data();
        arrays.parameter_count = static_cast<int64_t>(parameters.size());
        flow_memory_ = scratch_for(evenly_model_import_size, &arrays);
        REQUIRE(evenly_model_import(&arrays, flow_memory_.data(), flow_memory_.size(),
                                    &uncalibrated, nullptr) == EVENLY_OK);
    }

    void calibrate(int32_t label_rule) {
        Values points(4000);
        std::vector<int32_t> labels(points.size());
        for (size_t i = 0; i < points.size(); ++i) {
            labels[i] = classes_ > 0 && i % 4 == 0;
            points[i] = labels[i] + evenly::Random(1).normal(i);
        }
        const evenly_matrix rows = matrix(points, 1);
        evenly_weight_options options;
        REQUIRE(evenly_weight_options_init(EVENLY_PRESET_PAPER, sizeof options, &options,
                                           nullptr) == EVENLY_OK);
        options.label_rule = label_rule;
        size_t size = 0;
        REQUIRE(evenly_calibrate_size(uncalibrated, rows.rows, 1, &size, nullptr) == EVENLY_OK);
        fit_memory_.resize(size);
        evenly_fit *fit = nullptr;
        REQUIRE(evenly_calibrate_init(uncalibrated, &rows, classes_ > 0 ? labels.data() : nullptr,
                                      &options, 1, fit_memory_.data(), size, &fit,
                                      nullptr) == EVENLY_OK);
        for (auto progress = blank<evenly_progress>(); progress.done == 0;)
            REQUIRE(evenly_fit_step(fit, nullptr, &progress, nullptr) == EVENLY_OK);
        REQUIRE(evenly_fit_model(fit, &model, nullptr) == EVENLY_OK);
    }

    int32_t classes_;
    std::vector<char> flow_memory_, fit_memory_;
};

Values midpoints(double from, double to, double step) {
    Values points(std::lround((to - from) / step));
    for (size_t i = 0; i < points.size(); ++i) points[i] = from + (i + 0.5) * step;
    return points;
}

// The report's definitions, integrated over the whole line, for the box from -2 to 3.
evenly_box_report integrate(const KnownModel &known, int32_t classes, int64_t validation_rows) {
    constexpr double step = 0.005;
    const Values grid = midpoints(-8, 9, step);
    Values density(grid.size()), reweighted(grid.size());
    double mass = 0;
    for (int32_t label = 0; label < std::max(classes, 1); ++label) {
        const Values weights = known.weights(grid, label);
        for (size_t i = 0; i < grid.size(); ++i) {
            const double joint = known.share(label) * normal(grid[i], label);
            density[i] += joint;
            reweighted[i] += joint * weights[i];
            mass += step * joint * weights[i];
        }
    }
    const auto uniform = [&](size_t i) { return grid[i] > -2 && grid[i] < 3 ? 0.2 : 0; };
    evenly_box_report truth{};
    for (size_t i = 0; i < grid.size(); ++i) {
        truth.distance += step * std::fabs(uniform(i) - density[i]);
        truth.reweighted_distance += step * std::fabs(uniform(i) - reweighted[i] / mass);
        if (uniform(i) > 0)
            truth.kl += step * uniform(i) * std::log(uniform(i) / density[i]);
        else
            truth.outside_mass += step * density[i];
    }
    const double t = std::log(validation_rows) - truth.kl;
    for (size_t i = 0; i < grid.size(); ++i)
        if (uniform(i) / density[i] > std::exp(truth.kl + t / 2))
            truth.tail_probability += step * uniform(i);
    return truth;
}

constexpr std::pair<int32_t, int32_t> settings[] = {
    {0, EVENLY_LABELS_BALANCED}, {2, EVENLY_LABELS_BALANCED}, {2, EVENLY_LABELS_RATIO}};

} // namespace

TEST_CASE("the distances on a box agree with numerical integration") {
    for (const auto &[classes, rule] : settings) {
        const KnownModel known(classes, rule);
        const double lower = -2, upper = 3;
        auto scratch = scratch_for(evenly_estimator_size, known.model);
        auto report = blank<evenly_box_report>();
        REQUIRE(evenly_box_distances(known.model, &lower, &upper, 40000, 20, 0, scratch.data(),
                                     scratch.size(), &report, nullptr) == EVENLY_OK);
        const evenly_box_report truth = integrate(known, classes, 20);
        CHECK(report.distance == near(truth.distance, 0.03));
        CHECK(std::fabs(report.reweighted_distance - truth.reweighted_distance) < 0.03);
        CHECK(report.kl == near(truth.kl, 0.05));
        CHECK(report.tail_probability == near(truth.tail_probability, 0.1));
        CHECK(report.outside_mass == near(truth.outside_mass, 0.1));
        CHECK(report.kind == EVENLY_RISK_ESTIMATE);
    }
}

TEST_CASE("the Lipschitz estimate is the steepest slope of the weights") {
    for (const auto &[classes, rule] : settings) {
        const KnownModel known(classes, rule);
        const int32_t label = classes > 0;
        const Values grid = midpoints(-4, 5, 0.004);
        const Values weights = known.weights(grid, label);
        double steepest = 0;
        for (size_t i = 1; i < grid.size(); ++i)
            steepest = std::max(steepest, std::fabs(weights[i] - weights[i - 1]) / 0.004);

        const evenly_matrix points = matrix(grid, 1);
        const std::vector<int32_t> labels(grid.size(), label);
        auto scratch = scratch_for(evenly_estimator_size, known.model);
        auto estimate = blank<evenly_estimate>();
        REQUIRE(evenly_weight_lipschitz(known.model, &points, classes > 0 ? labels.data() : nullptr,
                                        scratch.data(), scratch.size(), &estimate,
                                        nullptr) == EVENLY_OK);
        CHECK(estimate.value == near(steepest, 0.02));
        CHECK(estimate.kind == EVENLY_RISK_LOWER_ESTIMATE);
    }
}

TEST_CASE("the estimators refuse a model, a label or a box that cannot serve") {
    const KnownModel known(2, EVENLY_LABELS_BALANCED);
    size_t size = 0;
    CHECK(evenly_estimator_size(known.uncalibrated, &size, nullptr) == EVENLY_NOT_READY);

    auto scratch = scratch_for(evenly_estimator_size, known.model);
    const Values values{0, 1};
    const evenly_matrix points = matrix(values, 1);
    const int32_t labels[] = {0, 2};
    auto estimate = blank<evenly_estimate>();
    evenly_error error{};
    CHECK(evenly_weight_lipschitz(known.model, &points, labels, scratch.data(), scratch.size(),
                                  &estimate, &error) == EVENLY_UNKNOWN_LABEL);
    CHECK(error.row == 1);
    CHECK(evenly_weight_lipschitz(known.model, &points, nullptr, scratch.data(), scratch.size(),
                                  &estimate, &error) == EVENLY_BAD_ARGUMENT);
    auto report = blank<evenly_box_report>();
    CHECK(evenly_box_distances(known.model, &values[1], &values[0], 10, 0, 0, scratch.data(),
                               scratch.size(), &report, &error) == EVENLY_BAD_ARGUMENT);
    CHECK(mentions(error, "from 1 to 0"));
}
