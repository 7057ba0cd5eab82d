#include "files/writers.hpp"
#include "models/modelled.hpp"
#include "models/options.hpp"

#include <algorithm>
#include <numeric>

namespace evenly::cli {
namespace {

void run_score(Job &job) {
    if (job.arguments.has("--model")) job.arguments.refuse(Names{"--preset"}, "with --model");
    const std::vector<double> log_density = model_data(job, Use::density).log_density(job);
    const double total = std::accumulate(log_density.begin(), log_density.end(), 0.0);
    job.summary.add({"mean_log_density", "mean log-density"}, total / log_density.size());
    job.summary.add({"lowest_log_density", "lowest log-density"},
                    *std::min_element(log_density.begin(), log_density.end()));
    write_values(job.output(), "log_density", log_density);
}

} // namespace

Command score_command() {
    const About about = {
        Section::models, "Write how common each row is, as a log-density",
        "Lower means rarer. With labels, a row is scored among the rows of its class.",
        "evenly score new.csv --model train.model -o scores.csv"};
    return {"score", about,
            with_shared_flags({data_flag,
                               {"-o", "FILE", "Write the log-densities to .npy, .csv or -",
                                Takes::table_output, true},
                               model_flag,
                               save_model_flag},
                              EVENLY_JOB_FIT, EVENLY_TOPIC_WEIGHTS),
            run_score};
}

} // namespace evenly::cli
