#include "stream/row_stream.hpp"

#include "data/features.hpp"

#include <cmath>

namespace evenly::cli {
namespace {

bool is_text_or_empty(const Column &column) {
    const std::optional<Matrix> numbers = as_floats(column);
    if (!numbers) return column.source().type == EVENLY_SOURCE_TEXT;
    for (int64_t row = 0; row < numbers->rows; ++row)
        if (!std::isnan(numbers->at(row, 0))) return false;
    return true;
}

} // namespace

RowStream::RowStream(Job &job, const std::optional<Model> &model,
                     const std::optional<ColumnSet> &features)
    : job_(job) {
    const Arguments &arguments = job.arguments;
    if (!has_labels(arguments)) arguments.refuse(Names{"--classes"}, "without labels");
    const bool needs_classes =
        arguments.has("--state") || (arguments.has("--label-column") && is_piped(arguments));
    if (!model && has_labels(arguments) && needs_classes && !arguments.has("--classes"))
        throw UsageError("a cold start must know the classes before the rows come; list them with "
                         "--classes, or leave the labels out with --ignore-columns");

    const Schema schema = {features.value_or(ColumnSet()), model ? model->classes() : Classes()};
    source_ = open_data(job, features ? &schema : nullptr, {}, true);
    Dataset &batch = source_.data;
    if (!has_labels(arguments)) return;

    TextColumn listed;
    if (arguments.has("--labels")) {
        // A file can be counted, which also tells whether its list of labels has a header.
        std::optional<RowCount> count;
        if (!is_piped(arguments))
            count =
                RowCount{open_reader(job, "DATA", batch.format, false)->read({}).rows, batch.file};
        listed = read_label_list(job, "--labels", count);
    }
    batch.classes = model ? schema.classes : find_stream_classes(listed);
    // The user lists --classes as values, in whichever spelling.
    if (arguments.has("--classes")) batch.classes.loose = true;
    listed_labels_ = match_classes(batch.classes, listed);
}

Classes RowStream::find_stream_classes(const TextColumn &listed) {
    Names warnings;
    std::vector<int32_t> numbers;
    if (job_.arguments.has("--classes")) {
        TextColumn named;
        named.file = "--classes";
        named.unit = "value";
        for (const std::string &name : job_.arguments.list("--classes"))
            named.add(name, named.codes.size() + 1);
        return find_classes(named, numbers,
                            warnings); // that each is named once deserves no warning
    }
    const auto column = batch().plan.selection.text;
    Classes found = find_classes(
        column ? open_reader(job_, "DATA", batch().format, false)->read({{}, column}).text : listed,
        numbers, warnings);
    job_.summary.warn(warnings);
    return found;
}

// A few rows do not show that a column stays empty, or never repeats.
void RowStream::keep_unproven_columns(const Cells &cells) {
    ColumnPlan &plan = source_.data.plan;
    Names unproven;
    for (size_t i = 0; i < cells.columns.size(); ++i) {
        const size_t column = plan.selection.columns[i].place;
        int32_t &kind = plan.kinds[column]; // without --columns, sources stand in the file's order
        if (kind != EVENLY_KIND_AUTO || !is_text_or_empty(cells.columns[i])) continue;
        kind = EVENLY_KIND_FEATURE;
        unproven.push_back(reader().heading.title(column));
    }
    if (unproven.empty()) return;
    job_.warn_now(
        concat(plan.file, ": ", counted(cells.rows, "row"), " cannot show what these ",
               "columns hold, so they are used, an empty one as numbers: ", quote_some(unproven),
               ". Name them in --categories, --numbers, --times ", "or --ignore-columns"));
}

void RowStream::start(int64_t limit, bool may_wait) {
    Dataset &batch = source_.data;
    const bool guesses = !batch.plan.options.like.origin;
    ColumnChoice selection = batch.plan.selection;
    selection.waits = guesses && may_wait;
    const Cells cells = source_.reader->read_some(selection, limit);
    job_.summary.warn(reader().warnings);
    if (cells.rows == 0) throw Failure(concat(batch.file, " is empty: it has no rows"));
    if (guesses && cells.rows < limit && !job_.arguments.has("--columns"))
        keep_unproven_columns(cells);
    batch.take(cells);
    take_labels(cells);
    job_.summary.warn(notes_on(batch.plan, *batch.table, source_.unvouched));
    summarise_columns(job_.summary, batch, false);
    if (!guesses) return;
    batch.plan.options.like = batch.schema().columns;
    // Columns without names go by position, so those that the guess left out must stay out.
    for (size_t i = 0; batch.plan.names.empty() && i < batch.plan.kinds.size(); ++i)
        if (batch.table->column(i).kind == EVENLY_KIND_UNUSED)
            batch.plan.kinds[i] = EVENLY_KIND_UNUSED;
}

bool RowStream::next(int64_t limit) {
    const Cells cells = source_.reader->read_some(batch().plan.selection, limit);
    job_.summary.warn(reader().warnings);
    if (cells.rows > 0) source_.data.take(cells);
    take_labels(cells);
    return cells.rows > 0;
}

void RowStream::take_labels(const Cells &cells) {
    Dataset &batch = source_.data;
    const int64_t first = rows_read_;
    const int64_t end = rows_read_ += cells.rows;
    const auto listed = static_cast<int64_t>(listed_labels_.size());
    if (listed > 0 && (end > listed || (end == first && end < listed)))
        throw Failure(concat(job_.arguments.text("--labels"), " has ", counted(listed, "row"),
                             " but ", batch.file, " has ", end > listed ? "more" : concat(end),
                             "; give one label for each row"));
    if (listed > 0)
        batch.labels.assign(listed_labels_.begin() + first, listed_labels_.begin() + end);
    else if (batch.classes.count > 0)
        batch.labels = match_classes(batch.classes, cells.text);
}

} // namespace evenly::cli
