// Loading, saving, importing and describing a model.
#include "model/model.hpp"

#include "boundary.hpp"
#include "model/import.hpp"

using namespace evenly;

namespace {

Status read_load_arguments(const void *bytes, size_t byte_count, const evenly_load_options *given,
                           Bytes &file, LoadOptions &options, Error *error) {
    if (byte_count > 0) EVENLY_REQUIRE(bytes);
    file = memory_of(const_cast<void *>(bytes), byte_count);
    options = defaults<LoadOptions>();
    return read_options(given, options, "options", error);
}

Status read_arrays(const evenly_flow_arrays *given, FlowArrays &arrays, Error *error) {
    if (given == nullptr) return fail(error, EVENLY_BAD_ARGUMENT, "arrays is NULL");
    EVENLY_TRY(read_options(given, arrays, "arrays", error));
    EVENLY_REQUIRE(arrays.widths);
    EVENLY_REQUIRE(arrays.order);
    EVENLY_REQUIRE(arrays.parameters);
    return EVENLY_OK;
}

Status check_index(int32_t index, int32_t count, const char *what, Error *error) {
    if (index >= 0 && index < count) return EVENLY_OK;
    return fail(error, EVENLY_BAD_ARGUMENT, "there is no %s %lld: the model has %lld", what,
                lld(index), lld(count));
}

} // namespace

evenly_status evenly_load_options_init(size_t struct_size, evenly_load_options *options,
                                       evenly_error *error) {
    return write_struct(defaults<LoadOptions>(), struct_size, options, "options", error);
}

evenly_status evenly_model_load_size(const void *bytes, size_t byte_count,
                                     const evenly_load_options *options, size_t *size,
                                     evenly_error *error) {
    Bytes file;
    LoadOptions chosen;
    EVENLY_TRY(read_load_arguments(bytes, byte_count, options, file, chosen, error));
    EVENLY_REQUIRE(size);
    return load_size(file, chosen, *size, error);
}

evenly_status evenly_model_load(const void *bytes, size_t byte_count,
                                const evenly_load_options *options, void *memory,
                                size_t memory_size, const evenly_model **model,
                                evenly_error *error) {
    Bytes file;
    LoadOptions chosen;
    EVENLY_TRY(read_load_arguments(bytes, byte_count, options, file, chosen, error));
    EVENLY_REQUIRE(model);
    const Model *loaded = nullptr;
    EVENLY_TRY(load_model(file, chosen, memory_of(memory, memory_size), loaded, error));
    *model = reinterpret_cast<const evenly_model *>(loaded);
    return EVENLY_OK;
}

evenly_status evenly_model_save_size(const evenly_model *model, size_t *size, evenly_error *error) {
    const Model *self = nullptr;
    EVENLY_TRY(open_handle(model, self, "model", error));
    EVENLY_REQUIRE(size);
    *size = self->file.size;
    return EVENLY_OK;
}

evenly_status evenly_model_save(const evenly_model *model, void *bytes, size_t byte_count,
                                evenly_error *error) {
    const Model *self = nullptr;
    EVENLY_TRY(open_handle(model, self, "model", error));
    EVENLY_TRY(check_buffer(bytes, byte_count, self->file.size, "the output", error));
    std::memmove(bytes, self->file.data, self->file.size);
    return EVENLY_OK;
}

evenly_status evenly_model_describe(const evenly_model *model, evenly_model_info *info,
                                    evenly_error *error) {
    const Model *self = nullptr;
    EVENLY_TRY(open_handle(model, self, "model", error));
    return write_result(describe(*self), info, "info", error);
}

evenly_status evenly_model_describe_column(const evenly_model *model, int32_t column,
                                           evenly_column_info *info, evenly_error *error) {
    const Model *self = nullptr;
    EVENLY_TRY(open_handle(model, self, "model", error));
    const ModelParts &parts = self->parts;
    EVENLY_TRY(check_index(column, parts.columns, "column", error));
    return write_result<evenly_column_info>(
        {0, parts.column_use[column], parts.column_steps[column], parts.column_names[column],
         parts.schema.kind(column), parts.schema.has_gaps(column)},
        info, "info", error);
}

evenly_status evenly_model_describe_class(const evenly_model *model, int32_t label,
                                          evenly_class_info *info, evenly_error *error) {
    const Model *self = nullptr;
    EVENLY_TRY(open_handle(model, self, "model", error));
    const ModelParts &parts = self->parts;
    EVENLY_TRY(check_index(label, parts.classes(), "class", error));
    const int64_t rows = parts.class_rows.empty() ? 0 : parts.class_rows[label];
    return write_result<evenly_class_info>({0, self->knows(label), rows, parts.class_names[label]},
                                           info, "info", error);
}

evenly_status evenly_model_import_size(const evenly_flow_arrays *arrays, size_t *size,
                                       evenly_error *error) {
    FlowArrays given{};
    EVENLY_TRY(read_arrays(arrays, given, error));
    EVENLY_REQUIRE(size);
    return import_size(given, *size, error);
}

evenly_status evenly_model_import(const evenly_flow_arrays *arrays, void *memory,
                                  size_t memory_size, const evenly_model **model,
                                  evenly_error *error) {
    FlowArrays given{};
    EVENLY_TRY(read_arrays(arrays, given, error));
    EVENLY_REQUIRE(model);
    const Model *imported = nullptr;
    EVENLY_TRY(import_flow(given, memory_of(memory, memory_size), imported, error));
    *model = reinterpret_cast<const evenly_model *>(imported);
    return EVENLY_OK;
}
