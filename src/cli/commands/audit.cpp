#include "audit/audited.hpp"
#include "files/writers.hpp"
#include "models/options.hpp"
#include "risk/compared.hpp"

namespace evenly::cli {
namespace {

void run_audit_command(Job &job) {
    DataFlags flags;
    flags.class_may_be_feature = true;
    const Dataset data = load_data(job, nullptr, flags);
    const std::vector<double> losses = read_number_list(job, "--losses", data.count());
    const Audit audit = run_audit(job, data, losses);
    summarise_data(job.summary, data);
    summarise_audit(job.summary, audit);
    if (job.arguments.has("--compare"))
        summarise_worst_case(job.summary,
                             estimate_gamma(job, data, load_compared(job, data.schema())), losses);
    if (!job.arguments.has("-o")) return;
    const std::vector<int32_t> numbers = audit.assign();
    write_values(job.output(), "slice", std::vector<int64_t>(numbers.begin(), numbers.end()));
}

} // namespace

Command audit_command() {
    const About about = {
        Section::jobs, "Find where a trained model fails",
        "Give it rows and the model's loss on each. It lists the slices with the highest loss: "
        "sets of rows that a short rule describes, such as age > 45.",
        "evenly audit test.csv --losses losses.csv"};
    FlagGroup running = option_flags("Running", EVENLY_JOB_AUDIT, EVENLY_TOPIC_RUNNING);
    running.flags.insert(running.flags.end(), {threads_flag, json_flag, quiet_flag});
    return {"audit",
            about,
            {{"Options",
              {data_flag,
               {"--losses", "FILE[:COLUMN]",
                "The model's loss on each row, such as 1 for a mistake and 0 otherwise. Use rows "
                "that it was not trained on",
                Takes::column, true},
               compare_flag,
               {"-o", "FILE", "Write the number of the first slice that each row is in, or -1",
                Takes::table_output}}},
             audit_flags(),
             data_flags(),
             text_flags(),
             running},
            run_audit_command};
}

} // namespace evenly::cli
