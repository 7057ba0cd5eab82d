// Which columns of a table are features: by the roles that name them, or by another's features.
#include "table/table.hpp"

namespace evenly {
namespace {

// Runs the one rule for finding columns, over those that are not unused.
Status match(SourceTable &table, const evenly_columns &wanted, Error *error) {
    for (int64_t i = 0; i < table.columns.size; ++i)
        table.left_out[i] = table.columns[i].kind == EVENLY_KIND_UNUSED;
    ColumnMatcher matcher(table.offer(), wanted);
    Arena arena(table.matching.data, table.matching.size);
    matcher(arena);
    int32_t count = 0;
    EVENLY_TRY(matcher.run(table.places.data, count, error));
    table.places = table.places.first(count);
    for (const int32_t place : table.places.first(table.column_names.empty() ? 0 : count))
        if (text_of(table.column_names[place]).size > EVENLY_MAX_NAME_BYTES)
            return fail_at(error, EVENLY_TOO_LARGE, -1, place,
                           "the name of column %lld is over the limit of %d bytes", lld(place),
                           EVENLY_MAX_NAME_BYTES);
    return check_count(count, 1, EVENLY_MAX_COLUMNS, "the number of columns in use", error);
}

Status take_features(SourceTable &table, const Likeness &like, const evenly_columns &wanted,
                     Error *error) {
    EVENLY_TRY(match(table, wanted, error));
    std::fill(table.left_out.begin(), table.left_out.end(), 1);
    for (int64_t feature = 0; feature < table.places.size; ++feature) {
        const int32_t place = table.places[feature];
        TableColumn &column = table.columns[place];
        const int32_t kind = like.schema.kind(feature);
        if (column.has_role && column.kind != kind && column.kind != EVENLY_KIND_AUTO &&
            column.kind != EVENLY_KIND_FEATURE)
            return fail_at(error, EVENLY_BAD_DATA, -1, place,
                           "%.150s: column %s is named among the %s, but holds %s in %s",
                           table.owner, table.title(place).finish(), kind_name(column.kind),
                           kind_name(kind), like.title);
        column.kind = kind;
        column.order = like.schema.date_order(feature);
        table.left_out[place] = 0;
    }
    for (int64_t i = 0; i < table.columns.size; ++i)
        if (table.left_out[i] != 0) table.columns[i].kind = EVENLY_KIND_UNUSED;
    table.guesses = false;
    table.refuses_gaps = like.refuses_gaps;
    return EVENLY_OK;
}

// The first run of columns from `from` on that has the name, as its own or as its list's.
Span<TableColumn> next_named(const SourceTable &table, int64_t from, Text name, bool exactly) {
    const auto is_it = [&](const char *other) {
        return exactly ? same_text(text_of(other), name)
                       : compare_folded(trimmed(text_of(other)), trimmed(name)) == 0;
    };
    for (int64_t i = from; i < table.column_names.size; ++i) {
        const TableColumn &column = table.columns[i];
        if (column.element == 0 && is_it(column.field->name))
            return table.columns.slice(i, column.field->width());
        if (is_it(table.column_names[i])) return table.columns.slice(i, 1);
    }
    return {};
}

// Calls `visit` with each run of columns that `name` may mean, until it fails.
template <class Visit>
Status for_each_named(const SourceTable &table, const char *name, Error *error, Visit visit) {
    for (const bool exactly : {true, false}) {
        Span<TableColumn> run = next_named(table, 0, text_of(name), exactly);
        if (run.empty()) continue;
        for (; !run.empty();
             run = next_named(table, run.end() - table.columns.begin(), text_of(name), exactly))
            EVENLY_TRY(visit(run));
        return EVENLY_OK;
    }
    const double number = parse_decimal(text_of(name)).value_or(Decimal{-1}).value;
    if (number >= 0 && number < static_cast<double>(table.columns.size) &&
        number == std::floor(number))
        return visit(table.columns.slice(static_cast<int64_t>(number), 1));
    NameList offer;
    for (int64_t i = 0; i < table.column_names.size; ++i)
        if (table.columns[i].element == 0) offer.add(table.columns[i].field->name);
    if (table.column_names.empty())
        return fail(
            error, EVENLY_BAD_DATA,
            "%.150s has no column %s; its columns have no names, and are numbered 0 to %lld",
            table.owner, Quoted(name).finish(), lld(table.columns.size - 1));
    return fail(error, EVENLY_BAD_DATA, "%.150s has no column %s; its columns are %s", table.owner,
                Quoted(name).finish(), offer.finish());
}

// To be a feature says less than a kind does.
Status give_role(SourceTable &table, TableColumn &column, int32_t kind, Error *error) {
    const auto says_less = [](int32_t a, int32_t b) {
        return a == EVENLY_KIND_AUTO || (a == EVENLY_KIND_FEATURE && b != EVENLY_KIND_UNUSED);
    };
    const bool keeps = says_less(kind, column.kind) && column.kind != EVENLY_KIND_AUTO;
    if (column.has_role && !keeps && kind != column.kind && !says_less(column.kind, kind))
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "column %s is given two kinds, or is both used and left out; name it once",
                    table.title(&column - table.columns.begin()).finish());
    if (!keeps) column.kind = kind;
    column.has_role = true;
    return EVENLY_OK;
}

} // namespace

