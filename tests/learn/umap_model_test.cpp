// UMAP as a user meets it: inside a model, through the C ABI.
#include <cmath>

#include "support/api.hpp"

using namespace testing;

namespace {

// Three clusters in 20 columns.
Table clusters(int64_t rows, uint64_t seed) {
    Table table = normal_table(rows, 20, seed);
    for (int64_t i = 0; i < rows; ++i) table(i, i % 3) += 8;
    return table;
}

double deviation(const Values &values) {
    const double centre = mean(values);
    Values squares;
    for (const double value : values) squares.push_back((value - centre) * (value - centre));
    return std::sqrt(mean(squares));
}

} // namespace

TEST_CASE("Under a saved UMAP, new rows are as likely as the rows that it was fitted on") {
    constexpr int64_t count = 900;
    evenly_fit_options options = small_flow(10);
    options.reducer = EVENLY_REDUCE_UMAP;
    const Table rows = clusters(count, 1);
    Fitted fitted(rows, options);
    Model loaded = Model::load(fitted.save());
    CHECK(loaded.info().dimensions == 8);
    CHECK(loaded.score(rows) == fitted.log_density());
    CHECK(fitted.summary().held_out_log_likelihood > fitted.summary().baseline_log_likelihood);

    // A flow favours its own training rows, so the judge is a flow that saw neither set.
    Fitted judge(loaded.transform(clusters(3000, 3)), small_flow(15));
    const Values old_scores = judge.score(loaded.transform(rows));
    const Values new_scores = judge.score(loaded.transform(clusters(count, 2)));
    const double standard_error = deviation(old_scores) * std::sqrt(2.0 / count);
    CHECK(std::abs(mean(new_scores) - mean(old_scores)) < 3 * standard_error);
}
