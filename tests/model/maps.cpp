#include <cmath>

#include "support/api.hpp"

using namespace testing;

namespace {

// Column 0 gets a mixture and column 2 a knee, so that every part of the scaling is in play.
Table awkward_cloud() {
    Table table = banana(800, 3, 2);
    for (int64_t i = 0; i < table.rows; ++i) {
        table(i, 0) += i % 3 == 0 ? 9 : 0;
        table(i, 2) = 100 * std::sinh(1.5 * table(i, 2));
    }
    return table;
}

struct Forward {
    Table latent, gradient;
    Values log_density;

    Forward(Model &model, const Table &points)
        : latent(points), gradient(points), log_density(points.rows) {
        const Buffer scratch = model.scratch();
        const evenly_matrix matrix = points.matrix();
        model.ok(evenly_model_forward(model.handle, &matrix, points.label_data(), scratch.data(),
                                      scratch.size, latent.values.data(), log_density.data(),
                                      gradient.values.data(), &model.ok));
    }
};

// Two columns, one hidden unit that sees column 1, and one label weight.
struct TinyImport {
    int32_t widths[1] = {1};
    int32_t order[2] = {1, 0};
    float parameters[13] = {0,
                            2,
                            0,
                            3,
                            /* bias */ 1,
                            /* outputs */ 0.5F,
                            -0.25F,
                            0,
                            0,
                            /* biases */ 0.1F,
                            0.2F,
                            0.3F,
                            0.4F};
    Model model;

    evenly_status import() {
        const evenly_flow_arrays arrays{sizeof arrays, 2,          2,  1,       1,      widths,
                                        order,         parameters, 13, nullptr, nullptr};
        size_t size = 0;
        model.ok(evenly_model_import_size(&arrays, &size, &model.ok));
        model.memory = Buffer(size);
        return evenly_model_import(&arrays, model.memory.data(), size, &model.handle, &model.ok);
    }
};

} // namespace

TEST_CASE("a whole model's maps invert each other, and its gradient matches finite differences") {
    Table table = awkward_cloud();
    Fitted fitted(table, small_flow());
    table(0, 0) = 60; // past the mixture's curved range
    const Forward forward(fitted, table);
    const Values scored = fitted.score(table);
    Table back = table;
    const Buffer scratch = fitted.scratch();
    const evenly_matrix latent = forward.latent.matrix();
    fitted.ok(evenly_model_inverse(fitted.handle, &latent, table.label_data(), scratch.data(),
                                   scratch.size, back.values.data(), &fitted.ok));
    for (int64_t j = 0; j < 3; ++j) {
        Table above = table;
        Table below = table;
        for (int64_t i = 0; i < table.rows; ++i) {
            above(i, j) += 1e-6;
            below(i, j) -= 1e-6;
        }
        const Values high = Forward(fitted, above).log_density;
        const Values low = Forward(fitted, below).log_density;
        for (int64_t i = 0; i < 100; ++i) {
            CHECK(back(i, j) == doctest::Approx(table(i, j)).epsilon(1e-6));
            CHECK(forward.log_density[i] == doctest::Approx(scored[i]).epsilon(1e-5));
            CHECK(forward.gradient(i, j) ==
                  doctest::Approx((high[i] - low[i]) / 2e-6).epsilon(1e-4));
        }
    }
}

TEST_CASE("samples have the data's moments") {
    Fitted fitted(banana(3000), small_flow(20));
    Table drawn(4000, 2);
    const Buffer scratch = fitted.scratch();
    fitted.ok(evenly_model_sample(fitted.handle, nullptr, drawn.rows, 1, scratch.data(),
                                  scratch.size, drawn.values.data(), &fitted.ok));
    Values squares;
    Values residuals;
    for (int64_t i = 0; i < drawn.rows; ++i) {
        squares.push_back(drawn(i, 0) * drawn(i, 0));
        residuals.push_back(std::fabs(drawn(i, 1) - 0.5 * squares[i]));
    }
    CHECK(std::fabs(mean(squares) - 1) < 0.15);
    CHECK(std::fabs(mean(residuals) - 0.5 * std::sqrt(2 / M_PI)) < 0.08);
}

TEST_CASE("a reducer's coordinates keep the data's units, and are what the density is of") {
    const Table hidden = normal_table(500, 2);
    Table table(500, 30, [&](int64_t i, int64_t j) { return 40 * hidden(i, j % 2) + 7; });
    Fitted fitted(table, small_flow());
    CHECK(fitted.warns(EVENLY_WARN_DEPENDENT_COLUMNS, "rank 2"));
    const Table points = fitted.transform(table);
    REQUIRE(points.columns == 2);
    CHECK(std::hypot(points(0, 0) - points(1, 0), points(0, 1) - points(1, 1)) ==
          doctest::Approx(40 * std::sqrt(15.0) *
                          std::hypot(hidden(0, 0) - hidden(1, 0), hidden(0, 1) - hidden(1, 1))));
    CHECK(Forward(fitted, points).log_density[3] == doctest::Approx(fitted.score(table)[3]));
}

TEST_CASE_FIXTURE(TinyImport, "an imported flow has the density worked out by hand") {
    model.ok(import());
    Table row(1, 2, [](int64_t, int64_t j) { return j == 0 ? 0.7 : -0.4; });
    row.labels = {1};
    const auto bounded = [](double s) { return s / (1 + std::fabs(s) / std::log(1000.0)); };
    const double unit = 2 * -0.4 + 3 + 1;
    const double a[2] = {bounded(-0.25 * unit + 0.2), bounded(0.4)};
    const double z[2] = {0.7 * std::exp(a[0]) + 0.5 * unit + 0.1, -0.4 * std::exp(a[1]) + 0.3};
    const double expected = a[0] + a[1] - 0.5 * (z[0] * z[0] + z[1] * z[1]) - std::log(2 * M_PI);
    CHECK(Model::load(model.save()).score(row)[0] == doctest::Approx(expected).epsilon(1e-6));
    CHECK(model.info().calibration_rows == 0);
}

TEST_CASE_FIXTURE(TinyImport, "an import is refused by its cause") {
    SUBCASE("a column sees itself") {
        parameters[7] = 1;
        CHECK(import() == EVENLY_UNSUPPORTED);
        CHECK(model.ok.says("column 1 depends on column 1"));
    }
    SUBCASE("the order repeats a column") {
        order[1] = 1;
        CHECK(import() == EVENLY_BAD_ARGUMENT);
        CHECK(model.ok.says("every column once"));
    }
    SUBCASE("a weight is NaN") {
        parameters[4] = NAN;
        CHECK(import() == EVENLY_BAD_DATA);
        CHECK(model.ok.says("parameter 4"));
    }
}
