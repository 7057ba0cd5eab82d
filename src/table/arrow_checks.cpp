// What must hold of Arrow's structs before their buffers are read.
#include "table/arrow.hpp"

namespace evenly {
namespace {

using Layout = ArrowType::Layout;

constexpr int64_t most_values = int64_t{1} << 48;

Status malformed(const char *what, Error *error) {
    return fail(error, EVENLY_BAD_DATA, "%s", what);
}

int64_t buffers_of(const ArrowType &type) {
    if (type.layout == Layout::other || type.layout == Layout::null) return 0;
    if (type.layout == Layout::fixed_list || type.layout == Layout::record) return 1;
    return type.layout == Layout::text || type.layout == Layout::text_view ? 3 : 2;
}

} // namespace

Status check_arrow_schema(const ArrowSchema *schema, Error *error) {
    if (schema == nullptr || schema->release == nullptr || schema->format == nullptr)
        return malformed("its schema is missing, or was released", error);
    if (schema->n_children < 0 || schema->n_children > INT32_MAX ||
        (schema->n_children > 0 && schema->children == nullptr))
        return malformed("its schema lacks its children", error);
    return EVENLY_OK;
}

Status check_arrow_array(const ArrowArray *chunk, const ArrowType &type, int64_t children,
                         Error *error) {
    if (chunk == nullptr || chunk->release == nullptr)
        return malformed("an array is missing, or was released", error);
    if (chunk->length < 0 || chunk->length > most_values || chunk->offset < 0 ||
        chunk->offset > most_values)
        return malformed("an array's length or offset is out of range", error);
    const int64_t buffers = buffers_of(type);
    if (buffers == 0) return EVENLY_OK;
    const bool counted = type.layout == Layout::text_view ? chunk->n_buffers >= buffers
                                                          : chunk->n_buffers == buffers;
    if (!counted || chunk->buffers == nullptr ||
        (chunk->length > 0 && buffers > 1 && chunk->buffers[1] == nullptr) ||
        (chunk->null_count > 0 && chunk->buffers[0] == nullptr))
        return malformed("an array lacks the buffers of its type", error);
    if (chunk->n_children != children || (children > 0 && chunk->children == nullptr))
        return malformed("an array lacks the children of its type", error);
    return EVENLY_OK;
}

Status ArrowColumn::check(const ArrowArray &chunk, Error *error) const {
    const ArrowArray *own = child >= 0 ? chunk.children[child] : &chunk;
    EVENLY_TRY(check_arrow_array(own, readable() ? outer : values, outer.is_list() ? 1 : 0, error));
    if (child >= 0 && own->length < chunk.offset + chunk.length)
        return malformed("a column is shorter than its record", error);
    if (!readable() || (!outer.is_list() && !has_dictionary)) return EVENLY_OK;
    const ArrowArray *inner = has_dictionary ? own->dictionary : own->children[0];
    EVENLY_TRY(check_arrow_array(inner, values, 0, error));
    if (outer.layout == Layout::fixed_list &&
        inner->length < times(own->offset + own->length, outer.size))
        return malformed("a list has fewer values than its rows need", error);
    return EVENLY_OK;
}

} // namespace evenly
