#include "models/modelled.hpp"

#include "data/targets.hpp"
#include "models/describe.hpp"
#include "models/options.hpp"

namespace evenly::cli {
namespace {

bool is_regression(const Job &job) { return job.arguments.has("--regression"); }

Dataset load(Job &job, const Schema *known, const DataHook &after_reading) {
    Dataset data = is_regression(job) ? load_targets(job) : load_data(job, known);
    if (after_reading) after_reading(data);
    return data;
}

// `run` gives the finished Fit.
template <class Run> Modelled run_fit(Dataset data, Run run) {
    Fit fit = data.blame([&] { return run(data); });
    Model model = fit.model();
    return {std::move(data), std::move(model), std::move(fit)};
}

Modelled from_new_fit(Job &job, Use use, const StepHook &after_step,
                      const DataHook &after_reading) {
    JobOptions options = options_for(job, is_regression(job) ? EVENLY_JOB_WEIGH : EVENLY_JOB_FIT);
    // Weights that nobody will see should raise no warning.
    if (use == Use::density && !job.arguments.has("--save-model")) options.weights = {};
    return run_fit(load(job, nullptr, after_reading), [&](const Dataset &read) {
        const detail::CStrings names(read.column_names);
        options.fit.column_names = names.get();
        Weighing weighing = is_regression(job) ? Weighing::of_targets(read.targets, options)
                                               : Weighing(read.rows, read.labelled(), options);
        job.run_steps(weighing, after_step);
        return *weighing.fit();
    });
}

Modelled from_saved_model(Job &job, Use use, const DataHook &after_reading) {
    const Arguments &arguments = job.arguments;
    const bool recalibrates =
        use == Use::recalibration ||
        (use == Use::weights && has_topic(arguments, EVENLY_TOPIC_WEIGHTS | EVENLY_TOPIC_PRESET));
    const Model model = open_saved_model(job, recalibrates);
    const WeightOptions weighting =
        options_for(job, is_regression(job) ? EVENLY_JOB_WEIGH : EVENLY_JOB_CALIBRATE, &model)
            .weights;
    if (use != Use::density) require_labels(arguments, model);
    if (use == Use::weights && !recalibrates && model.info().calibration_rows == 0)
        throw Failure(concat(arguments.text("--model"),
                             " has no calibrated weights; set them with ",
                             "evenly fit DATA --model MODEL -o NEW_MODEL"));
    const Schema schema = schema_of(model);
    Dataset data = load(job, &schema, after_reading);
    if (!recalibrates) return {std::move(data), model, {}};
    job.summary.remark("The model's weights were set anew for these rows.");
    return run_fit(std::move(data), [&](const Dataset &read) {
        Fit fit = Fit::calibrate(model, read.rows, read.labelled(), weighting, job.threads());
        job.run_steps(fit);
        return fit;
    });
}

} // namespace

std::vector<double> Modelled::log_density(Job &job) const {
    if (!fit) return score(job, model, data);
    std::vector<double> values;
    fit->weigh(&values);
    return values;
}

Weighed Modelled::weights(Job &job) const {
    if (fit) return fit->weigh();
    job.progress.show("weighing rows"); // in one call, since the summary is of all the rows
    return data.blame([&] { return model.weigh(data.rows, data.labelled(), job.parallel()); });
}

Modelled model_data(Job &job, Use use, const StepHook &after_step, const DataHook &after_reading) {
    const bool is_saved = job.arguments.has("--model");
    Modelled result = is_saved ? from_saved_model(job, use, after_reading)
                               : from_new_fit(job, use, after_step, after_reading);
    summarise_data(job.summary, result.data);
    summarise_model(job.summary, result.model);
    if (result.fit) warn_of_fit(job.summary, *result.fit);
    if (result.fit && !is_saved) summarise_training(job, *result.fit);
    if (job.arguments.has("--save-model")) save_model(job, result.model);
    return result;
}

} // namespace evenly::cli
