#include "data/columns.hpp"

#include "data/features.hpp"
#include "failure.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace evenly::cli {
namespace {

// A first column without a name is an index, and keeps none unless it may be a feature.
Names names_of(const Heading &heading, bool names_first) {
    Names names;
    for (size_t column = 0; column < heading.names.size(); ++column)
        names.push_back(column == 0 && !names_first ? heading.names[0] : heading.title(column));
    return names;
}

// The library's table of these columns with no rows, which tells what the options make of them.
Table without_rows(const Heading &heading, const Names &names, TableOptions options,
                   std::string_view context) {
    std::vector<Column> columns(heading.width, constant_column(0));
    for (size_t column = 0; column < names.size(); ++column) columns[column].name = names[column];
    options.owner = heading.file;
    try {
        return Table(std::move(columns), std::move(options));
    } catch (const Error &error) {
        const std::string message = concat(with_flags(error.what()), context);
        if (error.status() == EVENLY_BAD_ARGUMENT) throw UsageError(message);
        throw Failure(starts_with(message, heading.file) ? message
                                                         : concat(heading.file, ": ", message));
    }
}

const char *flag_for(int32_t kind) {
    return kind == EVENLY_KIND_CATEGORY ? "--categories"
           : kind == EVENLY_KIND_TIME   ? "--times"
                                        : "--numbers";
}

TableOptions options_of(const ColumnRequest &request) {
    TableOptions options = {request.kinds, !request.wanted.empty()};
    for (const std::string &name : request.wanted)
        options.roles.push_back({name, EVENLY_KIND_FEATURE});
    for (const std::string &name : request.ignored)
        options.roles.push_back({name, EVENLY_KIND_UNUSED});
    if (request.label) options.roles.push_back({*request.label, EVENLY_KIND_UNUSED});
    return options;
}

// Also notes in `kinds` that they are features.
Columns listed_order(const Heading &heading, const Names &wanted, std::vector<int32_t> &kinds) {
    Columns listed;
    for (const std::string &name : wanted) {
        listed.push_back(find_column(heading, name, "--columns"));
        if (std::exchange(kinds[listed.back()], EVENLY_KIND_FEATURE) != EVENLY_KIND_AUTO)
            throw UsageError(concat("--columns names ", quote(name), " twice"));
    }
    Columns order(heading.width);
    std::iota(order.begin(), order.end(), 0);
    auto next = listed.begin();
    for (size_t &column : order)
        if (kinds[column] == EVENLY_KIND_FEATURE) column = *next++;
    return order;
}

} // namespace

std::string ColumnPlan::title(size_t column) const {
    const size_t place = std::find(order.begin(), order.end(), column) - order.begin();
    return names.empty() || names[place].empty() ? concat(place) : names[place];
}

size_t find_column(const Heading &heading, const std::string &name, std::string_view flag) {
    const Table found =
        without_rows(heading, names_of(heading, true), {{{name, EVENLY_KIND_FEATURE}}, true},
                     concat(" (", flag, ")"));
    if (found.columns > 1)
        throw Failure(concat(heading.file, " has several columns named ", quote(name),
                             " in some letter case; give ", flag, " the exact name"));
    return found.places()[0];
}

Columns usual_columns(const Heading &heading) {
    const auto chosen = without_rows(heading, names_of(heading, false), {}, "").places();
    return {chosen.begin(), chosen.end()};
}

ColumnPlan plan_columns(const Heading &heading, const ColumnRequest &request,
                        const ColumnSet *known, Names &warnings) {
    ColumnPlan plan;
    plan.file = plan.options.owner = heading.file;
    plan.options.missing_values = request.missing_values;
    if (known != nullptr) plan.options.like = *known;
    if (request.label) plan.selection.text = find_column(heading, *request.label, "--label-column");
    plan.selection.refuses_nan =
        request.missing_values.empty() && (known == nullptr || !known->origin.model);

    std::vector<int32_t> kinds(heading.width, EVENLY_KIND_AUTO);
    plan.order = listed_order(heading, request.wanted, kinds);
    for (const Role &role : request.kinds)
        kinds[find_column(heading, role.column, flag_for(role.kind))] = role.kind;
    std::vector<bool> consulted(heading.width);
    for (const std::string &name : request.consulted)
        consulted[find_column(heading, name, "a quota or a group")] = true;

    const bool has_names = known != nullptr && !known->names.empty();
    const bool by_name = has_names && !heading.names.empty();
    const Names names = names_of(heading, by_name || kinds[0] != EVENLY_KIND_AUTO);
    TableOptions options = options_of(request);
    // How many features a list gives shows only in its rows.
    if (heading.format != Format::parquet) options.like = plan.options.like;
    const std::string advice = concat(has_names ? "; start it with a header line, or " : "; ",
                                      "choose columns with --columns or --ignore-columns");
    const Table blank =
        without_rows(heading, names, options, known == nullptr || by_name ? "" : advice);
    if (has_names && !by_name)
        warnings.push_back(concat(heading.file, " has no column names, so its columns are taken ",
                                  "in order as ", quote_some(known->names)));

    for (const size_t column : plan.order) {
        const int32_t kind = blank.column(column).kind;
        if (!names.empty()) plan.names.push_back(names[column]);
        plan.kinds.push_back(kind == EVENLY_KIND_UNUSED ? kind : kinds[column]);
        if (kind != EVENLY_KIND_UNUSED || consulted[column])
            plan.selection.columns.push_back({column, kind != EVENLY_KIND_NUMBER});
    }
    return plan;
}

} // namespace evenly::cli
