#include "models/outside.hpp"

#include "models/options.hpp"

namespace evenly::cli {

const Flag optional_data_flag = {
    "DATA", "", "The rows: one or more CSV, TSV, .npy or Parquet files, or - for standard input",
    Takes::table};
const Flag log_densities_flag = {"--log-densities", "FILE[:COLUMN]",
                                 "Use your own log-density for each row, instead of DATA",
                                 Takes::column};

Outside read_outside(Job &job, const std::string &flag) {
    const Arguments &arguments = job.arguments;
    const std::string when = concat("with ", flag);
    refuse_topic(arguments, fitting_topics, when);
    arguments.refuse(Names{"--model", "--save-model", "--kernels", "--label-column", "--columns",
                           "--ignore-columns", "--categories", "--numbers", "--times",
                           "--missing-values", "--header"},
                     when);
    Outside outside;
    outside.values = read_number_list(job, flag, {});
    Dataset &data = outside.data;
    data.file = arguments.text(flag);
    const auto rows = static_cast<int64_t>(outside.values.size());
    job.summary.add({"rows", "rows"}, rows);
    if (arguments.has("--labels"))
        attach_labels(job, read_label_list(job, "--labels", RowCount{rows, data.file}), nullptr,
                      data);
    return outside;
}

} // namespace evenly::cli
