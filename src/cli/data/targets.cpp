#include "data/targets.hpp"

#include "data/features.hpp"

namespace evenly::cli {
namespace {

std::unique_ptr<TableReader> open_rows(Job &job) {
    const Arguments &arguments = job.arguments;
    TextFormat format = text_format(arguments, "--header");
    format.missing_values = arguments.list("--missing-values");
    if (arguments.has("--label-column")) format.expected_names = {arguments.text("--label-column")};
    return open_reader(job, "DATA", format, false);
}

size_t target_column(const Arguments &arguments, const Heading &heading) {
    if (arguments.has("--label-column"))
        return find_column(heading, arguments.text("--label-column"), "--label-column");
    const Columns usable = usual_columns(heading);
    if (usable.size() == 1) return usable[0];
    throw UsageError(concat(heading.file, " has ", heading.width, " columns; name the number to ",
                            "predict with --label-column, or give a file of them with --labels"));
}

} // namespace

Dataset load_targets(Job &job) {
    const Arguments &arguments = job.arguments;
    arguments.allow_one_of({"--labels", "--label-column"});
    arguments.refuse(Names{"--columns", "--categories", "--numbers", "--times", "--units"},
                     "with --regression, which weighs by the target alone");
    Dataset data;
    const std::unique_ptr<TableReader> reader = arguments.has("DATA") ? open_rows(job) : nullptr;
    if (arguments.has("--labels")) {
        arguments.refuse(Names{"--missing-values"}, "on the targets of --labels");
        std::optional<RowCount> count;
        if (reader) count = {reader->read({}).rows, reader->heading.file};
        data.file = arguments.text("--labels");
        data.targets = read_number_list(job, "--labels", count);
    } else {
        data.file = reader->heading.file;
        data.targets = read_numbers(*reader, target_column(arguments, reader->heading),
                                    arguments.list("--missing-values"));
    }
    if (reader) job.summary.warn(reader->warnings);
    data.rows = Matrix::own(data.targets, static_cast<int64_t>(data.targets.size()), 1);
    return data;
}

} // namespace evenly::cli
