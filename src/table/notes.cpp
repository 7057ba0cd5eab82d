// What a table says of each of its columns.
#include "table/table.hpp"

namespace evenly {
namespace {

const char *words_for(const TableColumn &column) {
    switch (column.note) {
    case EVENLY_NOTE_ID:
        return "looks like an id or a row count, and is left out; to use it, name it among the "
               "numbers or the categories";
    case EVENLY_NOTE_FREE_TEXT:
        return "looks like free text, and is left out; to use it, name it among the categories";
    case EVENLY_NOTE_EMPTY:
        return "has no values, and is left out";
    case EVENLY_NOTE_ROUNDING_NOISE:
        return "is 0 but for rounding errors, and is left out; to use it, name it among the "
               "numbers";
    case EVENLY_NOTE_MAYBE_ID:
        return "holds a different whole number in every row, like an id; if it is one, leave it "
               "out";
    default:
        return column.census.ambiguous.count > 0
                   ? "holds dates whose day or month may come first, and is left out; to use it, "
                     "write them as 2020-12-31"
               : column.census.ragged.count > 0
                   ? "holds lists of different lengths, and is left out"
                   : "has a nested or unknown type, and is left out";
    }
}

} // namespace

evenly_table_column describe_column(const SourceTable &table, int64_t number) {
    const TableColumn &column = table.columns[number];
    const Census &census = column.census;
    evenly_table_column info{};
    info.struct_size = sizeof info;
    info.kind = column.kind;
    info.name = table.column_names.empty() ? nullptr : table.column_names[number];
    info.gaps = column.kind == EVENLY_KIND_UNUSED ? 0 : column.gaps();
    if (column.kind == EVENLY_KIND_CATEGORY)
        info.levels = static_cast<int32_t>(census.levels + (census.gaps.count > 0 ? 1 : 0));
    // A list that is left out is named once.
    const bool of_list = column.note == EVENLY_NOTE_UNREADABLE && column.field->is_list();
    if (column.note == EVENLY_NOTE_NONE || (of_list && column.element > 0)) return info;
    info.note = column.note;
    NameList title =
        of_list && info.name != nullptr ? Quoted(column.field->name) : table.title(number);
    if (column.note == EVENLY_NOTE_MAYBE_MARKER)
        std::snprintf(
            info.message, sizeof info.message,
            "column %.50s holds %s in %lld rows, far from its other values; if that "
            "means no value, name it among the missing values",
            title.finish(), spell_number(column.marker, column.field->is_single()).data(),
            lld(column.marker == census.low.value ? census.low.count : census.high.count));
    else
        std::snprintf(info.message, sizeof info.message, "column %.50s %s", title.finish(),
                      words_for(column));
    return info;
}

} // namespace evenly
