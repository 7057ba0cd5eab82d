// DATA, or with --regression its targets, and the model that --model names or one fitted to them.
#pragma once

#include "models/model.hpp"

namespace evenly::cli {

struct Modelled {
    Dataset data;
    Model model;
    std::optional<Fit> fit; // if the model was made in this run

    // Out of fold if the fit had folds.
    std::vector<double> log_density(Job &job) const;
    Weighed weights(Job &job) const;
};

enum class Use {
    density,      // the stored weighting does not matter
    weights,      // it does; weighting flags then recalibrate a saved model on DATA
    recalibration // the same, but a saved model is recalibrated in any case
};

using DataHook = std::function<void(const Dataset &)>;

// Checks the flags, reads, fits if need be, fills in the summary, and serves --save-model.
// `after_reading` runs before the long work, so that a command can still fail early.
Modelled model_data(Job &job, Use use, const StepHook &after_step = {},
                    const DataHook &after_reading = {});

} // namespace evenly::cli
