// Seeded mixes of shapes, options and degenerate columns. A fit is sized before it sees any value,
// so under the sanitizers these also show that its memory is enough whatever the values turn out to
// be.
#include <cmath>
#include <cstdlib>

#include "support/api.hpp"

using namespace testing;

namespace {

class Dice {
  public:
    explicit Dice(uint64_t seed) : random_(seed) {}
    int32_t below(int32_t count) { return static_cast<int32_t>(random_.below(next_++, count)); }
    int32_t among(std::initializer_list<int32_t> choices) {
        return choices.begin()[below(static_cast<int32_t>(choices.size()))];
    }

  private:
    evenly::Random random_;
    uint64_t next_ = 0;
};

double odd_value(int32_t kind, double normal, int64_t row, double first_column) {
    const double values[] = {normal,
                             0.1,
                             first_column,
                             std::round(normal),
                             normal > 2 ? 1.0 : 0.0,
                             row == 3 ? 1e12 : 0,
                             row == 1 ? -1.7e308 : normal,
                             std::tanh(normal) * 1.7e308,
                             normal * 1e-305,
                             std::exp(30 * normal),
                             normal > 0 ? normal : 0,
                             normal + (row % 2 == 0 ? 1e9 : 0)};
    return values[kind];
}

Table odd_table(Dice &dice) {
    Table table = normal_table(dice.among({1, 2, 3, 9, 59, 61, 150}),
                               dice.among({1, 2, 3, 5, 17, 34}), dice.below(1000));
    const int32_t usual = dice.below(12);
    for (int64_t j = 0; j < table.columns; ++j) {
        const int32_t kind = dice.below(2) == 0 ? usual : dice.below(12);
        for (int64_t i = 0; i < table.rows; ++i)
            table(i, j) = odd_value(kind, table(i, j), i, table(i, 0));
    }
    const int32_t distinct = dice.among({2, 10, 1000, 1000});
    for (int64_t i = distinct; i < table.rows; ++i)
        for (int64_t j = 0; j < table.columns; ++j) table(i, j) = table(0, j);
    const int32_t classes = dice.among({0, 0, 1, 3, 40});
    for (int64_t i = 0; classes > 0 && i < table.rows; ++i)
        table.labels.push_back(dice.below(classes));
    return table;
}

evenly_fit_options odd_options(Dice &dice) {
    evenly_fit_options options = small_flow(2);
    options.reducer = dice.below(EVENLY_HAVE_BLAS ? 4 : 3);
    options.dimensions = dice.among({0, 1, 2, 33});
    options.units = dice.below(3);
    options.scaling = dice.below(3);
    options.layers = 1 + dice.below(3);
    options.hidden = dice.among({1, 7, 20});
    options.batch_size = dice.among({0, 5, 1000});
    options.folds = dice.among({0, 0, 2, 5});
    options.kernels = dice.among({EVENLY_KERNELS_AUTO, EVENLY_KERNELS_SCALAR});
    options.threads = dice.among({1, 3});
    options.sample_rows = dice.among({4, 100, 1000});
    options.step_rows = dice.among({7, 1000});
    options.held_out_fraction = 0.1 * dice.among({0, 1, 5});
    options.learning_rate = dice.among({0, 0, 1});
    return options;
}

} // namespace

TEST_CASE("any finite table fits, and its saved model gives the fit's finite results") {
    const char *more = std::getenv("EVENLY_RANDOM_FITS");
    const evenly_parallel parallel = backwards(3);
    for (int seed = 0; seed < (more != nullptr ? std::atoi(more) : 150); ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Table table = odd_table(dice);
        const evenly_fit_options options = odd_options(dice);
        Fitted fitted(table, options, nullptr, &parallel);
        const evenly_load_options loading{sizeof loading, options.kernels, 0,
                                          EVENLY_PRECISION_SAVED, 0};
        CHECK(Model::load(fitted.save(), &loading).weigh(table) == fitted.weights());
        CHECK(std::isfinite(mean(fitted.log_density())));
        CHECK(mean(fitted.weights(options.folds > 0)) == doctest::Approx(1));
    }
}
