// The defaults of a fit that depend on the data's shape.
#include <algorithm>
#include <cmath>

#include "model/fit.hpp"

namespace evenly {
namespace {

constexpr int64_t most_columns_unreduced = 16;

} // namespace

Status resolve_options(const MatrixView &data, FitOptions &options, Error *error) {
    const int64_t rows = data.rows;
    EVENLY_TRY(check_options(options, error));
    if (rows == 0) return fail(error, EVENLY_BAD_DATA, "there are no rows to fit on");
    EVENLY_TRY(check_count(rows, 1, EVENLY_MAX_ROWS, "the number of rows", error));
    EVENLY_TRY(check_count(data.columns, 1, EVENLY_MAX_COLUMNS, "the number of columns", error));
    // Only numbers give coordinates.
    const int64_t columns = std::max<int64_t>(data.schema.numbers(data.columns), 1);
    if (options.reducer == EVENLY_REDUCE_AUTO)
        options.reducer =
            columns <= most_columns_unreduced ? EVENLY_REDUCE_NONE : EVENLY_REDUCE_PCA;
    if (options.dimensions == 0) options.dimensions = options.reducer == EVENLY_REDUCE_UMAP ? 8 : 4;
    if (options.reducer == EVENLY_REDUCE_NONE || options.dimensions > columns)
        options.dimensions = static_cast<int32_t>(columns);
    options.sample_rows = std::min(rows, std::max<int64_t>(options.sample_rows, options.classes));
    if (options.learning_rate == 0)
        options.learning_rate =
            0.003 * std::min(1.0, std::sqrt(5.0 * 64 / (options.layers * options.hidden)));
    return EVENLY_OK;
}

} // namespace evenly
