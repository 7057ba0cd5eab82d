#include "collect/state.hpp"

#include "options/saved.hpp"

namespace evenly {
namespace {

// Format 1 saved options by their place in these two lists.
void read_format_1(FieldReader &fields, CollectorOptions &o) {
    fields(o.keep, o.rate, o.seed, o.tau, o.cap_quantile, o.uniform_share, o.novel_share,
           o.repeat_distance, o.false_alarm_rows, o.sample_rows);
}
void read_format_1(FieldReader &fields, FitOptions &o) {
    fields(o.reducer, o.dimensions, o.units, o.scaling, o.layers, o.hidden, o.batch_size,
           o.max_epochs, o.patience, o.kernels, o.threads, o.step_rows, o.learning_rate,
           o.learning_rate_decay, o.held_out_fraction);
}

// `options(fields, struct)` writes or reads a struct of options.
template <class File, class Header, class Transfer>
void header_sections(File &file, Header &h, const Transfer &options) {
    file.section({"HEAD", needed}, true, [&](auto &fields) {
        fields(h.cold, h.columns, h.classes);
        options(fields, h.options);
    });
    const bool fits = h.cold != 0 && learns(h.options);
    file.section({"FITO", needed}, fits, [&](auto &fields) { options(fields, h.fit_options); });
    file.section({"KIND", needed}, !h.schema.traits.empty(),
                 [&](auto &fields) { fields(h.schema.traits, h.schema.markers, h.gap_value); });
    file.section({"NAME", needed}, !h.schema.names.empty() || !h.class_names.empty(),
                 [&](auto &fields) { fields(h.schema.names, h.class_names); });
    file.section({"MDID", needed}, h.cold == 0,
                 [&](auto &fields) { fields(h.model_checksum, h.model_size); });
    file.section({"MODL", needed}, fits, [&](auto &fields) { fields(h.model); });
    file.section({"HOST", skippable}, !h.attachment.empty(),
                 [&](auto &fields) { fields(h.attachment); });
}

template <class File, class Self> void body_sections(File &file, Self &collector, bool format_1) {
    Collector::sections(file, collector, format_1);
    if (Learner *learner = collector.learner())
        file.section({"LERN", needed}, true,
                     [&](auto &fields) { Learner::fields(fields, *learner); });
}

StateHeader header_of(const Collector &collector) {
    StateHeader header;
    header.columns = static_cast<int32_t>(collector.shape().columns);
    header.classes = static_cast<int32_t>(collector.shape().classes);
    header.options = collector.options();
    if (collector.model() != nullptr) header.model = model_file(*collector.model());
    if (const Learner *learner = collector.learner()) header.fit_options = learner->fit_options;
    if (!collector.has_fixed_model()) {
        header.cold = 1;
        header.schema = collector.shape().schema;
        header.class_names = collector.shape().class_names.text;
        header.gap_value = collector.shape().gap_value;
    } else {
        header.model_size = header.model.size;
        header.model_checksum = file_checksum(header.model);
    }
    return header;
}

void write_state(const Collector &collector, Bytes attachment, SectionWriter &file) {
    StateHeader header = header_of(collector);
    header.attachment = attachment;
    header_sections(file, header, [](FieldWriter &fields, const auto &options) {
        write_options(table_of<std::decay_t<decltype(options)>>(), &options, fields);
    });
    body_sections(file, collector, false);
}

bool are_names(Span<const char> text, int64_t count) {
    return text.empty() || (text.size <= INT32_MAX && text[text.size - 1] == '\0' &&
                            std::count(text.begin(), text.end(), '\0') == count);
}

Status read_fixed_header(const Model &model, Bytes file, StateHeader &header, SectionReader &rest,
                         Error *error) {
    EVENLY_TRY(read_header(file, header, rest, error));
    if (header.cold != 0)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "this state was saved from a cold start; load it without a model");
    const Bytes own = model_file(model);
    if (header.model_size != own.size || header.model_checksum != file_checksum(own))
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "this state was saved with another model; load it with that one, or start a "
                    "new collector");
    const evenly_model_info info = describe(model);
    if (header.columns != info.columns || header.classes != info.classes)
        return damaged_state("its shape is not its model's", error);
    return EVENLY_OK;
}

} // namespace

