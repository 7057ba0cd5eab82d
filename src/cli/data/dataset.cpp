#include "data/dataset.hpp"

#include "files/joined_table.hpp"

#include <algorithm>
#include <cmath>

namespace evenly::cli {

const Flag data_flag = {"DATA", "",
                        "Files of .npy, CSV or TSV, with one row for each observation, or -",
                        Takes::table, true};

FlagGroup data_flags() {
    return {
        "Data",
        {{"--labels", "FILE[:COLUMN]", "A class for each row, as numbers or text", Takes::column},
         {"--label-column", "NAME", "The column of DATA that holds the classes"},
         {"--columns", "A,B,...", "Use only these columns, by name or number from 0", Takes::list},
         {"--ignore-columns", "A,B,...", "Leave these columns out", Takes::list}}};
}

bool has_labels(const Arguments &arguments) {
    return arguments.has("--labels") || arguments.has("--label-column");
}

namespace {

ColumnRequest column_request(const Arguments &arguments, const DataFlags &flags) {
    arguments.allow_one_of({"--labels", "--label-column"});
    ColumnRequest request = {arguments.list("--columns"), arguments.list("--ignore-columns"), {}};
    if (arguments.has("--label-column")) request.label = arguments.text("--label-column");
    if (request.label && (!flags.labelled || arguments.has(flags.labels))) {
        request.ignored.push_back(*request.label);
        request.label.reset();
    }
    return request;
}

// A second file, such as the validation rows, need not have the columns that DATA left out.
bool needs_no_request(const Heading &heading, const ColumnRequest &request,
                      const ColumnSet &known) {
    if (!known.names.empty() && !heading.names.empty()) return true;
    return request.wanted.empty() &&
           static_cast<int64_t>(heading.width) == known.count + (request.label ? 1 : 0);
}

std::vector<double> parse_targets(const TextColumn &column) {
    std::vector<double> values;
    for (size_t i = 0; i < column.spellings.size(); ++i) {
        values.push_back(parse_number(trim(column.spellings[i])).value_or(HUGE_VAL));
        if (!std::isfinite(values.back()))
            throw Failure(concat(column.where(i), ": the target ", quote(column.spellings[i]),
                                 " is not a finite number; correct it, or drop the row"));
    }
    std::vector<double> targets;
    targets.reserve(column.codes.size());
    for (const int32_t code : column.codes) targets.push_back(values[code]);
    return targets;
}

} // namespace

void attach_labels(Job &job, const TextColumn &labels, const Schema *known, Dataset &data) {
    Names warnings;
    data.classes = known != nullptr ? known->classes : find_classes(labels, data.labels, warnings);
    if (known != nullptr) data.labels = match_classes(data.classes, labels);
    job.summary.warn(warnings);
}

bool is_piped(const Arguments &arguments) {
    const Names &paths = arguments.texts("DATA");
    return std::any_of(paths.begin(), paths.end(), is_pipe);
}

DataSource open_data(Job &job, const Schema *known, const DataFlags &flags, bool live) {
    ColumnRequest request = column_request(job.arguments, flags);
    TextFormat format = text_format(job.arguments, "--header");
    Names &expected = format.expected_names;
    if (known != nullptr) expected = known->columns.names;
    expected.insert(expected.end(), request.wanted.begin(), request.wanted.end());
    expected.insert(expected.end(), request.ignored.begin(), request.ignored.end());
    if (request.label) expected.push_back(*request.label);

    DataSource source;
    const auto open = [&job, format, live](const std::string &path, const Names &names) {
        TextFormat own = format;
        own.expected_names.insert(own.expected_names.end(), names.begin(), names.end());
        return open_table(job.inputs.open(path), own, live);
    };
    check_distinct_files(job.arguments.texts(flags.rows));
    source.table = join_tables(job.arguments.texts(flags.rows), open, live);
    const Heading &heading = source.table->heading;
    const ColumnSet *columns = known != nullptr ? &known->columns : nullptr;
    if (flags.rows != "DATA" && columns != nullptr && needs_no_request(heading, request, *columns))
        request = {{}, {}, request.label};
    Names &warnings = source.table->warnings;
    job.summary.warn(warnings);
    source.selection = choose_columns(heading, request, columns, warnings);
    source.needs_id_check =
        request.wanted.empty() &&
        (columns == nullptr || (columns->names.empty() && !heading.names.empty()));
    return source;
}

Dataset load_data(Job &job, const Schema *known, const DataFlags &flags) {
    const DataSource source = open_data(job, known, flags);
    Table &table = *source.table;
    Cells cells = table.read(source.selection);
    Dataset data;
    data.file = table.heading.file;
    data.starts = table.starts;
    data.rows = std::move(cells.numbers);
    data.places = source.selection.numbers;
    if (!table.heading.names.empty())
        for (const size_t place : data.places)
            data.column_names.push_back(table.heading.title(place));
    if (source.needs_id_check) check_for_ids(table.heading, data.places, data.rows, table.warnings);
    job.summary.warn(table.warnings);

    const Arguments &arguments = job.arguments;
    const bool listed = flags.labelled && arguments.has(flags.labels);
    if (flags.regression)
        data.targets =
            listed ? read_number_list(job, flags.labels, data.count()) : parse_targets(cells.text);
    else if (listed)
        attach_labels(job, read_label_list(job, flags.labels, data.count()), known, data);
    else if (source.selection.text)
        attach_labels(job, cells.text, known, data);
    return data;
}

Error Dataset::explain(const Error &error, int64_t first_row) const {
    if (error.status() == EVENLY_BAD_ARGUMENT) return error;
    const int64_t row = error.row() < 0 ? -1 : error.row() + first_row;
    const auto column = static_cast<size_t>(error.column());
    FileStart origin = {file, 0};
    for (const FileStart &start : starts)
        if (start.row <= row) origin = start;
    std::string message =
        concat(origin.file, ": ", with_place(error, concat("row ", row - origin.row)));
    if (error.status() == EVENLY_UNKNOWN_LABEL && static_cast<size_t>(row) < labels.size())
        message += concat(" (the label is ", quote(class_name(row)), ")");
    if (column < column_names.size())
        message += concat(" (the column is ", quote(column_names[column]), ")");
    else if (column < places.size() && places[column] != column)
        message += concat(" (that is column ", places[column], " of the file)");
    return {error.status(), message, row, error.column()};
}

void summarise_data(Summary &summary, const Dataset &data) {
    summary.add({"rows", "rows"}, data.rows.rows);
    summary.add({"columns", "columns"}, data.rows.columns);
    if (!data.column_names.empty())
        summary.add({"column_names", "column names"}, data.column_names);
}

} // namespace evenly::cli
