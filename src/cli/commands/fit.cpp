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
    const About about = {Section::models,
                         "Learn how common each kind of row is, and save that as a model",
                         "Other commands take it as --model, so that they treat later rows alike "
                         "and need not fit again.",
                         "evenly fit train.csv -o train.model"};
    return {"fit", about,
            with_shared_flags({data_flag,
                               {"-o", "MODEL", "Where to write the model", Takes::output, true},
                               {"--model", "MODEL",
                                "Keep this model's density, and only set its weights anew for DATA",
                                Takes::model}},
                              EVENLY_JOB_FIT, EVENLY_TOPIC_FOLDS),
            run_fit};
}

} // namespace evenly::cli
