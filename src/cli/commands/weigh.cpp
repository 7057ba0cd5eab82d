#include "files/writers.hpp"
#include "models/describe.hpp"
#include "models/options.hpp"
#include "models/outside.hpp"

namespace evenly::cli {
namespace {

constexpr int64_t usual_heaviest = 5;

void deliver(Job &job, const Weighed &weights, const std::vector<double> &log_density,
             const Dataset &data, int64_t heaviest) {
    summarise_weights(job.summary, weights, data);
    summarise_heaviest(job.summary, weights.weights, log_density, data, heaviest);
    write_values(job.output(), "weight", weights.weights);
}

void weigh_log_densities(Job &job, int64_t heaviest) {
    const WeightOptions options = options_for(job, EVENLY_JOB_FIT).weights;
    const Outside outside = read_outside(job, "--log-densities");
    const Dataset &data = outside.data;
    const Weighed weights =
        data.blame([&] { return weigh_by_density(outside.values, data.labelled(), options); });
    deliver(job, weights, outside.values, data, heaviest);
}

void run_weigh(Job &job) {
    const Arguments &arguments = job.arguments;
    arguments.require_one_of({"DATA", "--log-densities"});
    const auto heaviest = arguments.integer("--heaviest", 0, EVENLY_MAX_ROWS);
    if (arguments.has("--log-densities"))
        return weigh_log_densities(job, heaviest.value_or(usual_heaviest));

    const Modelled result = model_data(job, Use::weights);
    // Densities order the rows at the cap, but with a saved model they take a second pass.
    const std::vector<double> log_density =
        result.fit || heaviest > 0 ? result.log_density(job) : std::vector<double>();
    deliver(job, result.weights(job), log_density, result.data,
            heaviest.value_or(result.fit ? usual_heaviest : 0));
}

} // namespace

Command weigh_command() {
    return {"weigh", "Write a training weight for each row: more for the rare ones",
            with_shared_flags(
                {optional_data_flag,
                 {"-o", "FILE", "The weights: .npy, .csv or -", Takes::table_output, true},
                 model_flag,
                 save_model_flag,
                 log_densities_flag,
                 {"--heaviest", "N", "List this many of the heaviest rows"}},
                EVENLY_JOB_FIT),
            run_weigh};
}

} // namespace evenly::cli
