#include "models/describe.hpp"
#include "models/options.hpp"

namespace evenly::cli {
namespace {

void run_convert(Job &job) {
    const Model model = load_model(job, "MODEL");
    const std::string file = model.save();
    summarise_model(job.summary, model, true);
    job.summary.add({"bytes", "bytes"}, static_cast<int64_t>(file.size()));
    if (model.info().density != EVENLY_DENSITY_FLOW)
        job.summary.remark("The model has no flow, so it is saved as it was.");
    job.output().write(file);
}

} // namespace

Command convert_command() {
    const About about = {
        Section::models, "Save a model again with 16-bit or 32-bit parameters",
        "With 16 bits it takes about half the space, which helps on a small device.",
        "evenly convert train.model --precision float16 -o small.model"};
    Flag precision = precision_flag();
    precision.required = true;
    precision.help = "How to store the parameters in the new file";
    return {"convert",
            about,
            {{"Options",
              {{"MODEL", "", "A saved model", Takes::model, true},
               precision,
               {"-o", "NEW_MODEL", "Where to write it", Takes::output, true},
               json_flag,
               quiet_flag}}},
            run_convert};
}

} // namespace evenly::cli
