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
    return {"score", "Write each row's log-density: given its class, if there are labels",
            with_shared_flags(
                {data_flag,
                 {"-o", "FILE", "The log-densities: .npy, .csv or -", Takes::table_output, true},
                 model_flag,
                 save_model_flag},
                EVENLY_JOB_FIT, EVENLY_TOPIC_WEIGHTS),
            run_score};
}

} // namespace evenly::cli
