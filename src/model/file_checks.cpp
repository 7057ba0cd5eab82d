// What must hold of the parts that a model file gave, before they are used.
#include <algorithm>
#include <cmath>

#include "model/parts.hpp"

namespace evenly {
namespace {

Status check_flow(const DensityParts &density, Error *error) {
    const FlowStructure &flow = density.flow;
    const FlowShape &shape = flow.shape;
    const int64_t weights = density.parameters.size + density.halves.size;
    if (density.has_halves() && !density.parameters.empty())
        return damaged("it has weights in two precisions", error);
    if (!density.is_flow) {
        if (flow.order.empty() && flow.degrees.empty() && weights == 0) return EVENLY_OK;
        return damaged("it has weights but no flow", error);
    }
    if (shape.check(nullptr) != EVENLY_OK ||
        std::any_of(shape.widths.begin() + shape.depth, shape.widths.end(),
                    [](int32_t width) { return width != 0; }))
        return damaged("its flow's shape is out of range", error);
    if (flow.order.size != int64_t{shape.layers} * shape.dimensions ||
        flow.degrees.size != shape.layers * shape.units() || !flow.degrees_valid() ||
        weights != flow.parameter_count({}))
        return damaged("its flow's weights do not match its degrees", error);
    return EVENLY_OK;
}

template <class T> bool all_finite(Span<const T> values) {
    return std::all_of(values.begin(), values.end(), [](T value) { return std::isfinite(value); });
}

bool columns_valid(const ModelParts &p) {
    const auto count = [&](uint8_t use) {
        return std::count(p.column_use.begin(), p.column_use.end(), use);
    };
    const int64_t used = count(EVENLY_COLUMN_USED);
    const Span<const double> factors = p.reduction.standardizer.factor;
    return used + count(EVENLY_COLUMN_CONSTANT) + count(EVENLY_COLUMN_DEPENDENT) +
                   count(EVENLY_COLUMN_LEVELS) ==
               p.columns &&
           (p.reduces() || used == p.dimensions()) && all_finite(p.column_steps) &&
           all_finite(p.reduction.standardizer.center) && all_finite(factors) &&
           p.reduction.unit > 0 && std::isfinite(p.reduction.unit) &&
           std::all_of(p.repeats.log_boosts.begin(), p.repeats.log_boosts.end(),
                       [](double boost) { return boost >= 0 && boost < 100; });
}

bool counts_valid(const ModelParts &p) {
    int64_t total = 0;
    for (int32_t label = 0; label < p.class_rows.size; ++label) {
        const int64_t rows = p.class_rows[label];
        const double share = p.class_share(label);
        if (rows < 0 || rows > p.calibration_rows || !(share >= 0 && share <= 1) ||
            (rows > 0 && share == 0))
            return false;
        total += rows;
    }
    return (p.class_rows.empty() || total == p.calibration_rows) &&
           all_finite(p.density_quantiles) &&
           std::is_sorted(p.density_quantiles.begin(), p.density_quantiles.end());
}

} // namespace

Status check_header(const ModelParts &p, Error *error) {
    if (p.columns < 1 || p.columns > EVENLY_MAX_COLUMNS || p.dimensions() < 0 ||
        p.dimensions() > p.columns || p.classes() < 0 || p.classes() > EVENLY_MAX_CLASSES)
        return damaged("its number of columns or classes is out of range", error);
    if (p.reducer < EVENLY_REDUCE_NONE || p.reducer > EVENLY_REDUCE_UMAP ||
        p.scaling < EVENLY_SCALE_ROBUST || p.scaling > EVENLY_SCALE_MAX_NORM)
        return damaged("it names an unknown reducer or scaling", error);
    const DensityParts &density = p.density;
    if (!p.schema.valid(p.columns) || !density.vocabulary.sizes_valid() ||
        density.level_weights.size != density.levels().weight_count() ||
        (density.vocabulary.size() > 0 && p.schema.traits.empty()))
        return damaged("its kinds or levels do not match its columns", error);
    return EVENLY_OK;
}

Status check_sizes(const ModelParts &p, Error *error) {
    const int64_t standardized = p.reduces() ? p.columns : 0;
    const Repeats &repeats = p.repeats;
    if (p.column_use.size != p.columns || p.column_steps.size != p.columns ||
        p.reduction.standardizer.center.size != standardized ||
        p.reduction.standardizer.factor.size != standardized ||
        !p.axes.sizes_valid(p.dimensions(), p.classes()) || repeats.hashes.size > Repeats::most ||
        repeats.log_boosts.size != repeats.hashes.size ||
        (!repeats.rounded_hashes.empty() && repeats.rounded_hashes.size != repeats.hashes.size))
        return damaged("its scaling does not match its columns", error);
    EVENLY_TRY(check_flow(p.density, error));
    const bool calibrated = p.calibration_rows > 0;
    if (p.calibration_rows < 0 || p.calibration_rows > EVENLY_MAX_ROWS ||
        p.calibration.empty() == calibrated ||
        p.class_rows.size != (calibrated ? p.classes() : 0) ||
        (!p.class_shares.empty() && p.class_shares.size != p.class_rows.size) ||
        p.density_quantiles.size != (calibrated ? density_quantile_count : 0))
        return damaged("its calibration is incomplete", error);
    return EVENLY_OK;
}

Status check_values(const ModelParts &parts, Error *error) {
    if (!columns_valid(parts) || !parts.axes.values_valid())
        return damaged("its scaling holds impossible values", error);
    if (!parts.column_names.valid(parts.columns) || !parts.class_names.valid(parts.classes()))
        return damaged("its names are malformed", error);
    if (!parts.density.vocabulary.values_valid(parts.schema, parts.columns))
        return damaged("its levels hold impossible values", error);
    const Span<const Half> halves = parts.density.halves;
    if (!all_finite(parts.density.parameters) ||
        !std::all_of(halves.begin(), halves.end(), half_is_finite) ||
        !all_finite(parts.density.level_weights))
        return damaged("a weight is not finite", error);
    if (!counts_valid(parts)) return damaged("its calibration holds impossible values", error);
    if (!parts.reduces()) return EVENLY_OK;
    return parts.reduction.reducer.check_values(error);
}

} // namespace evenly
