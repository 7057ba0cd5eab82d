#include "selection/draws.hpp"

#include "models/options.hpp"
#include "models/outside.hpp"
#include "selection/selected.hpp"

namespace evenly::cli {
namespace {

Choice draw_with_replacement(const Job &job, const std::vector<double> &weights, int64_t keep) {
    const auto count = static_cast<int64_t>(weights.size());
    const Memory memory = Memory::for_call(evenly_sampler_size, count);
    const evenly_sampler *sampler = nullptr;
    call(evenly_sampler_init, weights.data(), count, memory.data(), memory.size(), &sampler);
    Choice choice = {std::vector<int64_t>(keep), {}};
    call(evenly_sampler_draw, sampler, 0, keep, job.arguments.seed(), choice.rows.data());
    return choice;
}

Choice by_weight(const Job &job, const std::vector<double> &weights, int64_t keep) {
    if (job.arguments.has("--with-replacement")) return draw_with_replacement(job, weights, keep);
    const auto count = static_cast<int64_t>(weights.size());
    Choice choice = {std::vector<int64_t>(keep), std::vector<double>(count)};
    const Memory scratch = Memory::for_call(evenly_select_weighted_size, count);
    call(evenly_select_weighted, weights.data(), count, keep, job.arguments.seed(), scratch.data(),
         scratch.size(), choice.rows.data(), choice.probabilities.data());
    return choice;
}

Choice by_density(Job &job, const std::vector<double> &log_density, const Dataset &data,
                  int64_t keep, const evenly_weight_options &options) {
    const auto count = static_cast<int64_t>(log_density.size());
    const int32_t classes = data.classes.count;
    auto summary = sized<evenly_weight_summary>();
    Choice choice;
    if (job.arguments.has("--with-replacement")) {
        std::vector<double> weights(count);
        const Memory scratch = Memory::for_call(evenly_weigh_size, count, classes);
        call(evenly_weigh, log_density.data(), data_or_null(data.labels), count, classes, &options,
             scratch.data(), scratch.size(), weights.data(), &summary);
        choice = draw_with_replacement(job, weights, keep);
    } else {
        choice = {std::vector<int64_t>(keep), std::vector<double>(count)};
        const Memory scratch = Memory::for_call(evenly_select_size, count, classes);
        call(evenly_select, log_density.data(), data_or_null(data.labels), count, classes, keep,
             job.arguments.seed(), &options, scratch.data(), scratch.size(), choice.rows.data(),
             choice.probabilities.data(), &summary);
    }
    job.summary.add({"tau", "tau"}, summary.tau);
    job.summary.add({"ess_fraction", ""}, summary.ess_fraction);
    job.summary.warn_flags(summary.warnings);
    return choice;
}

// Selection is bolder than weighing, so its defaults are its own. But draws with replacement stand
// in for weights, and can collapse as they do.
evenly_weight_options options_for(const Arguments &arguments) {
    if (arguments.has("--with-replacement") || chosen_preset(arguments) == EVENLY_PRESET_PAPER)
        return weight_options(arguments);
    evenly_weight_options options;
    call(evenly_select_options_init, EVENLY_REDUCE_NONE, sizeof options, &options);
    return overlay_weighting(arguments, options);
}

} // namespace

Choice draw_from_list(Job &job, int64_t keep, Dataset &data) {
    const Arguments &arguments = job.arguments;
    const bool weighted = arguments.has("--weights");
    if (weighted) {
        arguments.refuse(weighting_flags(), "with --weights");
        arguments.refuse(Names{"--preset", "--labels"}, "with --weights");
    }
    const evenly_weight_options options = options_for(arguments);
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

Choice draw_from_data(Job &job, int64_t keep, Dataset &data) {
    const evenly_weight_options options = options_for(job.arguments);
    const bool by_ratio = options.label_rule == EVENLY_LABELS_RATIO;
    if (by_ratio && job.arguments.has("--folds"))
        throw UsageError(
            "--with-replacement cannot use the ratio rule out of fold; run evenly weigh "
            "with --folds, and give the result to --weights");
    const Modelled result = model_data(job, Use::density);
    data = result.data;
    std::vector<double> log_density = result.log_density(job);
    if (by_ratio) {
        const std::vector<double> marginal = result.model.score(job, data, false);
        for (size_t row = 0; row < marginal.size(); ++row) log_density[row] -= marginal[row];
    }
    return data.blame([&] { return by_density(job, log_density, data, keep, options); });
}

} // namespace evenly::cli
