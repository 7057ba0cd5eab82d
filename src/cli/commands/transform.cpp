#include "files/writers.hpp"
#include "models/modelled.hpp"
#include "models/options.hpp"

namespace evenly::cli {
namespace {

void run_transform(Job &job) {
    if (job.arguments.has("--model")) job.arguments.refuse(Names{"--preset"}, "with --model");
    const Modelled result = model_data(job, Use::density);
    write_table(job.output(), coordinate_names(result.model),
                transform(job, result.model, result.data));
}

} // namespace

Command transform_command() {
    return {"transform", "Write each row's reduced coordinates, in which the density is fitted",
            with_shared_flags(
                {data_flag,
                 {"-o", "FILE", "The coordinates: .npy, .csv or -", Takes::table_output, true},
                 model_flag,
                 save_model_flag},
                EVENLY_JOB_FIT, EVENLY_TOPIC_WEIGHTS | EVENLY_TOPIC_FOLDS),
            run_transform};
}

} // namespace evenly::cli
