#include "models/fit.hpp"

#include "models/describe.hpp"
#include "models/options.hpp"

namespace evenly::cli {
namespace {

std::vector<const char *> c_strings(const Names &names) {
    std::vector<const char *> pointers;
    for (const std::string &name : names) pointers.push_back(name.c_str());
    return pointers;
}

bool weighs(Use use) { return use == Use::weights || use == Use::recalibration; }

Modelled from_new_fit(Job &job, Use use, const StepHook &after_step,
                      const DataHook &after_reading) {
    const evenly_fit_options options = fit_options(job);
    evenly_weight_options weighting = weight_options(job.arguments);
    // Weights that nobody will see should raise no warning.
    if (!weighs(use) && !job.arguments.has("--save-model"))
        weighting = preset_weight_options(EVENLY_PRESET_DEFAULT);
    Dataset data = load_data(job);
    if (after_reading) after_reading(data);
    const Fit fit = Fit::run(job, data, options, weighting, after_step);
    return {std::move(data), fit.model(), fit};
}

Modelled from_saved_model(Job &job, Use use, const DataHook &after_reading) {
    const Arguments &arguments = job.arguments;
    evenly_weight_options weighting = weight_options(arguments);
    const bool recalibrates = use == Use::recalibration ||
                              (use == Use::weights &&
                               (arguments.has_any(weighting_flags()) || arguments.has("--preset")));
    const Model model = open_saved_model(job, recalibrates);
    if (weighs(use)) require_labels(arguments, model);
    if (use == Use::weights && !recalibrates && model.info().calibration_rows == 0)
        throw Failure(concat(arguments.text("--model"),
                             " has no calibrated weights; set them with ",
                             "evenly fit DATA --model MODEL -o NEW_MODEL"));
    const Schema schema = model.schema();
    Dataset data = load_data(job, &schema);
    if (after_reading) after_reading(data);
    if (!recalibrates) return {std::move(data), model, {}};

    if (!arguments.has("--label-rule") && !arguments.has("--preset"))
        weighting.label_rule = model.info().label_rule;
    const Fit fit = Fit::recalibrate(job, model, data, weighting);
    job.summary.remark("The weights were calibrated anew on these rows.");
    return {std::move(data), fit.model(), fit};
}

} // namespace

NamedOptions::NamedOptions(const evenly_fit_options &unnamed, const Dataset &data)
    : options(unnamed), column_names_(c_strings(data.column_names)),
      class_names_(c_strings(data.classes.names)) {
    options.column_names = data_or_null(column_names_);
    options.class_names = data_or_null(class_names_);
    options.classes = data.classes.count;
}

Fit::Fit(std::shared_ptr<const Memory> memory, const evenly_fit *handle, const Dataset &data,
         bool out_of_fold)
    : memory_(std::move(memory)), handle_(handle), rows_(data.rows.rows()),
      classes_(data.classes.count), out_of_fold_(out_of_fold ? 1 : 0) {}

Fit Fit::run(Job &job, const Dataset &data, const evenly_fit_options &unnamed,
             const evenly_weight_options &weighting, const StepHook &after_step) {
    const NamedOptions named(unnamed, data);
    const int32_t *labels = data_or_null(data.labels);
    return data.blame([&] {
        const auto memory = std::make_shared<const Memory>(
            Memory::for_call(evenly_fit_size, &data.rows.view, labels, &named.options));
        evenly_fit *handle = nullptr;
        call(evenly_fit_init, &data.rows.view, labels, &named.options, &weighting, memory->data(),
             memory->size(), &handle);
        job.run_steps(evenly_fit_step, handle, after_step);
        return Fit(memory, handle, data, unnamed.folds > 0);
    });
}

Fit Fit::recalibrate(Job &job, const Model &model, const Dataset &data,
                     const evenly_weight_options &weighting) {
    return data.blame([&] {
        const auto memory = std::make_shared<const Memory>(Memory::for_call(
            evenly_calibrate_size, model.handle(), data.rows.rows(), job.threads()));
        evenly_fit *handle = nullptr;
        call(evenly_calibrate_init, model.handle(), &data.rows.view, data_or_null(data.labels),
             &weighting, job.threads(), memory->data(), memory->size(), &handle);
        job.run_steps(evenly_fit_step, handle);
        return Fit(memory, handle, data, false);
    });
}

Model Fit::model() const {
    const evenly_model *model = nullptr;
    call(evenly_fit_model, handle_, &model);
    return {model, memory_};
}

evenly_fit_summary Fit::summary() const {
    auto summary = sized<evenly_fit_summary>();
    call(evenly_fit_describe, handle_, &summary);
    return summary;
}

std::vector<double> Fit::log_density() const {
    std::vector<double> values(rows_);
    call(evenly_fit_weights, handle_, out_of_fold_, values.data(), nullptr, nullptr);
    return values;
}

Weights Fit::weights() const {
    Weights weights(rows_, classes_);
    call(evenly_fit_weights, handle_, out_of_fold_, nullptr, weights.values.data(),
         weights.summary_to_fill());
    return weights;
}

std::vector<uint8_t> Fit::row_roles() const {
    std::vector<uint8_t> roles(rows_);
    call(evenly_fit_row_roles, handle_, roles.data());
    return roles;
}

std::vector<double> Modelled::log_density(Job &job) const {
    return fit ? fit->log_density() : model.score(job, data);
}

Weights Modelled::weights(Job &job) const { return fit ? fit->weights() : model.weigh(job, data); }

Model open_saved_model(const Job &job, bool recalibrates) {
    const Arguments &arguments = job.arguments;
    refuse_fitting(arguments, "with --model, which is fitted already");
    if (!recalibrates)
        arguments.refuse(Names{"--save-model"}, "with --model, which is saved already");
    Model model = Model::load(job);
    refuse_needless_labels(arguments, model);
    return model;
}

Modelled model_data(Job &job, Use use, const StepHook &after_step, const DataHook &after_reading) {
    const bool is_saved = job.arguments.has("--model");
    Modelled result = is_saved ? from_saved_model(job, use, after_reading)
                               : from_new_fit(job, use, after_step, after_reading);
    summarise_data(job.summary, result.data);
    summarise_model(job.summary, result.model);
    if (result.fit) warn_of_fit(job.summary, *result.fit);
    if (result.fit && !is_saved) summarise_training(job.summary, *result.fit);
    if (job.arguments.has("--save-model")) result.model.save(job.output("--save-model"));
    return result;
}

} // namespace evenly::cli
