// A fit's presets, their checks, and the defaults that depend on the data's shape.
#include <algorithm>
#include <cmath>

#include "model/fit.hpp"

namespace evenly {
namespace {

constexpr int64_t most_columns_unreduced = 16;
constexpr int32_t most_folds = 64;
constexpr int64_t most_sample_rows = int64_t{1} << 30;

Status check_choice(int32_t value, int32_t last, const char *name, const char *prefix,
                    Error *error) {
    if (value >= 0 && value <= last) return EVENLY_OK;
    return fail(error, EVENLY_BAD_ARGUMENT, "%s is %lld; use an %s value", name, lld(value),
                prefix);
}

Status check_range(bool within, double value, const char *name, const char *range, Error *error) {
    if (within) return EVENLY_OK;
    return fail(error, EVENLY_BAD_ARGUMENT, "%s is %g; it must be %s", name, value, range);
}

} // namespace

Status check_fit_options(const FitOptions &o, Error *error) {
    EVENLY_TRY(check_choice(o.reducer, EVENLY_REDUCE_UMAP, "reducer", "EVENLY_REDUCE_", error));
    EVENLY_TRY(check_choice(o.units, EVENLY_UNITS_MIXED, "units", "EVENLY_UNITS_", error));
    EVENLY_TRY(check_choice(o.scaling, EVENLY_SCALE_MAX_NORM, "scaling", "EVENLY_SCALE_", error));
    EVENLY_TRY(check_count(o.dimensions, 0, EVENLY_MAX_COLUMNS, "dimensions", error));
    EVENLY_TRY(check_count(o.layers, 1, EVENLY_MAX_LAYERS, "layers", error));
    EVENLY_TRY(check_count(o.hidden, 1, EVENLY_MAX_HIDDEN, "hidden", error));
    EVENLY_TRY(check_count(o.batch_size, 0, most_sample_rows, "batch_size", error));
    EVENLY_TRY(check_count(o.max_epochs, 1, INT32_MAX - 1, "max_epochs", error));
    EVENLY_TRY(check_count(o.patience, 1, INT32_MAX, "patience", error));
    EVENLY_TRY(check_count(o.folds, o.folds == 0 ? 0 : 2, most_folds, "folds", error));
    EVENLY_TRY(check_count(o.threads, 1, EVENLY_MAX_THREADS, "threads", error));
    EVENLY_TRY(check_count(o.classes, 0, EVENLY_MAX_CLASSES, "classes", error));
    EVENLY_TRY(check_count(o.sample_rows, 4, most_sample_rows, "sample_rows", error));
    EVENLY_TRY(check_count(o.step_rows, 1, EVENLY_MAX_ROWS, "step_rows", error));
    EVENLY_TRY(check_range(o.learning_rate >= 0 && o.learning_rate <= 1, o.learning_rate,
                           "learning_rate", "from 0 to 1", error));
    EVENLY_TRY(check_range(o.learning_rate_decay > 0 && o.learning_rate_decay <= 1,
                           o.learning_rate_decay, "learning_rate_decay", "above 0 and at most 1",
                           error));
    return check_range(o.held_out_fraction >= 0 && o.held_out_fraction <= 0.5, o.held_out_fraction,
                       "held_out_fraction", "from 0 to 0.5", error);
}

FitOptions fit_preset(int32_t preset) {
    const bool paper = preset == EVENLY_PRESET_PAPER;
    FitOptions options{};
    options.struct_size = sizeof options;
    options.reducer = paper ? EVENLY_REDUCE_NONE : EVENLY_REDUCE_AUTO;
    options.units = paper ? EVENLY_UNITS_SHARED : EVENLY_UNITS_AUTO;
    options.scaling = paper ? EVENLY_SCALE_ZSCORE : EVENLY_SCALE_ROBUST;
    options.layers = paper ? 10 : 5;
    options.hidden = paper ? 256 : 64;
    options.batch_size = paper ? 128 : 0;
    options.max_epochs = paper ? 1000 : 200;
    options.patience = 10;
    options.threads = 1;
    options.sample_rows = 50000;
    options.step_rows = 8192;
    options.learning_rate = paper ? 3e-4 : 0;
    options.learning_rate_decay = paper ? 1 : 0.5;
    options.held_out_fraction = 0.1;
    return options;
}

Status resolve_options(int64_t rows, int64_t columns, FitOptions &options, Error *error) {
    EVENLY_TRY(check_fit_options(options, error));
    if (rows == 0) return fail(error, EVENLY_BAD_DATA, "there are no rows to fit on");
    EVENLY_TRY(check_count(rows, 1, EVENLY_MAX_ROWS, "the number of rows", error));
    EVENLY_TRY(check_count(columns, 1, EVENLY_MAX_COLUMNS, "the number of columns", error));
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

// Patience counts epochs, so even a small sample must have enough updates in each.
int64_t batch_size_for(const FitOptions &options, int64_t training_rows) {
    const int64_t automatic = std::clamp<int64_t>(training_rows / 256 * 8, 32, 256);
    return std::min<int64_t>(options.batch_size > 0 ? options.batch_size : automatic,
                             training_rows);
}

} // namespace evenly
