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
    const About about = {
        Section::models, "Write each row as a model sees it",
        "For wide data, these are the few coordinates to which PCA or UMAP reduces the columns.",
        "evenly transform data.csv --reduce pca:2 -o coordinates.csv"};
    return {"transform", about,
            with_shared_flags({data_flag,
                               {"-o", "FILE", "Write the coordinates to .npy, .csv or -",
                                Takes::table_output, true},
                               model_flag,
                               save_model_flag},
                              EVENLY_JOB_FIT, EVENLY_TOPIC_WEIGHTS | EVENLY_TOPIC_FOLDS),
            run_transform};
}

} // namespace evenly::cli
