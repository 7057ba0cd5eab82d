#include "learn/pca_fit.hpp"

#include "learn/algebra.hpp"

namespace evenly {
namespace {

// For each value of the rows, the covariance costs columns / 2 multiplications in float32, and six
// passes cost 12 * width in double, besides reading it each time.
bool covariance_pays(const ReducerShape &shape) {
    const int64_t width = PcaIteration::width(shape.rows, shape.columns, shape.dimensions);
    const int64_t most_columns = std::min<int64_t>(1024 + 48 * width, 4096);
    return shape.columns > 32 && shape.columns <= std::min(most_columns, shape.rows);
}

} // namespace

PcaFit::PcaFit(Arena &arena, const ReducerShape &shape)
    : iteration_(arena, shape, blas_algebra), on_covariance_(covariance_pays(shape)) {
    if (on_covariance_) covariance_ = Covariance(arena, shape);
}

Status PcaFit::step(const ReducerInput &input, ReducerResult &result, Error *error) {
    if (on_covariance_) {
        EVENLY_TRY(step_on_covariance(input, error));
        const double read =
            static_cast<double>(iteration_.sums().rows) / static_cast<double>(input.picked.size);
        result.fraction = 0.7 * read + 0.25 * iteration_.fraction();
    } else {
        EVENLY_TRY(iteration_.step(input, result, error));
    }
    result.fraction = fraction_ = std::max(fraction_, result.fraction);
    return EVENLY_OK;
}

Status PcaFit::step_on_covariance(const ReducerInput &input, Error *error) {
    ColumnSums &sums = iteration_.sums();
    if (sums.rows == 0) iteration_.start(input);
    if (sums.rows < input.picked.size) {
        covariance_.add_rows(input, sums);
        return EVENLY_OK;
    }
    EVENLY_TRY(iteration_.iterate_on(covariance_.products(), error));
    if (iteration_.converged()) {
        on_covariance_ = false;
        // Only the rows themselves, in double, can tell so faint a direction from none.
        if (iteration_.least_share() < Covariance::least_resolved_share) iteration_.resume();
    }
    return EVENLY_OK;
}

} // namespace evenly
