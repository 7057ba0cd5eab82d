#include "files/writers.hpp"
#include "models/describe.hpp"
#include "models/options.hpp"
#include "models/outside.hpp"

namespace evenly::cli {
namespace {

constexpr int64_t usual_heaviest = 5;

void deliver(Job &job, const Weights &weights, const std::vector<double> &log_density,
             const Dataset &data, int64_t heaviest) {
    summarise_weights(job.summary, weights, data);
    summarise_heaviest(job.summary, weights.values, log_density, data, heaviest);
    write_values(job.output(), "weight", weights.values);
}

void weigh_log_densities(Job &job, int64_t heaviest) {
    const evenly_weight_options options = weight_options(job.arguments);
    const Outside outside = read_outside(job, "--log-densities");
    const Dataset &data = outside.data;
    const auto rows = static_cast<int64_t>(outside.values.size());
    Weights weights(rows, data.classes.count);
    const Memory scratch = Memory::for_call(evenly_weigh_size, rows, data.classes.count);
    data.blame([&] {
        call(evenly_weigh, outside.values.data(), data_or_null(data.labels), rows,
             data.classes.count, &options, scratch.data(), scratch.size(), weights.values.data(),
             weights.summary_to_fill());
    });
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
                 folds_flag,
                 log_densities_flag,
                 {"--heaviest", "N", "List this many of the heaviest rows"}},
                true),
            run_weigh};
}

} // namespace evenly::cli
