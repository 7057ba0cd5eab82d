// The order of a table's work: a census of every cell, and then column by column a count of the
// distinct values where that matters, and the kind.
#include "table/table.hpp"

namespace evenly {
namespace {

constexpr int64_t step_cells = int64_t{1} << 20;
constexpr int64_t block_rows = 32;

// Columns of plain floats go one by one, which needs no look at each cell's type. The others go row
// by row, so that a list is located once.
Status add_block(SourceTable &table, int64_t first, int64_t count, Error *error) {
    bool has_others = false;
    for (TableColumn &column : table.columns) {
        if (column.kind == EVENLY_KIND_UNUSED) continue;
        has_others = has_others || !column.field->is_plain_floats();
        if (!column.field->is_plain_floats()) continue;
        double values[block_rows];
        column.field->read_floats(first, {values, count});
        column.census.add({values, count}, table.reader, first);
    }
    for (int64_t row = first; has_others && row < first + count; ++row) {
        const TableField *located = nullptr;
        ArrowPlace place;
        for (TableColumn &column : table.columns) {
            if (column.kind == EVENLY_KIND_UNUSED || column.field->is_plain_floats()) continue;
            KnownValue *known = column.known(row);
            if (known != nullptr && known->seen) {
                column.census.add_again(known->meaning, row);
                continue;
            }
            if (column.field != located) place = (located = column.field)->locate(row);
            TableCell cell = column.field->cell(place, column.element);
            if (cell.type == TableCell::Type::damaged)
                return table.checked_cell(row, &column - table.columns.begin(), cell, error);
            column.census.add(cell, table.reader, row);
            if (known != nullptr) *known = {true, table.reader.meaning(cell), table.level(cell)};
        }
    }
    return EVENLY_OK;
}

Status take_census(SourceTable &table, Error *error) {
    const int64_t end =
        std::min(table.rows, table.next_row + divide_up(step_cells, table.columns.size));
    while (table.next_row < end) {
        const int64_t count = std::min(block_rows, end - table.next_row);
        EVENLY_TRY(add_block(table, table.next_row, count, error));
        table.next_row += count;
    }
    if (table.next_row < table.rows) return EVENLY_OK;
    table.next_row = 0;
    table.phase = SourceTable::Phase::levels;
    return EVENLY_OK;
}

// It stops past the limit, and where only an id is in question at the first repeat. True once the
// count is final.
bool count_levels(SourceTable &table, int64_t &budget) {
    TableColumn &column = table.columns[table.next_column];
    Census &census = column.census;
    const bool until_repeat = column.kind != EVENLY_KIND_CATEGORY &&
                              census.numbers.count == census.filled() &&
                              !column.field->arrow.has_dictionary;
    if (table.next_row == 0) {
        table.seen.clear();
        budget -= std::min<int64_t>(table.rows, EVENLY_MAX_LEVELS) / 8;
    }
    for (; table.next_row < table.rows; ++table.next_row) {
        if (budget-- <= 0 && table.next_row > 0) return false;
        const KnownValue *known = column.known(table.next_row);
        const double key =
            known != nullptr ? known->level : table.level(column.cell(table.next_row));
        if (std::isnan(key)) continue;
        table.seen.add(key);
        census.levels = table.seen.size();
        ++census.level_rows;
        if (census.levels > EVENLY_MAX_LEVELS ||
            (until_repeat && census.levels < census.level_rows))
            break;
    }
    return true;
}

Status settle_columns(SourceTable &table, Error *error) {
    for (int64_t budget = step_cells; table.next_column < table.columns.size; ++table.next_column) {
        if (needs_levels(table, table.columns[table.next_column]) && !count_levels(table, budget))
            return EVENLY_OK;
        EVENLY_TRY(settle_column(table, table.next_column, error));
        table.next_row = 0;
    }
    EVENLY_TRY(list_features(table, error));
    open_rows(table);
    table.phase = SourceTable::Phase::done;
    return EVENLY_OK;
}

Status advance(SourceTable &table, Error *error) {
    if (table.phase == SourceTable::Phase::census) return take_census(table, error);
    return table.phase == SourceTable::Phase::levels ? settle_columns(table, error)
                                                     : Status{EVENLY_OK};
}

} // namespace

Status step_table(SourceTable &table, evenly_progress &progress, Error *error) {
    if (table.failure.status != EVENLY_OK || advance(table, &table.failure) != EVENLY_OK) {
        if (error != nullptr) *error = table.failure;
        return table.failure.status;
    }
    const auto share = [](int64_t part, int64_t whole) {
        return static_cast<double>(part) / static_cast<double>(whole);
    };
    const bool done = table.phase == SourceTable::Phase::done;
    const double fraction = table.phase == SourceTable::Phase::census
                                ? 0.75 * share(table.next_row, table.rows)
                                : 0.75 + 0.25 * share(table.next_column, table.columns.size);
    progress = {sizeof progress,
                done,
                done ? EVENLY_STAGE_DONE : EVENLY_STAGE_CHECK,
                0,
                fraction,
                NAN,
                NAN};
    return EVENLY_OK;
}

} // namespace evenly
