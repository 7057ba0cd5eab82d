#include "files/writers.hpp"
#include "models/describe.hpp"
#include "models/options.hpp"

namespace evenly::cli {
namespace {

std::vector<int32_t> labels_to_draw(const Arguments &arguments, const Model &model, int64_t count) {
    const Classes classes = model.schema().classes;
    if (classes.count == 0) {
        arguments.refuse(Names{"--class"}, "on a model that was fitted without labels");
        return {};
    }
    if (!arguments.has("--class"))
        throw UsageError("this model was fitted with labels; name the --class to draw from");
    TextColumn wanted;
    wanted.file = "--class";
    wanted.unit = "value";
    wanted.add(arguments.text("--class"), 1);
    std::vector<int32_t> labels(count, ClassMatcher(classes, "the model").match(wanted)[0]);
    return labels;
}

void run_sample(Job &job) {
    const int64_t count = parse_integer("--count", job.arguments.text("--count"), 1, INT32_MAX);
    const Model model = Model::load(job, "MODEL");
    const Names names = model.coordinate_names();
    const std::vector<int32_t> labels = labels_to_draw(job.arguments, model, count);
    std::vector<double> coordinates(count * names.size());
    const Memory scratch = model.scratch(1);
    call(evenly_model_sample, model.handle(), data_or_null(labels), count, job.arguments.seed(),
         scratch.data(), scratch.size(), coordinates.data());
    job.summary.add({"rows", "rows"}, count);
    summarise_model(job.summary, model);
    write_table(job.output(), names, coordinates);
}

} // namespace

Command sample_command() {
    return {"sample",
            "Draw new points from a model, in its coordinates",
            {{"Options",
              {{"MODEL", "", "A saved model", Takes::model, true},
               {"--count", "N", "How many points to draw", Takes::value, true},
               {"-o", "FILE", "The points: .npy, .csv or -", Takes::table_output, true},
               {"--class", "LABEL", "The class to draw from, in a model with classes"}}},
             {"Running", {seed_flag, json_flag, quiet_flag, kernels_flag}}},
            run_sample};
}

} // namespace evenly::cli
