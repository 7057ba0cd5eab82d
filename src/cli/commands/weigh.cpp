#include "files/writers.hpp"
#include "models/describe.hpp"
#include "models/options.hpp"
#include "models/outside.hpp"
#include "models/shortcut.hpp"

namespace evenly::cli {
namespace {

constexpr int64_t usual_heaviest = 5;

void deliver(Job &job, const Weighed &weights, const std::vector<double> &log_density,
             const Dataset &data, int64_t heaviest) {
    summarise_weights(job.summary, weights, data);
    summarise_heaviest(job.summary, weights.weights, log_density, data, heaviest);
    write_values(job.output(), "weight", weights.weights);
}

void weigh_log_densities(Job &job, const WeightOptions &options, int64_t heaviest) {
    const Outside outside = read_outside(job, "--log-densities");
    const Dataset &data = outside.data;
    const Weighed weights =
        data.blame([&] { return weigh_by_density(outside.values, data.labelled(), options); });
    deliver(job, weights, outside.values, data, heaviest);
}

void weigh_by_shortcut(Job &job, const JobOptions &options, int64_t heaviest) {
    const Arguments &arguments = job.arguments;
    arguments.refuse(Names{"--model", "--save-model", "--log-densities"},
                     "with --method shortcut, which uses no density and makes no model");
    arguments.require_any_of({"DATA"});
    if (!has_labels(arguments))
        throw UsageError("--method shortcut needs each row's class; give --labels or "
                         "--label-column");
    const Dataset data = load_data(job);
    const Weighing weighing = data.blame([&] {
        Weighing started(data.rows, data.labelled(), options);
        job.run_steps(started);
        return started;
    });
    const Weighed weights = weighing.weights();
    const Shortcut found = weighing.shortcut();
    summarise_data(job.summary, data);
    summarise_weights(job.summary, weights, data, false);
    summarise_shortcut(job.summary, found, weights.weights, data);
    summarise_heaviest(job.summary, weights.weights, {}, data, heaviest);
    write_values(job.output(), "weight", weights.weights);
    if (arguments.has("--groups-out")) write_groups(job.output("--groups-out"), found, data);
}

void run_weigh(Job &job) {
    const Arguments &arguments = job.arguments;
    const JobOptions options = options_for(job, EVENLY_JOB_WEIGH);
    const auto heaviest = arguments.integer("--heaviest", 0, EVENLY_MAX_ROWS);
    const bool by_shortcut = options.weighing.method == EVENLY_WEIGH_SHORTCUT;
    const bool regression = options.weighing.regression != 0;
    job.summary.add({"method", arguments.has("--method") ? "method" : ""},
                    std::string(by_shortcut ? "shortcut" : "density"));
    job.summary.add({"regression", regression ? "regression" : ""}, regression);
    // A group's rows weigh the same, so the table of groups says more than its first rows would.
    if (by_shortcut) return weigh_by_shortcut(job, options, heaviest.value_or(0));

    arguments.refuse(Names{"--groups-out"}, "without --method shortcut");
    if (regression) {
        arguments.allow_one_of({"--regression", "--log-densities"});
        arguments.require_any_of({"DATA", "--labels"});
    } else {
        arguments.require_one_of({"DATA", "--log-densities"});
    }
    if (arguments.has("--log-densities"))
        return weigh_log_densities(job, options.weights, heaviest.value_or(usual_heaviest));

    const Modelled result = model_data(job, Use::weights);
    // Densities order the rows at the cap, but with a saved model they take a second pass.
    const std::vector<double> log_density =
        result.fit || heaviest > 0 ? result.log_density(job) : std::vector<double>();
    deliver(job, result.weights(job), log_density, result.data,
            heaviest.value_or(result.fit ? usual_heaviest : 0));
}

} // namespace

Command weigh_command() {
    const About about = {
        Section::jobs, "Weigh rows for training, to favour rare ones or to mend a shortcut",
        "It writes one weight for each row, with mean 1, to give to your model as sample weights. "
        "A shortcut is an accidental trait, such as the background of a photo, from which a model "
        "can guess the class.",
        "evenly weigh train.csv --label-column label --method shortcut -o weights.csv"};
    return {"weigh", about,
            with_shared_flags(
                {optional_data_flag,
                 {"-o", "FILE", "Write the weights to .npy, .csv or -", Takes::table_output, true},
                 model_flag,
                 save_model_flag,
                 log_densities_flag,
                 {"--heaviest", "N", "List the N rows with the largest weights"},
                 {"--groups-out", "FILE", "With --method shortcut, also write each row's group",
                  Takes::table_output}},
                EVENLY_JOB_WEIGH),
            run_weigh};
}

} // namespace evenly::cli
