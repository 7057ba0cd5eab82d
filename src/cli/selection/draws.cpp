#include "selection/draws.hpp"

#include "models/modelled.hpp"
#include "models/options.hpp"
#include "models/outside.hpp"
#include "selection/selected.hpp"

namespace evenly::cli {
namespace {

Selection by_weight(const Job &job, const std::vector<double> &weights, int64_t keep) {
    if (!job.arguments.has("--with-replacement"))
        return select_by_weight(weights, keep, job.seed());
    return {Sampler(weights).draw(keep, job.seed()), {}, {}};
}

Selection by_density(Job &job, const std::vector<double> &log_density, const Dataset &data,
                     int64_t keep, const WeightOptions &options) {
    Selection choice;
    if (job.arguments.has("--with-replacement")) {
        const Weighed weighed = weigh_by_density(log_density, data.labelled(), options);
        choice = by_weight(job, weighed.weights, keep);
        choice.summary = weighed.summary;
    } else {
        choice = select_by_density(log_density, data.labelled(), keep, job.seed(), options);
    }
    const evenly_weight_summary summary = choice.summary.value_or(evenly_weight_summary{});
    job.summary.add({"tau", "tau"}, summary.tau);
    job.summary.add({"ess_fraction", ""}, summary.ess_fraction);
    job.summary.warn_flags(summary.warnings);
    return choice;
}

// Selection is bolder than weighing, so its tau is its own. But draws with replacement stand in for
// weights, and can collapse as they do.
WeightOptions weighting(const Job &job) {
    WeightOptions options = options_for(job, EVENLY_JOB_FIT).weights;
    const Arguments &arguments = job.arguments;
    if (!arguments.has("--with-replacement") && !arguments.has("--tau") && !arguments.has("--ess"))
        options.tau = WeightOptions::for_selection().tau;
    return options;
}

} // namespace

Selection draw_from_list(Job &job, int64_t keep, Dataset &data) {
    const Arguments &arguments = job.arguments;
    const bool weighted = arguments.has("--weights");
    if (weighted) {
        refuse_topic(arguments, EVENLY_TOPIC_WEIGHTS | EVENLY_TOPIC_PRESET, "with --weights");
        arguments.refuse(Names{"--labels"}, "with --weights");
    }
    const WeightOptions options = weighting(job);
    const Outside outside = read_outside(job, weighted ? "--weights" : "--log-densities");
    data = outside.data;
    if (!arguments.has("--with-replacement"))
        check_keep(keep, {static_cast<int64_t>(outside.values.size()), data.file},
                   ", or give --with-replacement");
    return data.blame([&] {
        return weighted ? by_weight(job, outside.values, keep)
                        : by_density(job, outside.values, data, keep, options);
    });
}

Selection draw_from_data(Job &job, int64_t keep, Dataset &data) {
    const WeightOptions options = weighting(job);
    const bool by_ratio = options.label_rule == EVENLY_LABELS_RATIO;
    if (by_ratio && job.arguments.has("--folds"))
        throw UsageError(
            "--with-replacement cannot use the ratio rule out of fold; run evenly weigh "
            "with --folds, and give the result to --weights");
    const Modelled result = model_data(job, Use::density);
    data = result.data;
    std::vector<double> log_density = result.log_density(job);
    if (by_ratio) {
        const std::vector<double> marginal = score(job, result.model, data, false);
        for (size_t row = 0; row < marginal.size(); ++row) log_density[row] -= marginal[row];
    }
    return data.blame([&] { return by_density(job, log_density, data, keep, options); });
}

} // namespace evenly::cli
