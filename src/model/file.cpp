// The model file: one list of its sections, which serves both writing and reading.
#include "model/parts.hpp"

namespace evenly {
namespace {

// A section that may be left out is present when it has something to say, so a reader, whose parts
// start empty, does not insist on it.
template <class File, class Parts> void sections(File &file, Parts &p) {
    auto &density = p.density;
    file.section({"HEAD", needed}, true, [&](auto &fields) {
        fields(p.columns, p.reducer, p.scaling, p.warnings, density.dimensions, density.classes,
               p.held_out_log_likelihood);
    });
    file.section({"COLS", needed}, true,
                 [&](auto &fields) { fields(p.column_use, p.column_steps); });
    file.section({"NAME", skippable}, true, [&](auto &fields) {
        fields(p.column_names.starts, p.column_names.text, p.class_names.starts, p.class_names.text,
               p.loose_labels);
    });
    file.section({"KIND", needed}, !p.schema.traits.empty(),
                 [&](auto &fields) { fields(p.schema.traits, p.schema.markers); });
    file.section({"LEVL", needed}, !p.schema.traits.empty(), [&](auto &fields) {
        auto &v = density.vocabulary;
        fields(v.conditions, v.log_unseen, v.facets, v.keys, v.tokens, v.log_shares, v.token_shares,
               density.level_weights);
    });
    file.section({"REPT", needed}, !p.repeats.hashes.empty(), [&](auto &fields) {
        fields(p.repeats.hashes, p.repeats.rounded_hashes, p.repeats.log_boosts);
    });
    file.section({"REDU", needed}, p.reduces(), [&](auto &fields) {
        fields(p.reduction.standardizer.center, p.reduction.standardizer.factor, p.reduction.unit,
               p.reduction.reducer.bytes);
    });
    file.section({"AXES", needed}, true, [&](auto &fields) {
        fields(p.axes.center, p.axes.factor, p.axes.knee, p.axes.mixtures, p.axes.whitening);
    });
    const auto flow_with = [&flow = density.flow](auto &weights) {
        return [&flow, &weights](auto &fields) {
            fields(flow.shape.layers, flow.shape.depth, flow.shape.widths, flow.order, flow.degrees,
                   weights);
        };
    };
    file.section({"FLOW", needed}, density.is_flow && !density.has_halves(),
                 flow_with(density.parameters));
    file.section({"FL16", needed}, density.has_halves(), flow_with(density.halves));
    file.section({"CALI", needed}, !p.calibration.empty(), [&](auto &fields) {
        fields(p.calibration_rows, p.class_rows, p.class_shares, p.density_quantiles,
               p.calibration);
    });
}

// Format 1 has one list, and gives a Gaussian or a mixture as a flow of no layers.
void read_format_1(SectionReader &file, ModelParts &p) {
    FlowStructure &flow = p.density.flow;
    file.section({}, true, [&](FieldReader &fields) {
        fields(p.columns, p.reducer, p.scaling, p.warnings, p.density.dimensions, p.density.classes,
               flow.shape.layers, flow.shape.depth, flow.shape.widths, p.held_out_log_likelihood,
               p.column_use, p.column_steps, p.column_names.starts, p.column_names.text,
               p.class_names.starts, p.class_names.text, p.repeats.hashes, p.repeats.log_boosts,
               p.reduction.standardizer.center, p.reduction.standardizer.factor, p.reduction.unit,
               p.reduction.reducer.bytes, p.axes.center, p.axes.factor, p.axes.knee,
               p.axes.mixtures, p.axes.whitening, flow.order, flow.degrees, p.density.parameters,
               p.calibration_rows, p.class_rows, p.density_quantiles, p.calibration);
    });
    p.loose_labels = 1;
}

} // namespace

Status damaged(const char *what, Error *error) {
    return fail(error, EVENLY_BAD_FILE, "the model is damaged: %s", what);
}

int64_t file_size(const ModelParts &parts) {
    SectionWriter counter;
    sections(counter, parts);
    return counter.file_size();
}

Span<uint8_t> write_body(const ModelParts &parts, Span<uint8_t> file) {
    SectionWriter writer(file);
    sections(writer, parts);
    return writer.written();
}

Status read_file(Bytes file, ModelParts &parts, Error *error) {
    EVENLY_TRY(check_seal(model_kind, file, error));
    return read_body(file, parts, error);
}

Status read_body(Bytes file, ModelParts &parts, Error *error) {
    SectionReader reader(model_kind, file);
    parts = {};
    reader.version() == 1 ? read_format_1(reader, parts) : sections(reader, parts);
    EVENLY_TRY(reader.finish(error));
    FlowShape &shape = parts.density.flow.shape;
    parts.density.is_flow = shape.layers != 0;
    EVENLY_TRY(check_header(parts, error));
    parts.density.complete(shape);
    EVENLY_TRY(check_sizes(parts, error));
    if (!parts.reduces()) return EVENLY_OK;
    return Reducer::parse(parts.reduction.reducer.bytes, parts.reducer, parts.columns,
                          parts.dimensions(), parts.reduction.reducer, error);
}

} // namespace evenly
