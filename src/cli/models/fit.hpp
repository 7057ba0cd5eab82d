// Fitting or recalibrating a model, and getting whichever model a command should use.
#pragma once

#include "models/model.hpp"

namespace evenly::cli {

// Fit options with the names and classes of the data, which they point to.
class NamedOptions {
  public:
    NamedOptions(const evenly_fit_options &unnamed, const Dataset &data);
    NamedOptions(const NamedOptions &) = delete;
    NamedOptions &operator=(const NamedOptions &) = delete;

    evenly_fit_options options;

  private:
    std::vector<const char *> column_names_, class_names_;
};

// A finished fit. It needs the data no longer.
class Fit {
  public:
    // `memory` is what the handle points into.
    Fit(std::shared_ptr<const Memory> memory, const evenly_fit *handle, const Dataset &data,
        bool out_of_fold);
    // Takes the names and classes from the data. `after_step` sees every step's progress.
    static Fit run(Job &job, const Dataset &data, const evenly_fit_options &unnamed,
                   const evenly_weight_options &weighting, const StepHook &after_step = {});
    // Keeps the model's density, and sets its weights anew on the data.
    static Fit recalibrate(Job &job, const Model &model, const Dataset &data,
                           const evenly_weight_options &weighting);

    const evenly_fit *handle() const { return handle_; }
    Model model() const;
    evenly_fit_summary summary() const;
    // For the fitted rows; out of fold if the options asked for folds.
    std::vector<double> log_density() const;
    Weights weights() const;
    std::vector<uint8_t> row_roles() const;

    bool out_of_fold() const { return out_of_fold_ != 0; }

  private:
    std::shared_ptr<const Memory> memory_;
    const evenly_fit *handle_;
    int64_t rows_;
    int32_t classes_;
    int32_t out_of_fold_;
};

// DATA, with the model that --model names or one fitted to it.
struct Modelled {
    Dataset data;
    Model model;
    std::optional<Fit> fit; // if the model was made in this run

    std::vector<double> log_density(Job &job) const;
    Weights weights(Job &job) const;
};

enum class Use {
    density,      // the stored weighting does not matter
    weights,      // it does; weighting flags then recalibrate a saved model on DATA
    recalibration // the same, but a saved model is recalibrated in any case
};

// The model that --model names, after refusing the flags that do not go with it.
Model open_saved_model(const Job &job, bool recalibrates);

using DataHook = std::function<void(const Dataset &)>;

// Checks the flags, reads, fits if need be, fills in the summary, and serves --save-model.
// `after_reading` runs before the long work, so that a command can still fail early.
Modelled model_data(Job &job, Use use, const StepHook &after_step = {},
                    const DataHook &after_reading = {});

} // namespace evenly::cli
