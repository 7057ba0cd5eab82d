#include "collect/shape.hpp"

#include <cmath>

namespace evenly {

Status StreamColumns::check(Error *error) const {
    EVENLY_TRY(check_count(count, 1, EVENLY_MAX_COLUMNS, "columns", error));
    EVENLY_TRY(check_count(classes, 0, EVENLY_MAX_CLASSES, "classes", error));
    for (int64_t column = 0; column < kinds.size; ++column)
        if (kinds[column] < EVENLY_KIND_NUMBER || kinds[column] > EVENLY_KIND_UNUSED)
            return fail_at(error, EVENLY_BAD_ARGUMENT, -1, column,
                           "column %lld has kind %lld; use a number, category, time or unused",
                           lld(column), lld(kinds[column]));
    EVENLY_TRY(Names::check(column_names, count, "column", error));
    return Names::check(class_names, classes, "class", error);
}

// Only cover takes a list of kinds, and it passes over times.
int32_t StreamColumns::kind(int64_t column) const {
    if (kinds.empty()) return schema.kind(column);
    return kinds[column] == EVENLY_KIND_UNUSED ? int32_t{EVENLY_KIND_TIME} : kinds[column];
}

Schema StreamColumns::schema_of_kinds(Arena &arena) const {
    const Span<uint8_t> traits = arena.take<uint8_t>(count);
    for (int64_t column = 0; arena.placing() && column < count; ++column)
        traits[column] = static_cast<uint8_t>(kind(column) | Schema::gaps_bit);
    return {traits, {}, {}, {}, true};
}

CollectorShape StreamColumns::layout(Arena &arena) const {
    CollectorShape shape;
    shape.columns = count;
    shape.classes = classes;
    shape.gap_value = gap_value;
    for (int64_t column = 0; column < count; ++column) {
        shape.numbers += kind(column) == EVENLY_KIND_NUMBER ? 1 : 0;
        shape.categories += kind(column) == EVENLY_KIND_CATEGORY ? 1 : 0;
    }
    const bool listed = !kinds.empty() || (schema.traits.empty() && !std::isnan(gap_value));
    shape.schema = listed ? schema_of_kinds(arena) : schema.copy(arena);
    shape.names = column_names != nullptr ? Names::layout(arena, column_names, count)
                                          : Names::layout(arena, schema.names);
    shape.class_names = class_names != nullptr ? Names::layout(arena, class_names, classes)
                                               : Names::layout(arena, class_text);
    shape.schema.names = shape.names.text;
    return shape;
}

} // namespace evenly
