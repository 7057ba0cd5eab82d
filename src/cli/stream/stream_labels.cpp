#include "stream/stream_labels.hpp"

namespace evenly::cli {

void check_stream_labels(const Arguments &arguments, const Classes *known) {
    if (!has_labels(arguments)) return arguments.refuse(Names{"--classes"}, "without labels");
    const bool skips = arguments.has("--skip-bad-rows");
    if (skips && arguments.has("--labels"))
        throw UsageError("with --skip-bad-rows, a file of --labels could get out of step with the "
                         "rows; give --label-column");
    const bool needs_classes = skips || arguments.has("--state") ||
                               (arguments.has("--label-column") && is_piped(arguments));
    if (known == nullptr && needs_classes && !arguments.has("--classes"))
        throw UsageError("a cold start must know the classes before the rows come; list them with "
                         "--classes, or leave the labels out with --ignore-columns");
}

StreamLabels::StreamLabels(Job &job, Dataset &data, const Classes *known) : job_(job) {
    const Arguments &arguments = job.arguments;
    if (!has_labels(arguments)) return;
    TextColumn listed;
    if (arguments.has("--labels")) {
        // A file can be counted, which also tells whether its list of labels has a header.
        std::optional<RowCount> count;
        if (!is_piped(arguments))
            count =
                RowCount{open_reader(job, "DATA", data.format, false)->read({}).rows, data.file};
        listed = read_label_list(job, "--labels", count);
    }
    const bool named = arguments.has("--classes");
    data.classes = known != nullptr && !named ? *known : find(data, listed);
    // The user lists --classes as values, in whichever spelling.
    if (named) data.classes.loose = true;
    if (known != nullptr && data.classes.names != known->names)
        throw Failure(concat("--classes lists ", quote_some(data.classes.names),
                             " but the saved state has ", quote_some(known->names),
                             "; leave it out, or give a new --state"));
    listed_ = match_classes(data.classes, listed);
}

Classes StreamLabels::find(const Dataset &data, const TextColumn &listed) const {
    Names warnings;
    std::vector<int32_t> numbers;
    if (job_.arguments.has("--classes")) {
        TextColumn named;
        named.file = "--classes";
        named.unit = "value";
        for (const std::string &name : job_.arguments.list("--classes"))
            named.add(name, named.codes.size() + 1);
        // That each is named once deserves no warning.
        return find_classes(named, numbers, warnings);
    }
    const auto column = data.plan.selection.text;
    Classes found = find_classes(
        column ? open_reader(job_, "DATA", data.format, false)->read({{}, column}).text : listed,
        numbers, warnings);
    job_.summary.warn(warnings);
    return found;
}

void StreamLabels::refuse_count(const Dataset &data, const std::string &rows) const {
    throw Failure(concat(job_.arguments.text("--labels"), " has ", counted(listed_.size(), "row"),
                         " but ", data.file, " has ", rows, "; give one label for each row"));
}

void StreamLabels::take(Dataset &data, const Cells &cells, int64_t first) const {
    if (listed_.empty()) {
        if (data.classes.count > 0) data.labels = match_classes(data.classes, cells.text);
        return;
    }
    if (first + cells.rows > static_cast<int64_t>(listed_.size())) refuse_count(data, "more");
    data.labels.assign(listed_.begin() + first, listed_.begin() + first + cells.rows);
}

void StreamLabels::check_end(const Dataset &data, int64_t rows) const {
    if (rows < static_cast<int64_t>(listed_.size())) refuse_count(data, concat(rows));
}

} // namespace evenly::cli
