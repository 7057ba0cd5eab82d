// Everything that a model file holds, as views of wherever it lies. docs/formats.md has the layout.
#pragma once

#include <limits>

#include "base/sections.hpp"
#include "evenly/model.h"
#include "model/density.hpp"
#include "model/names.hpp"
#include "prepare/axes.hpp"
#include "prepare/reduction.hpp"
#include "weights/calibration.hpp"

namespace evenly {

constexpr FileKind model_kind{"EVENLYMD", 2, "model"};
constexpr int64_t density_quantile_count = 65;

struct ModelParts {
    int32_t columns = 0;
    int32_t reducer = EVENLY_REDUCE_NONE;
    int32_t scaling = EVENLY_SCALE_ROBUST;
    uint32_t warnings = 0;
    double held_out_log_likelihood = std::numeric_limits<double>::quiet_NaN();

    Schema schema;
    Span<const uint8_t> column_use; // EVENLY_COLUMN_*
    Span<const double> column_steps;
    Names column_names;
    Names class_names;
    int32_t loose_labels = 0; // as in evenly_classes
    Repeats repeats;
    Reduction reduction; // only with a reducer
    Axes axes;
    DensityParts density;

    // These are empty or 0 until the model is calibrated.
    int64_t calibration_rows = 0;
    Span<const int64_t> class_rows;
    Span<const double> class_shares; // p(y); empty in format 1, where the rows give it
    Span<const double> density_quantiles;
    Bytes calibration;

    int32_t dimensions() const { return density.dimensions; }
    int32_t classes() const { return density.classes; }
    // 0 for a class that had no rows in fitting.
    double class_share(int32_t label) const {
        if (!class_shares.empty()) return class_shares[label];
        if (class_rows.empty()) return 1.0 / classes();
        return static_cast<double>(class_rows[label]) / static_cast<double>(calibration_rows);
    }
    bool reduces() const { return reducer != EVENLY_REDUCE_NONE; }
};

// Reads only the sizes of the arrays. INT64_MAX after an overflow.
int64_t file_size(const ModelParts &parts);
// `file` is 8-aligned and has room for file_size(). Returns the part that is used, unsealed.
Span<uint8_t> write_body(const ModelParts &parts, Span<uint8_t> file);

// Checks the checksum, and every size and degree. `file` may have any alignment, but then the
// arrays may not be read.
[[nodiscard]] Status read_file(Bytes file, ModelParts &parts, Error *error);
// The same for a file whose checksum is known to be right.
[[nodiscard]] Status read_body(Bytes file, ModelParts &parts, Error *error);
// Checks the counts that the other sizes follow from, and then those.
[[nodiscard]] Status check_header(const ModelParts &parts, Error *error);
[[nodiscard]] Status check_sizes(const ModelParts &parts, Error *error);
// Checks the other values.
[[nodiscard]] Status check_values(const ModelParts &parts, Error *error);

[[nodiscard]] Status damaged(const char *what, Error *error);

} // namespace evenly