Status damaged_state(const char *reason, Error *error) {
    return fail(error, EVENLY_BAD_FILE, "the %s is damaged: %s", state_file.name, reason);
}

int64_t state_size(const Collector &collector, Bytes attachment) {
    SectionWriter counter;
    write_state(collector, attachment, counter);
    return counter.file_size();
}

void save_collector(const Collector &collector, Bytes attachment, Span<uint8_t> file) {
    SectionWriter writer(file);
    write_state(collector, attachment, writer);
    seal(state_file, writer.written());
}

Status read_header(Bytes file, StateHeader &header, SectionReader &rest, Error *error) {
    EVENLY_TRY(check_seal(state_file, file, error));
    rest = SectionReader(state_file, file);
    bool known = true;
    header_sections(rest, header, [&](FieldReader &fields, auto &options) {
        using Options = std::decay_t<decltype(options)>;
        options = defaults<Options>();
        if (rest.version() == 1)
            read_format_1(fields, options);
        else
            known = read_options(table_of<Options>(), &options, fields) && known;
    });
    header.options = by_default(header.options, EVENLY_COLLECT_RARE);
    header.fit_options.classes = header.classes;
    if (!known)
        return fail(error, EVENLY_NEWER_VERSION,
                    "the %s has an option that this library does not know; upgrade evenly",
                    state_file.name);
    if (!rest.ok() || !is_count(header.cold, 1) ||
        check_collector_options(header.options, header.cold == 0, nullptr) != EVENLY_OK)
        return damaged_state("its options are out of range", error);
    if (!within<int32_t>(header.columns, 1, EVENLY_MAX_COLUMNS) ||
        !is_count(header.classes, EVENLY_MAX_CLASSES) || !header.schema.valid(header.columns) ||
        !are_names(header.schema.names, header.columns) ||
        !are_names(header.class_names, header.classes))
        return damaged_state("its kinds or names do not match its columns", error);
    if (header.options.keep / header.options.window > file.size / Reservoir::slot_bytes)
        return damaged_state("it is too short for its reservoir", error);
    return EVENLY_OK;
}

Status read_cold_header(Bytes file, StateHeader &header, SectionReader &rest, Error *error) {
    EVENLY_TRY(read_header(file, header, rest, error));
    if (header.cold != 0) return EVENLY_OK;
    return fail(error, EVENLY_BAD_ARGUMENT,
                "this state was saved with a fixed model; load it with that model");
}

Status read_fields(Collector &collector, SectionReader &rest, Error *error) {
    if (rest.version() == 1) collector.as_in_format_1();
    body_sections(rest, collector, rest.version() == 1);
    EVENLY_TRY(rest.finish(error));
    const Learner *learner = collector.learner();
    if (!collector.valid() || (learner != nullptr && !learner->valid(collector.shape().schema)))
        return damaged_state("it holds values that no collector can reach", error);
    return EVENLY_OK;
}

Status cover_load_size(Bytes file, size_t &size, Error *error) {
    StateHeader header;
    SectionReader rest;
    EVENLY_TRY(read_cold_header(file, header, rest, error));
    return cover_size(header.stream_columns(), header.options, size, error);
}

Status load_cover(Bytes file, Memory memory, Collector *&collector, Error *error) {
    StateHeader header;
    SectionReader rest;
    EVENLY_TRY(read_cold_header(file, header, rest, error));
    EVENLY_TRY(start_cover(header.stream_columns(), header.options, memory, collector, error));
    return read_fields(*collector, rest, error);
}

Status collector_load_size(const Model &model, Bytes file, size_t &size, Error *error) {
    StateHeader header;
    SectionReader rest;
    EVENLY_TRY(read_fixed_header(model, file, header, rest, error));
    return collector_size(model, header.options, size, error);
}

Status load_collector(const Model &model, Bytes file, Memory memory, Collector *&collector,
                      Error *error) {
    StateHeader header;
    SectionReader rest;
    EVENLY_TRY(read_fixed_header(model, file, header, rest, error));
    EVENLY_TRY(start_collector(model, header.options, memory, collector, error));
    return read_fields(*collector, rest, error);
}

} // namespace evenly
