// A table of the caller's columns. table_layout.cpp places it, table_roles.cpp finds the columns
// that options name, table_steps.cpp looks at the cells, guess.cpp settles the kinds, notes.cpp
// words them, and table_rows.cpp gives the features.
#pragma once

#include "base/level_map.hpp"
#include "base/matrix.hpp"
#include "naming/columns.hpp"
#include "table/census.hpp"
#include "table/field.hpp"

namespace evenly {

// One of a coded source's values. The census interprets it in the first row that has it.
struct KnownValue {
    bool seen = false;
    CellMeaning meaning;
    double level = NAN;
};

struct TableColumn {
    const TableField *field = nullptr;
    int64_t element = 0;
    int32_t kind = EVENLY_KIND_AUTO; // as asked for, until it is settled
    bool has_role = false;
    DateOrder order = DateOrder::unknown;
    int32_t note = EVENLY_NOTE_NONE;
    double marker = 0; // that the note is about
    Census census;
    Span<KnownValue> known_values; // empty unless the source has codes, and few values

    // Null where the row's cell must be read.
    KnownValue *known(int64_t row) const {
        const int64_t code = known_values.empty() ? -1 : field->source.codes[row];
        return code >= 0 && code < known_values.size ? &known_values[code] : nullptr;
    }
    TableCell cell(int64_t row) const { return field->cell(field->locate(row), element); }
    int64_t gaps() const {
        return census.gaps.count + (kind == EVENLY_KIND_CATEGORY ? 0 : census.marks.count);
    }
};

// The features that a table must have.
struct Likeness {
    int32_t count = 0; // 0 where any will do
    Schema schema;
    bool named = false;
    const char *(*name)(const void *owner, int32_t feature) = nullptr;
    const void *owner = nullptr;
    const char *title = "";    // of the owner, in a message
    bool refuses_gaps = false; // in any column but a category
};

struct TableRequest {
    Span<const evenly_source> sources;
    Span<const evenly_role> roles;
    bool only_roles = false;
    Span<const char *const> missing_values;
    Likeness like;
    const char *owner = nullptr;
};

struct SourceTable : RowSource {
    enum class Phase { census, levels, done };

    // The key of any column's cell, as if it were a category.
    double level(const TableCell &cell) const {
        return reader.value(cell, EVENLY_KIND_CATEGORY, DateOrder::unknown);
    }
    // For any column: the census has only checked the cells of features.
    [[nodiscard]] Status checked_cell(int64_t row, int64_t column, TableCell &cell,
                                      Error *error) const;
    // The name in quotes, or the number.
    NameList title(int64_t column) const;
    evenly_columns offer() const;

    Span<TableColumn> columns;
    Span<const char *> column_names; // empty where there are none
    const char *owner = nullptr;
    CellReader reader;
    bool guesses = true;       // otherwise its features are another's
    bool refuses_gaps = false; // because that other had none

    // For each feature. They have room for all columns until the last step.
    Span<int32_t> places;
    Span<uint8_t> traits;
    Span<int32_t> levels;
    Span<const char *> feature_names;
    const char *const *names = nullptr; // those, or null
    Span<char> name_text;
    evenly_matrix matrix{};

    Phase phase = Phase::census;
    int64_t next_row = 0;
    int64_t next_column = 0; // whose levels are being counted
    LevelMap seen;
    Span<uint8_t> matching; // memory for a ColumnMatcher
    Span<uint8_t> left_out;
    Error failure{};
};

[[nodiscard]] Status table_size(const TableRequest &request, size_t &size, Error *error);
[[nodiscard]] Status start_table(const TableRequest &request, Span<uint8_t> memory,
                                 SourceTable *&table, Error *error);
[[nodiscard]] Status step_table(SourceTable &table, evenly_progress &progress, Error *error);

// The first column that `name` means, as an evenly_role finds it, and how many it means.
[[nodiscard]] Status find_columns(const SourceTable &table, const char *name,
                                  Span<TableColumn> &found, Error *error);
// Gives the columns the kinds that the request names. `wanted` has the names of `request.like`.
[[nodiscard]] Status assign_roles(SourceTable &table, const TableRequest &request,
                                  const evenly_columns &wanted, Error *error);
// Lists the columns that are in use, once they are settled.
[[nodiscard]] Status list_features(SourceTable &table, Error *error);

// Whether the kind of a column depends on how many distinct values it has.
bool needs_levels(const SourceTable &table, const TableColumn &column);
// Gives a column its kind and its note, or fails naming a cell that does not suit it.
[[nodiscard]] Status settle_column(SourceTable &table, int64_t number, Error *error);
evenly_table_column describe_column(const SourceTable &table, int64_t number);

// Sets the schema and the matrix of the listed features.
void open_rows(SourceTable &table);

} // namespace evenly
