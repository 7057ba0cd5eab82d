#include "models/describe.hpp"
#include "models/options.hpp"

namespace evenly::cli {
namespace {

void run_fit(Job &job) {
    const Modelled result = model_data(job, Use::recalibration);
    summarise_weights(job.summary, result.weights(job), result.data);
    save_model(job, result.model, "-o");
}

} // namespace

Command fit_command() {
    return {"fit", "Fit a model of the rows' density, and calibrate its weights",
            with_shared_flags(
                {data_flag,
                 {"-o", "MODEL", "Where to write the model", Takes::output, true},
                 {"--model", "MODEL", "Keep this model's density, and only calibrate it on DATA",
                  Takes::model}},
                EVENLY_JOB_FIT, EVENLY_TOPIC_FOLDS),
            run_fit};
}

} // namespace evenly::cli
