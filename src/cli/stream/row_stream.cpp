#include "stream/row_stream.hpp"

namespace evenly::cli {

RowStream::RowStream(Job &job, const std::optional<Model> &model) : job_(job) {
    const Arguments &arguments = job.arguments;
    if (!has_labels(arguments)) arguments.refuse(Names{"--classes"}, "without labels");
    const bool needs_classes =
        arguments.has("--state") || (arguments.has("--label-column") && is_piped(arguments));
    if (!model && has_labels(arguments) && needs_classes && !arguments.has("--classes"))
        throw UsageError("a cold start must know the classes before the rows come; list them with "
                         "--classes, or leave the labels out with --ignore-columns");

    const Schema schema = model ? schema_of(*model) : Schema();
    source_ = open_data(job, model ? &schema : nullptr, {}, true);
    batch_.file = table().heading.file;
    batch_.places = source_.selection.numbers;
    if (!has_labels(arguments)) return;

    TextColumn listed;
    if (arguments.has("--labels")) {
        // A file can be counted, which also tells whether its list of labels has a header.
        std::optional<RowCount> count;
        if (!is_piped(arguments))
            count = RowCount{open_data(job, model ? &schema : nullptr).table->read({}).numbers.rows,
                             batch_.file};
        listed = read_label_list(job, "--labels", count);
    }
    batch_.classes = model ? schema.classes : find_stream_classes(listed);
    // The user lists --classes as values, in whichever spelling.
    if (arguments.has("--classes")) batch_.classes.loose = true;
    listed_labels_ = match_classes(batch_.classes, listed);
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
    const auto column = source_.selection.text;
    Classes found =
        find_classes(column ? open_data(job_, nullptr).table->read({{}, column}).text : listed,
                     numbers, warnings);
    job_.summary.warn(warnings);
    return found;
}

bool RowStream::next(int64_t limit) {
    first_row_ += batch_.rows.rows;
    Table &rows = *source_.table;
    Cells cells = rows.read_some(source_.selection, limit);
    batch_.rows = std::move(cells.numbers);
    if (batch_.starts.size() < rows.starts.size()) batch_.starts = rows.starts;
    const int64_t end = first_row_ + batch_.rows.rows;
    if (end == 0) throw Failure(concat(batch_.file, " is empty: it has no rows"));
    if (first_row_ == 0 && source_.needs_id_check)
        check_for_ids(rows.heading, batch_.places, batch_.rows, rows.warnings);
    job_.summary.warn(rows.warnings);

    const auto listed = static_cast<int64_t>(listed_labels_.size());
    if (listed > 0 && (end > listed || (end == first_row_ && end < listed)))
        throw Failure(concat(job_.arguments.text("--labels"), " has ", counted(listed, "row"),
                             " but ", batch_.file, " has ", end > listed ? "more" : concat(end),
                             "; give one label for each row"));
    if (listed > 0)
        batch_.labels.assign(listed_labels_.begin() + first_row_, listed_labels_.begin() + end);
    else if (classes() > 0)
        batch_.labels = match_classes(batch_.classes, cells.text);
    return end > first_row_;
}

} // namespace evenly::cli
