#include "data/dataset.hpp"

#include "data/features.hpp"
#include "files/joined_table.hpp"
#include "selection/quotas.hpp"

#include <algorithm>
#include <cmath>

namespace evenly::cli {

const Flag data_flag = {
    "DATA", "", "The rows: one or more CSV, TSV, .npy or Parquet files, or - for standard input",
    Takes::table, true};

FlagGroup data_flags() {
    return {
        "Columns and labels",
        {{"--labels", "FILE[:COLUMN]", "A file with each row's class, as numbers or text",
          Takes::column},
         {"--label-column", "NAME", "The column of DATA that holds the classes"},
         {"--columns", "A,B,...", "Use only these columns, by name or number from 0", Takes::list},
         {"--ignore-columns", "A,B,...", "Leave these columns out", Takes::list},
         {"--categories", "A,B,...", "Treat these columns as categories", Takes::list},
         {"--numbers", "A,B,...", "Treat these columns as numbers", Takes::list},
         {"--times", "A,B,...", "Treat these columns as dates or times", Takes::list},
         {"--missing-values", "A,B,...", "Other values that mean a cell is missing, such as -9999",
          Takes::list}}};
}

bool has_labels(const Arguments &arguments) {
    return arguments.has("--labels") || arguments.has("--label-column");
}

namespace {

// The column that a flag's FILE:COLUMN names, if that file is among DATA. It is then read twice.
std::optional<std::string> column_of_data(Job &job, const std::string &flag) {
    if (!job.arguments.has(flag)) return {};
    const ListPlace place = locate_list(job.arguments.text(flag));
    const Names &files = job.arguments.texts("DATA");
    const auto holds_it = [&](const std::string &file) {
        return file == place.file || same_file(file, place.file);
    };
    if (!place.column || std::none_of(files.begin(), files.end(), holds_it)) return {};
    job.inputs.keep(place.file);
    return place.column;
}

ColumnRequest column_request(Job &job, const DataFlags &flags) {
    const Arguments &arguments = job.arguments;
    arguments.allow_one_of({"--labels", "--label-column"});
    ColumnRequest request = {arguments.list("--columns"), arguments.list("--ignore-columns"), {}};
    if (arguments.has("--label-column")) request.label = arguments.text("--label-column");
    if (request.label && (!flags.labelled || arguments.has(flags.labels))) {
        request.ignored.push_back(*request.label);
        request.label.reset();
    }
    for (const Role &flag :
         {Role{"--categories", EVENLY_KIND_CATEGORY}, Role{"--numbers", EVENLY_KIND_NUMBER},
          Role{"--times", EVENLY_KIND_TIME}})
        for (const std::string &name : arguments.list(flag.column))
            request.kinds.push_back({name, flag.kind});
    if (arguments.has("--time-column")) request.ignored.push_back(arguments.text("--time-column"));
    // A saved model has its own features.
    if (arguments.has("--group-column") && !arguments.has("--model"))
        request.ignored.push_back(arguments.text("--group-column"));
    request.missing_values = arguments.list("--missing-values");
    if (flags.rows != "DATA") return request;
    for (const char *flag : {"--losses", "--priority"})
        if (const auto column = column_of_data(job, flag)) request.ignored.push_back(*column);
    for (const Quota &quota : chosen_quotas(arguments)) request.consulted.push_back(quota.column);
    if (arguments.has("--group-column"))
        request.consulted.push_back(arguments.text("--group-column"));
    return request;
}

// A second file, such as the validation rows, need not have the columns that DATA left out.
bool needs_no_request(const Heading &heading, const ColumnRequest &request,
                      const ColumnSet &known) {
    if (!known.names.empty() && !heading.names.empty()) return true;
    return request.wanted.empty() &&
           static_cast<int64_t>(heading.width) == known.count + (request.label ? 1 : 0);
}

TextFormat data_format(const Arguments &arguments, const ColumnRequest &request,
                       const Schema *known) {
    TextFormat format = text_format(arguments, "--header");
    format.missing_values = request.missing_values;
    format.skips_bad_rows = arguments.has("--skip-bad-rows");
    Names &expected = format.expected_names;
    if (known != nullptr) expected = known->columns.names;
    for (const Names *names : {&request.wanted, &request.ignored, &request.consulted})
        expected.insert(expected.end(), names->begin(), names->end());
    for (const Role &role : request.kinds) expected.push_back(role.column);
    if (request.label) expected.push_back(*request.label);
    return format;
}

// Nothing tells a lone column's name from its first level, or a wrong delimiter from none.
void refuse_bare_text(const Heading &heading, const TextFormat &format) {
    if (heading.format != Format::text || heading.width > 1 || !heading.names.empty() ||
        heading.text_samples[0].empty() || format.header_line)
        return;
    throw Failure(concat(heading.file, " has no rows of numbers, only one column of text such as ",
                         quote(heading.text_samples[0]), "; check --delimiter, or if these are ",
                         "categories give --header 1 or --header none"));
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

std::unique_ptr<TableReader> open_reader(Job &job, const std::string &flag,
                                         const TextFormat &format, bool live) {
    const auto open = [&job, format, live](const std::string &path, const Names &names) {
        TextFormat own = format;
        own.threads = job.threads();
        own.expected_names.insert(own.expected_names.end(), names.begin(), names.end());
        return open_table(job.inputs.open(path), own, live);
    };
    check_distinct_files(job.arguments.texts(flag));
    return join_tables(job.arguments.texts(flag), open);
}

DataSource open_data(Job &job, const Schema *known, const DataFlags &flags, bool live) {
    ColumnRequest request = column_request(job, flags);
    DataSource source;
    Dataset &data = source.data;
    data.format = data_format(job.arguments, request, known);
    source.reader = open_reader(job, flags.rows, data.format, live);
    const Heading &heading = data.heading = source.reader->heading;
    data.file = heading.file;
    const ColumnSet *columns = known != nullptr ? &known->columns : nullptr;
    if (flags.rows != "DATA" && columns != nullptr && needs_no_request(heading, request, *columns))
        request = {{}, {}, request.label, {}, request.missing_values};
    Names &warnings = source.reader->warnings;
    job.summary.warn(warnings);
    refuse_bare_text(heading, data.format);
    data.plan = plan_columns(heading, request, columns, warnings);
    source.unvouched = request.wanted.empty() && (columns == nullptr || columns->names.empty());
    return source;
}

Dataset load_data(Job &job, const Schema *known, const DataFlags &flags) {
    DataSource source = open_data(job, known, flags);
    Dataset data = std::move(source.data);
    const Cells cells = source.reader->read(data.plan.selection);
    job.summary.warn(source.reader->warnings);
    data.take(cells);
    tell_of_columns(job.summary, data, source.unvouched && !flags.class_may_be_feature);

    const Arguments &arguments = job.arguments;
    const bool listed = flags.labelled && arguments.has(flags.labels);
    if (flags.regression)
        data.targets =
            listed ? read_number_list(job, flags.labels, data.count()) : parse_targets(cells.text);
    else if (listed)
        attach_labels(job, read_label_list(job, flags.labels, data.count()), known, data);
    else if (data.plan.selection.text)
        attach_labels(job, cells.text, known, data);
    return data;
}

std::string Feature::exactly() const {
    return std::isnan(value) ? "" : text.value_or(exact(value));
}

std::string Feature::for_a_person() const {
    return std::isnan(value) ? "missing" : text.value_or(rounded(value));
}

void Dataset::take(const Cells &cells) {
    table = std::make_shared<const Table>(table_of(plan, cells));
    rows = Matrix(*table, table);
    origins = cells.origins;
    places_ = table->places();
    column_names = table->column_set().names;
}

Schema Dataset::schema() const {
    Schema schema = {table->column_set(), classes};
    schema.columns.owner = file;
    return schema;
}

Feature Dataset::feature(int64_t row, size_t column) const {
    Feature found = {table->at(row, column), {}};
    if (table->column(places_[column]).kind != EVENLY_KIND_NUMBER)
        found.text = trim(table->cell(row, places_[column]).value_or(""));
    return found;
}

std::string Dataset::column_name(size_t column) const {
    return column_names.empty() ? concat("column_", plan.order[places_[column]])
                                : column_names[column];
}

Error Dataset::explain(const Error &error, int64_t first_row) const {
    if (error.status() == EVENLY_BAD_ARGUMENT) return error;
    const int64_t row = error.row() < 0 ? -1 : error.row() + first_row;
    const auto column = static_cast<size_t>(error.column());
    std::string message =
        row < 0 || origins.empty() ? concat(file, ": ", error.what()) : origins.place(error, row);
    if (error.status() == EVENLY_UNKNOWN_LABEL && static_cast<size_t>(row) < labels.size())
        message += concat(" (the label is ", quote(class_name(row)), ")");
    if (column < column_names.size())
        message += concat(" (the column is ", quote(column_names[column]), ")");
    else if (column < places_.size() && plan.order[places_[column]] != column)
        message += concat(" (that is column ", plan.order[places_[column]], " of the file)");
    return {error.status(), message, row, error.column()};
}

void tell_of_columns(Summary &summary, const Dataset &data, bool unvouched) {
    const Notes notes = notes_on(data.plan, *data.table, unvouched);
    for (const std::string &words : notes.routine) summary.note(words);
    summary.warn(notes.warnings);
}

void summarise_columns(Summary &summary, const Dataset &data, bool with_counts) {
    const Table &table = *data.table;
    SummaryTable features = {
        {"features", ""},
        {{"name", "column"}, {"kind", "kind"}, {"gaps", "missing"}, {"levels", "distinct values"}},
        {}};
    features.shown_rows = 30;
    for (const int32_t place : table.places()) {
        const evenly_table_column column = table.column(place);
        const bool is_category = column.kind == EVENLY_KIND_CATEGORY;
        features.rows.push_back({data.column_name(features.rows.size()), kind_name(column.kind),
                                 column.gaps,
                                 is_category ? Value(int64_t{column.levels}) : std::nan("")});
        // A person needs no list of columns that are all plain numbers.
        if (column.kind != EVENLY_KIND_NUMBER || column.gaps > 0) features.field.label = "Columns";
    }
    if (!with_counts) features.columns.resize(2);
    summary.add(std::move(features));
    Names left_out;
    for (int32_t place = 0; place < table.all_columns(); ++place)
        if (const evenly_table_column column = table.column(place);
            column.kind == EVENLY_KIND_UNUSED && column.note != EVENLY_NOTE_NONE)
            left_out.push_back(column.name != nullptr ? column.name
                                                      : concat("column_", data.plan.order[place]));
    summary.add({"left_out", left_out.empty() ? "" : "left out"}, left_out);
}

void summarise_data(Summary &summary, const Dataset &data) {
    summary.add({"rows", "rows"}, data.rows.rows);
    if (!data.table) return;
    summary.add({"columns", "columns"}, data.rows.columns);
    if (!data.column_names.empty())
        summary.add({"column_names", "column names"}, data.column_names);
    summarise_columns(summary, data, true);
}

} // namespace evenly::cli