NameList SourceTable::title(int64_t number) const {
    NameList list;
    if (column_names.empty() || column_names[number][0] == '\0')
        list.add(spell_number(number).data());
    else
        list.add(column_names[number]);
    return list;
}

evenly_columns SourceTable::offer() const {
    return {sizeof(evenly_columns), static_cast<int32_t>(columns.size),
            column_names.empty() ? nullptr : column_names.data, left_out.data, owner};
}

Status find_columns(const SourceTable &table, const char *name, Span<TableColumn> &found,
                    Error *error) {
    found = {};
    return for_each_named(table, name, error, [&](Span<TableColumn> run) -> Status {
        if (!found.empty())
            return fail(error, EVENLY_BAD_DATA, "%.150s has two columns named %s; rename one",
                        table.owner, Quoted(name).finish());
        found = run;
        return EVENLY_OK;
    });
}

Status assign_roles(SourceTable &table, const TableRequest &request, const evenly_columns &wanted,
                    Error *error) {
    for (const evenly_role &role : request.roles)
        EVENLY_TRY(for_each_named(table, role.column, error, [&](Span<TableColumn> run) -> Status {
            for (TableColumn &column : run)
                EVENLY_TRY(give_role(table, column, static_cast<int32_t>(role.kind), error));
            return EVENLY_OK;
        }));
    for (TableColumn &column : table.columns)
        if (request.only_roles && !column.has_role) column.kind = EVENLY_KIND_UNUSED;
    if (request.like.count > 0) return take_features(table, request.like, wanted, error);
    for (int32_t i = 0; i < table.columns.size; ++i)
        if (table.columns[i].kind == EVENLY_KIND_AUTO && is_index(table.offer(), i))
            table.columns[i].kind = EVENLY_KIND_UNUSED;
    return EVENLY_OK;
}

Status list_features(SourceTable &table, Error *error) {
    if (!table.guesses) return EVENLY_OK;
    evenly_columns all{sizeof all, 0, nullptr, nullptr, table.owner};
    int64_t noted = -1;
    for (int64_t i = table.columns.size - 1; i >= 0; --i) {
        all.count += table.columns[i].kind != EVENLY_KIND_UNUSED ? 1 : 0;
        if (table.columns[i].note != EVENLY_NOTE_NONE) noted = i;
    }
    if (all.count == 0 && noted >= 0)
        return fail(error, EVENLY_BAD_DATA, "%.60s has no columns left to use as features: %s",
                    table.owner, describe_column(table, noted).message);
    return match(table, all, error);
}

} // namespace evenly
