// Loading a model, and what it says about itself.
#include "model/model.hpp"

#include <algorithm>
#include <cmath>

#include "model/precision.hpp"
#include "naming/kinds.hpp"

namespace evenly {
namespace {

int32_t precision_of(const ModelParts &parts) {
    return parts.density.has_halves() ? EVENLY_PRECISION_FLOAT16 : EVENLY_PRECISION_FLOAT32;
}

struct Loader {
    ModelParts parts;
    const Kernels *kernels = nullptr;
    int64_t copied_bytes = 0;
    Span<uint8_t> copy;
    Model *model = nullptr;
    Conversion conversion{};

    Status inspect(Bytes file, const LoadOptions &options, Error *error) {
        EVENLY_TRY(check_options(options, error));
        if (options.in_place == 1 && reinterpret_cast<uintptr_t>(file.data) % 8 != 0)
            return fail(error, EVENLY_BAD_ARGUMENT,
                        "a model used in place must start at a multiple of 8; align its bytes");
        copied_bytes = options.in_place == 1 ? 0 : file.size;
        EVENLY_TRY(choose_kernels(options.kernels, kernels, error));
        EVENLY_TRY(read_file(file, parts, error));
        if (options.precision == EVENLY_PRECISION_SAVED || !parts.density.is_flow ||
            options.precision == precision_of(parts))
            return EVENLY_OK;
        if (options.in_place == 1)
            return fail(error, EVENLY_BAD_ARGUMENT,
                        "a model used in place keeps the precision of its file; load it without "
                        "in_place, and save it again");
        conversion.start(parts.density);
        copied_bytes = file_size(parts);
        return EVENLY_OK;
    }

    void operator()(Arena &arena) {
        copy = arena.take<uint8_t>(copied_bytes, 8);
        model =
            Model::layout(arena, parts.density, *kernels, packed_count(parts.density, *kernels));
    }

    Status load(Bytes file, Memory memory, const Model *&loaded, Error *error) {
        EVENLY_TRY(place(*this, memory.data, memory.size, "the model's memory", error));
        if (conversion.started()) {
            EVENLY_TRY(conversion.write(parts, copy, error));
        } else {
            std::copy_n(file.data, copy.size, copy.data);
        }
        EVENLY_TRY(model->open(copy.empty() ? file : Bytes(copy), error));
        loaded = model;
        return EVENLY_OK;
    }
};

int32_t density_kind(const ModelParts &parts) {
    if (parts.density.is_flow) return EVENLY_DENSITY_FLOW;
    if (parts.dimensions() == 0)
        return parts.density.vocabulary.varies() ? EVENLY_DENSITY_LEVELS : EVENLY_DENSITY_NONE;
    const bool mixes = parts.dimensions() == 1 && !parts.axes.mixtures.empty();
    return mixes ? EVENLY_DENSITY_MIXTURE : EVENLY_DENSITY_GAUSSIAN;
}

} // namespace

Status choose_kernels(int32_t id, const Kernels *&kernels, Error *error) {
    static constexpr const char *names[] = {"", "scalar", "SSE2", "AVX2", "AVX-512", "NEON"};
    kernels = find_kernels(id);
    if (kernels != nullptr) return EVENLY_OK;
    return fail(error, EVENLY_UNSUPPORTED, "the %s kernels do not run on this processor",
                names[id]);
}

Model *Model::layout(Arena &arena, const DensityParts &density, const Kernels &kernels,
                     int64_t packed_count) {
    const Span<Model> place = arena.take<Model>(1);
    const Density placed = Density::layout(arena, density, kernels, packed_count);
    if (!arena.placing()) return nullptr;
    auto *model = new (place.data) Model;
    model->density = placed;
    return model;
}

Status Model::open(const ModelParts &from, Error *error) {
    parts = from;
    parts.schema.names = parts.column_names.text;
    if (!density.open(parts.density)) return damaged("a layer's order is not a permutation", error);
    if (calibrated()) {
        EVENLY_TRY(Calibration::parse(parts.calibration, parts.classes(), calibration, error));
        EVENLY_TRY(calibration.check_values(error));
    }
    log_jacobian = parts.axes.constant_log_jacobian();
    worker_bytes = worker_scratch_size(parts, density.kernels());
    tag = valid_tag;
    return EVENLY_OK;
}

Status Model::open(Bytes from, Error *error) {
    file = from;
    EVENLY_TRY(read_body(file, parts, error));
    EVENLY_TRY(check_values(parts, error));
    return open(parts, error);
}

Status Model::require_only_numbers(Error *error) const {
    if (parts.density.vocabulary.size() == 0) return EVENLY_OK;
    return fail(
        error, EVENLY_UNSUPPORTED,
        "the model was fitted with categories, times or gaps, so it only scores whole rows; "
        "to draw points or map them, fit a model to columns of numbers without gaps");
}

Status Model::check_width(const MatrixView &matrix, bool of_coordinates, Error *error) const {
    const int64_t width = of_coordinates ? parts.dimensions() : parts.columns;
    if (of_coordinates) EVENLY_TRY(require_only_numbers(error));
    if (matrix.columns == width)
        return check_kinds(matrix.schema, of_coordinates ? Schema() : parts.schema, "the model",
                           error);
    return fail(error, EVENLY_BAD_ARGUMENT, "the %s have %lld columns, but the model takes %lld",
                of_coordinates ? "points" : "rows", lld(matrix.columns), lld(width));
}

Status Model::check_labels(Labels labels, Error *error) const {
    if (!labels.empty() && parts.classes() == 0)
        return fail(error, EVENLY_BAD_ARGUMENT, "the model was fitted without labels; pass none");
    for (int64_t row = 0; row < labels.size; ++row)
        if (!knows(labels[row]))
            return fail_at(error, EVENLY_UNKNOWN_LABEL, row, -1,
                           "row %lld has label %lld, which the model did not see in fitting; drop "
                           "the row, or fit again with that class",
                           lld(row), lld(labels[row]));
    return EVENLY_OK;
}

Status Model::require_labels(Labels labels, int64_t rows, Error *error) const {
    if (labels.empty() && rows > 0 && parts.classes() > 0)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "the model was fitted with labels; pass a label for each row");
    return check_labels(labels, error);
}

