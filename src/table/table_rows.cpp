// A settled table's features, as a matrix.
#include "table/table.hpp"

namespace evenly {
namespace {

void read_features(const RowSource &source, int64_t row, int64_t first, Span<double> values) {
    const auto &table = static_cast<const SourceTable &>(source);
    const TableField *located = nullptr;
    ArrowPlace place;
    for (int64_t i = 0; i < values.size; ++i) {
        const TableColumn &column = table.columns[table.places[first + i]];
        if (const KnownValue *known = column.known(row)) {
            const bool is_level = column.kind == EVENLY_KIND_CATEGORY;
            values[i] = is_level ? known->level : known->meaning.value(column.order);
        } else if (column.field->is_plain_floats()) {
            const double value = column.field->float_at(row);
            values[i] = table.reader.is_marker(value) ? NAN : value;
        } else {
            if (column.field != located) place = (located = column.field)->locate(row);
            values[i] = table.reader.value(column.field->cell(place, column.element), column.kind,
                                           column.order);
        }
    }
}

// The caller's own memory, if all features lie there as those of one matrix do. Otherwise no data.
evenly_matrix as_matrix(const SourceTable &table) {
    const auto of = [&](int64_t feature) {
        const TableColumn &column = table.columns[table.places[feature]];
        return column.field->as_matrix(column.element);
    };
    evenly_matrix whole = of(0);
    const auto apart = [&](const evenly_matrix &other) {
        return static_cast<intptr_t>(reinterpret_cast<uintptr_t>(other.data) -
                                     reinterpret_cast<uintptr_t>(whole.data));
    };
    whole.rows = table.rows;
    whole.columns = table.places.size;
    if (whole.columns > 1) whole.column_stride = apart(of(1));
    if (times(whole.columns, std::llabs(whole.column_stride)) > PTRDIFF_MAX / 2) return {};
    for (int64_t feature = 1; feature < whole.columns; ++feature) {
        const evenly_matrix own = of(feature);
        if (own.data == nullptr || own.type != whole.type || own.row_stride != whole.row_stride ||
            apart(own) != feature * whole.column_stride)
            return {};
    }
    return whole;
}

} // namespace

Status SourceTable::checked_cell(int64_t row, int64_t column, TableCell &cell, Error *error) const {
    cell = columns[column].cell(row);
    if (cell.type == TableCell::Type::damaged)
        return fail_at(error, EVENLY_BAD_DATA, row, column,
                       "row %lld, column %s is malformed: its code or offset lies outside the "
                       "column's values",
                       lld(row), title(column).finish());
    if (columns[column].field->readable() && cell.type != TableCell::Type::ragged) return EVENLY_OK;
    return fail_at(error, EVENLY_UNSUPPORTED, -1, column,
                   "column %s has a nested or unknown type, whose cells have no single value",
                   title(column).finish());
}

void open_rows(SourceTable &table) {
    const int64_t count = table.places.size;
    char *name_end = table.name_text.data;
    for (int64_t feature = 0; feature < count; ++feature) {
        const int32_t place = table.places[feature];
        const TableColumn &column = table.columns[place];
        table.traits[feature] =
            static_cast<uint8_t>(column.kind | (column.gaps() > 0 ? Schema::gaps_bit : 0) |
                                 (column.field->is_single() ? Schema::single_bit : 0) |
                                 static_cast<int>(column.order) * Schema::order_unit);
        table.levels[feature] = describe_column(table, place).levels;
        if (table.column_names.empty()) continue;
        const char *name = table.feature_names[feature] = table.column_names[place];
        name_end = std::copy_n(name, std::strlen(name) + 1, name_end);
    }
    table.schema.traits = table.traits.first(count);
    table.schema.levels = table.levels.first(count);
    table.schema.names = table.name_text.first(name_end - table.name_text.data);
    table.names = table.column_names.empty() ? nullptr : table.feature_names.data;
    table.read = read_features;
    if (table.schema.is_plain()) table.matrix = as_matrix(table);
    if (table.matrix.data == nullptr)
        table.matrix = {
            static_cast<const RowSource *>(&table), EVENLY_TABLE, table.rows, count, 0, 0};
}

} // namespace evenly
