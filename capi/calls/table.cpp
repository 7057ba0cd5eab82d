// Tables of numbers, categories and times.
#include "table.hpp"

#include "collect/collector.hpp"
#include "model/model.hpp"

using namespace evenly;

namespace {

Likeness likeness(int64_t count, const Schema &schema, const Names &names, const char *title) {
    const auto name = [](const void *owner, int32_t i) {
        return (*static_cast<const Names *>(owner))[i];
    };
    return {static_cast<int32_t>(count), schema, !names.starts.empty(), name, &names, title,
            !schema.takes_gaps()};
}

Status read_likeness(const evenly_table_options &options, Likeness &like, Error *error) {
    if ((options.like_model != nullptr) + (options.like_table != nullptr) +
            (options.like_collector != nullptr) >
        1)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "give only one of like_model, like_table and like_collector");
    const Model *model = nullptr;
    if (options.like_model != nullptr)
        EVENLY_TRY(open_handle(options.like_model, model, "like_model", error));
    if (options.like_collector != nullptr) {
        const Collector *collector = nullptr;
        EVENLY_TRY(open_handle(options.like_collector, collector, "like_collector", error));
        const CollectorShape &shape = collector->shape();
        like = likeness(shape.columns, shape.schema, shape.names, "the collector's data");
    } else if (model != nullptr) {
        const ModelParts &parts = model->parts;
        like = likeness(parts.columns, parts.schema, parts.column_names, "the fitted data");
    } else if (options.like_table != nullptr) {
        const SourceTable *other = nullptr;
        EVENLY_TRY(open_finished_table(options.like_table, other, error));
        const auto name = [](const void *owner, int32_t i) {
            return static_cast<const SourceTable *>(owner)->names[i];
        };
        like = {static_cast<int32_t>(other->places.size),
                other->schema,
                other->names != nullptr,
                name,
                other,
                other->owner,
                false};
    }
    return EVENLY_OK;
}

Status read_request(const evenly_source *sources, int64_t count, const evenly_table_options *given,
                    TableRequest &request, Error *error) {
    evenly_table_options options{};
    EVENLY_TRY(read_options(given, options, "options", error));
    EVENLY_TRY(check_count(count, 0, INT32_MAX, "the number of sources", error));
    EVENLY_TRY(check_count(options.role_count, 0, INT32_MAX, "role_count", error));
    EVENLY_TRY(check_count(options.missing_count, 0, EVENLY_MAX_LEVELS, "missing_count", error));
    if (count > 0) EVENLY_REQUIRE(sources);
    if (options.role_count > 0) EVENLY_REQUIRE(options.roles);
    if (options.missing_count > 0) EVENLY_REQUIRE(options.missing_values);
    request = {{sources, count},
               {options.roles, options.role_count},
               options.only_roles != 0,
               {options.missing_values, options.missing_count},
               {},
               options.owner};
    for (const evenly_role &role : request.roles) {
        EVENLY_REQUIRE(role.column);
        if (role.kind < EVENLY_KIND_AUTO || role.kind > EVENLY_KIND_FEATURE)
            return fail(error, EVENLY_BAD_ARGUMENT,
                        "a role has kind %lld; use an EVENLY_KIND_ value", lld(role.kind));
    }
    EVENLY_TRY(Names::check(options.missing_values, options.missing_count, "missing value", error));
    return read_likeness(options, request.like, error);
}

Status check_range(int64_t first, int64_t count, int64_t total, const char *what, Error *error) {
    if (first >= 0 && count >= 0 && first <= total - count) return EVENLY_OK;
    return fail(error, EVENLY_BAD_ARGUMENT, "the table has %lld %s, not %lld from number %lld on",
                lld(total), what, lld(count), lld(first));
}

} // namespace

evenly_status evenly_table_size(const evenly_source *sources, int64_t count,
                                const evenly_table_options *options, size_t *size,
                                evenly_error *error) {
    EVENLY_REQUIRE(size);
    TableRequest request;
    EVENLY_TRY(read_request(sources, count, options, request, error));
    return table_size(request, *size, error);
}

evenly_status evenly_table_init(const evenly_source *sources, int64_t count,
                                const evenly_table_options *options, void *memory,
                                size_t memory_size, evenly_table **table, evenly_error *error) {
    EVENLY_REQUIRE(table);
    TableRequest request;
    EVENLY_TRY(read_request(sources, count, options, request, error));
    SourceTable *started = nullptr;
    EVENLY_TRY(start_table(request, memory_of(memory, memory_size), started, error));
    *table = reinterpret_cast<evenly_table *>(started);
    return EVENLY_OK;
}

evenly_status evenly_table_step(evenly_table *table, evenly_progress *progress,
                                evenly_error *error) {
    SourceTable *self = nullptr;
    EVENLY_TRY(open_handle(table, self, "table", error));
    evenly_progress now{};
    EVENLY_TRY(write_result(now, progress, "progress", error));
    EVENLY_TRY(step_table(*self, now, error));
    return write_result(now, progress, "progress", error);
}

evenly_status evenly_table_describe(const evenly_table *table, evenly_table_info *info,
                                    evenly_error *error) {
    const SourceTable *self = nullptr;
    EVENLY_TRY(open_finished_table(table, self, error));
    return write_result<evenly_table_info>(
        {0, static_cast<int32_t>(self->columns.size), self->matrix, self->names, self->places.data},
        info, "info", error);
}

evenly_status evenly_table_describe_column(const evenly_table *table, int32_t column,
                                           evenly_table_column *info, evenly_error *error) {
    const SourceTable *self = nullptr;
    EVENLY_TRY(open_finished_table(table, self, error));
    EVENLY_TRY(check_range(column, 1, self->columns.size, "columns", error));
    return write_result(describe_column(*self, column), info, "info", error);
}

evenly_status evenly_table_read(const evenly_table *table, int64_t first, int64_t count,
                                double *values, evenly_error *error) {
    const SourceTable *self = nullptr;
    EVENLY_TRY(open_finished_table(table, self, error));
    EVENLY_TRY(check_range(first, count, self->rows, "rows", error));
    if (count > 0) EVENLY_REQUIRE(values);
    const int64_t width = self->places.size;
    for (int64_t i = 0; i < count; ++i)
        self->read(*self, first + i, 0, {values + i * width, width});
    return EVENLY_OK;
}

evenly_status evenly_table_cell(const evenly_table *table, int64_t row, int32_t column, char *text,
                                size_t size, int64_t *length, evenly_error *error) {
    const SourceTable *self = nullptr;
    EVENLY_TRY(open_finished_table(table, self, error));
    EVENLY_TRY(check_range(row, 1, self->rows, "rows", error));
    EVENLY_TRY(check_range(column, 1, self->columns.size, "columns", error));
    EVENLY_REQUIRE(length);
    TableCell cell;
    EVENLY_TRY(self->checked_cell(row, column, cell, error));
    NumberText spelled;
    const Text found = cell.spelling(self->columns[column].field->is_single(), spelled);
    EVENLY_TRY(check_buffer(text, size, found.size + 1, "text", error));
    *std::copy(found.begin(), found.end(), text) = '\0';
    *length = cell.type == TableCell::Type::gap ? -1 : found.size;
    return EVENLY_OK;
}