Status load_size(Bytes file, const LoadOptions &options, size_t &size, Error *error) {
    Loader loader;
    EVENLY_TRY(loader.inspect(file, options, error));
    return measure(loader, size, error);
}

Status load_model(Bytes file, const LoadOptions &options, Memory memory, const Model *&model,
                  Error *error) {
    Loader loader;
    EVENLY_TRY(loader.inspect(file, options, error));
    return loader.load(file, memory, model, error);
}

Status copy_model(const Model &source, Memory memory, const Model *&model, Error *error) {
    Loader loader{source.parts, &source.density.kernels(), source.file.size, {}};
    return loader.load(source.file, memory, model, error);
}

Bytes model_file(const Model &model) { return model.file; }

const Calibration *calibration_of(const Model &model) {
    return model.calibrated() ? &model.calibration : nullptr;
}

Span<const double> log_density_quantiles(const Model &model) {
    return model.parts.density_quantiles;
}

double log_class_share(const Model &model, int32_t label) {
    if (model.parts.classes() == 0) return 0;
    if (!model.knows(label)) return -std::numeric_limits<double>::infinity();
    return std::log(model.parts.class_share(label));
}

evenly_model_info describe(const Model &model) {
    const ModelParts &parts = model.parts;
    const double none = std::numeric_limits<double>::quiet_NaN();
    const bool calibrated = model.calibrated();
    evenly_model_info info{};
    info.struct_size = sizeof info;
    info.format_version = model.file.empty() ? model_kind.version : file_version(model.file);
    info.columns = parts.columns;
    info.dimensions = parts.dimensions();
    info.classes = parts.classes();
    info.reducer = parts.reducer;
    info.scaling = parts.scaling;
    info.density = density_kind(parts);
    info.layers = parts.density.flow.shape.layers;
    info.hidden = parts.density.is_flow ? parts.density.flow.shape.widest() : 0;
    info.kernels = model.density.kernels().id;
    info.loose_labels = parts.loose_labels != 0;
    info.has_kinds = !parts.schema.is_plain();
    info.takes_gaps = parts.schema.takes_gaps();
    info.label_rule = model.calibration.label_rule;
    info.warnings = parts.warnings;
    info.precision = precision_of(parts);
    info.parameters = parts.density.parameters.size + parts.density.halves.size +
                      parts.density.level_weights.size;
    info.calibration_rows = parts.calibration_rows;
    info.tau = calibrated ? model.calibration.tau : none;
    info.ess_fraction = calibrated ? model.calibration.ess_fraction : none;
    info.max_weight = calibrated ? model.calibration.max_weight : none;
    info.lowest_log_density = calibrated ? parts.density_quantiles[0] : none;
    info.held_out_log_likelihood = parts.held_out_log_likelihood;
    return info;
}

} // namespace evenly
