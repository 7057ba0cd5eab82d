#include "data/features.hpp"

#include "failure.hpp"

#include <cmath>

namespace evenly::cli {
namespace {

constexpr int64_t inspected_rows = 1000;

bool looks_like_label(const Table &table, int64_t feature, const evenly_table_column &column) {
    const std::string name = lowercase(column.name != nullptr ? column.name : "");
    if (name != "label" && name != "labels" && name != "class" && name != "target") return false;
    if (column.kind == EVENLY_KIND_CATEGORY) return true;
    for (int64_t row = 0; row < std::min(table.rows, inspected_rows); ++row)
        if (const double value = table.at(row, feature); std::abs(value - std::trunc(value)) > 0)
            return false;
    return true;
}

// The library calls a column that has no name by its place in the table.
std::string place_in_file(const ColumnPlan &plan, int64_t column) {
    if (!plan.names.empty() || column < 0 || plan.order[column] == static_cast<size_t>(column))
        return "";
    return concat(" (that is column ", plan.order[column], " of the file)");
}

[[noreturn]] void refuse(const Error &error, const std::string &file, const Cells &cells,
                         std::string_view ending) {
    const std::string message = error.row() >= 0 ? cells.origins.place(error, error.row())
                                : starts_with(error.what(), file)
                                    ? error.what()
                                    : concat(file, ": ", error.what());
    if (error.row() >= 0) throw BadRow(concat(message, ending), error.row());
    throw Failure(concat(message, ending));
}

} // namespace

Table table_of(const ColumnPlan &plan, const Cells &cells) {
    std::vector<Column> sources;
    size_t next = 0;
    for (size_t i = 0; i < plan.order.size(); ++i) {
        const bool was_read =
            next < cells.columns.size() && plan.selection.columns[next].place == plan.order[i];
        sources.push_back(was_read ? cells.columns[next++] : constant_column(cells.rows));
        sources[i].name = plan.names.empty() ? std::nullopt : std::optional(plan.names[i]);
        sources[i].kind = plan.kinds[i];
    }
    try {
        return Table(std::move(sources), plan.options);
    } catch (const Error &error) {
        const Error worded(error.status(), with_flags(error.what()), error.row());
        refuse(worded, plan.file, cells, place_in_file(plan, error.column()));
    }
}

Notes notes_on(const ColumnPlan &plan, const Table &table, bool unvouched) {
    Notes notes;
    for (int32_t number = 0; number < table.all_columns(); ++number) {
        const evenly_table_column column = table.column(number);
        if (column.note == EVENLY_NOTE_NONE) continue;
        const std::string words = concat(with_flags(column.message), place_in_file(plan, number));
        if (column.note == EVENLY_NOTE_ID || column.note == EVENLY_NOTE_FREE_TEXT)
            notes.routine.push_back(words);
        else
            notes.warnings.push_back(concat(plan.file, ": ", words));
    }
    const std::vector<int32_t> places = table.places();
    for (size_t feature = 0; unvouched && feature < places.size(); ++feature)
        if (const evenly_table_column column = table.column(places[feature]);
            looks_like_label(table, feature, column))
            notes.warnings.push_back(
                concat(plan.file, ": column ", quote(column.name),
                       " is used as a feature. If it holds the classes, give it to "
                       "--label-column or --ignore-columns"));
    return notes;
}

std::vector<double> read_numbers(TableReader &reader, size_t column, const Names &missing_values) {
    const Heading &heading = reader.heading;
    Cells cells = reader.read({{{column}}, {}});
    cells.columns[0].name = heading.title(column);
    cells.columns[0].kind = EVENLY_KIND_NUMBER;
    std::vector<double> values;
    try {
        TableOptions options;
        options.missing_values = missing_values;
        const Table table(cells.columns, options);
        if (table.columns > 1) throw Error(EVENLY_BAD_DATA, "it holds lists; give one value a row");
        values = table.read(0, cells.rows);
    } catch (const Error &error) {
        // The library's other advice, to allow a gap or a category, cannot serve here.
        const std::string message = error.what();
        const size_t advice =
            std::min(message.rfind(", or name it among"), message.rfind(", name it among"));
        const Error worded(error.status(), message.substr(0, advice), error.row());
        refuse(worded, heading.file, cells, "");
    }
    const std::string among_others =
        heading.width > 1 ? concat(" in column ", quote(heading.title(column))) : "";
    for (int64_t row = 0; row < cells.rows; ++row)
        if (std::isnan(values[row]))
            throw Failure(concat(cells.origins.where(row), " is NaN or empty", among_others,
                                 "; drop or impute it"));
    return values;
}

std::string with_flags(std::string message) {
    using Words = std::pair<std::string_view, std::string_view>;
    for (const auto &[words, flagged] :
         {Words{"among the numbers or the categories", "in --numbers or --categories"},
          Words{"among the numbers", "in --numbers"},
          Words{"among the categories", "in --categories"}, Words{"among the times", "in --times"},
          Words{"among the missing values", "in --missing-values"},
          Words{"leave it out", "leave it out with --ignore-columns"},
          Words{"leave the column out", "leave the column out with --ignore-columns"}})
        if (const size_t start = message.rfind(words); start != std::string::npos)
            message.replace(start, words.size(), flagged);
    return message;
}

std::string kind_name(int32_t kind) {
    return kind == EVENLY_KIND_CATEGORY ? "category" : kind == EVENLY_KIND_TIME ? "time" : "number";
}

} // namespace evenly::cli
