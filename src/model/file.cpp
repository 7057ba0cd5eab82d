// The model file: one list of its fields, which serves both writing and reading, and their checks.
#include <algorithm>
#include <cmath>

#include "model/parts.hpp"

namespace evenly {
namespace {

struct Saving {
    Writer writer;

    template <class T> void operator()(const T &value) { writer.value(value); }
    template <class T> void operator()(const Span<const T> &array) {
        writer.value(array.size);
        writer.array(array);
    }
};

struct Loading {
    Reader reader;

    template <class T> void operator()(T &value) { value = reader.value<T>(); }
    template <class T> void operator()(Span<const T> &array) {
        array = reader.array<T>(reader.value<int64_t>());
    }
};

template <class Archive, class Parts> void transfer(Archive &archive, Parts &p) {
    const auto fields = [&](auto &...field) { (archive(field), ...); };
    auto &shape = p.flow.shape;
    fields(p.columns, p.reducer, p.scaling, p.warnings);
    fields(shape.dimensions, shape.classes, shape.layers, shape.depth);
    for (auto &width : shape.widths) archive(width);
    fields(p.held_out_log_likelihood);
    fields(p.column_use, p.column_steps);
    fields(p.column_names.starts, p.column_names.text, p.class_names.starts, p.class_names.text);
    fields(p.repeats.hashes, p.repeats.log_boosts);
    fields(p.reduction.standardizer.center, p.reduction.standardizer.factor, p.reduction.unit,
           p.reduction.reducer.bytes);
    fields(p.axes.center, p.axes.factor, p.axes.knee, p.axes.mixtures, p.axes.whitening);
    fields(p.flow.order, p.flow.degrees, p.parameters);
    fields(p.calibration_rows, p.class_rows, p.density_quantiles, p.calibration);
}

Status check_header(const ModelParts &p, Error *error) {
    const FlowShape &shape = p.flow.shape;
    if (p.columns < 1 || p.columns > EVENLY_MAX_COLUMNS || shape.dimensions > p.columns)
        return damaged("its number of columns is out of range", error);
    if (p.reducer < EVENLY_REDUCE_NONE || p.reducer > EVENLY_REDUCE_UMAP ||
        p.scaling < EVENLY_SCALE_ROBUST || p.scaling > EVENLY_SCALE_MAX_NORM)
        return damaged("it names an unknown reducer or scaling", error);
    if (shape.check(nullptr) != EVENLY_OK ||
        std::any_of(shape.widths.begin() + shape.depth, shape.widths.end(),
                    [](int32_t width) { return width != 0; }))
        return damaged("its flow's shape is out of range", error);
    return EVENLY_OK;
}

Status check_sizes(const ModelParts &p, Error *error) {
    const FlowShape &shape = p.flow.shape;
    const int64_t standardized = p.reduces() ? p.columns : 0;
    if (p.column_use.size != p.columns || p.column_steps.size != p.columns ||
        p.reduction.standardizer.center.size != standardized ||
        p.reduction.standardizer.factor.size != standardized ||
        !p.axes.sizes_valid(shape.dimensions, shape.classes) ||
        p.repeats.hashes.size > Repeats::most || p.repeats.hashes.size != p.repeats.log_boosts.size)
        return damaged("its scaling does not match its columns", error);
    if (p.flow.order.size != int64_t{shape.layers} * shape.dimensions ||
        p.flow.degrees.size != shape.layers * shape.units() || !p.flow.degrees_valid() ||
        p.parameters.size != p.flow.parameter_count({}))
        return damaged("its flow's weights do not match its degrees", error);
    const bool calibrated = p.calibration_rows > 0;
    if (p.calibration_rows < 0 || p.calibration_rows > EVENLY_MAX_ROWS ||
        p.calibration.empty() == calibrated ||
        p.class_rows.size != (calibrated ? shape.classes : 0) ||
        p.density_quantiles.size != (calibrated ? density_quantile_count : 0))
        return damaged("its calibration is incomplete", error);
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
    return used + count(EVENLY_COLUMN_CONSTANT) + count(EVENLY_COLUMN_DEPENDENT) == p.columns &&
           (p.reduces() || used == p.dimensions()) && all_finite(p.column_steps) &&
           all_finite(p.reduction.standardizer.center) && all_finite(factors) &&
           p.reduction.unit > 0 && std::isfinite(p.reduction.unit) &&
           std::all_of(p.repeats.log_boosts.begin(), p.repeats.log_boosts.end(),
                       [](double boost) { return boost >= 0 && boost < 100; });
}

bool counts_valid(const ModelParts &p) {
    int64_t total = 0;
    for (const int64_t rows : p.class_rows) {
        if (rows < 0 || rows > p.calibration_rows) return false;
        total += rows;
    }
    return (p.class_rows.empty() || total == p.calibration_rows) &&
           all_finite(p.density_quantiles) &&
           std::is_sorted(p.density_quantiles.begin(), p.density_quantiles.end());
}

} // namespace

Status damaged(const char *what, Error *error) {
    return fail(error, EVENLY_BAD_FILE, "the model is damaged: %s", what);
}

int64_t file_size(const ModelParts &parts) {
    Saving counter;
    transfer(counter, parts);
    return std::min(counter.writer.size(), INT64_MAX - file_header_size) + file_header_size;
}

Bytes write_file(const ModelParts &parts, Span<uint8_t> file) {
    Saving saving{Writer(file.slice(file_header_size, file.size - file_header_size))};
    transfer(saving, parts);
    file = file.first(file_header_size + saving.writer.size());
    seal(model_kind, file);
    return file;
}

Status read_file(Bytes file, ModelParts &parts, Error *error) {
    Bytes body;
    uint32_t version = 0;
    EVENLY_TRY(unseal(model_kind, file, body, version, error));
    return read_body(file, parts, error);
}

Status read_body(Bytes file, ModelParts &parts, Error *error) {
    Loading loading{Reader(file.slice(file_header_size, file.size - file_header_size))};
    transfer(loading, parts);
    if (!loading.reader.finished()) return damaged("its arrays do not add up to its size", error);
    EVENLY_TRY(check_header(parts, error));
    EVENLY_TRY(check_sizes(parts, error));
    if (!parts.reduces()) return EVENLY_OK;
    return Reducer::parse(parts.reduction.reducer.bytes, parts.reducer, parts.columns,
                          parts.dimensions(), parts.reduction.reducer, error);
}

Status check_values(const ModelParts &parts, Error *error) {
    if (!columns_valid(parts) || !parts.axes.values_valid())
        return damaged("its scaling holds impossible values", error);
    if (!parts.column_names.valid(parts.columns) || !parts.class_names.valid(parts.classes()))
        return damaged("its names are malformed", error);
    if (!all_finite(parts.parameters)) return damaged("a weight is not finite", error);
    if (!counts_valid(parts)) return damaged("its calibration holds impossible values", error);
    if (!parts.reduces()) return EVENLY_OK;
    return parts.reduction.reducer.check_values(error);
}

} // namespace evenly
