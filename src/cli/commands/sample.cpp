#include "files/writers.hpp"
#include "models/describe.hpp"
#include "models/options.hpp"

namespace evenly::cli {
namespace {

Labels labels_to_draw(const Arguments &arguments, const Model &model, int64_t count) {
    const Classes &classes = model.classes();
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
    return Labels::from_class_numbers(std::vector(count, match_classes(classes, wanted)[0]));
}

void run_sample(Job &job) {
    const int64_t count = parse_integer("--count", job.arguments.text("--count"), 1, INT32_MAX);
    const Model model = load_model(job, "MODEL");
    const std::vector<double> coordinates =
        model.sample(count, labels_to_draw(job.arguments, model, count), job.seed());
    job.summary.add({"rows", "rows"}, count);
    summarise_model(job.summary, model);
    write_table(job.output(), coordinate_names(model), coordinates);
}

} // namespace

Command sample_command() {
    const About about = {Section::models, "Draw made-up points from a model",
                         "They are in the coordinates that evenly transform writes. To choose "
                         "among real rows, use evenly select.",
                         "evenly sample train.model --count 100 -o points.csv"};
    FlagGroup running = option_flags("Running", EVENLY_JOB_LOAD, EVENLY_TOPIC_RUNNING);
    running.flags.insert(
        running.flags.end(),
        {{"--seed", "N", "Seed for random choices (default: 0)"}, json_flag, quiet_flag});
    return {"sample",
            about,
            {{"Options",
              {{"MODEL", "", "A saved model", Takes::model, true},
               {"--count", "N", "How many points to draw", Takes::value, true},
               {"-o", "FILE", "Write the points to .npy, .csv or -", Takes::table_output, true},
               {"--class", "LABEL", "The class to draw from, in a model with classes"}}},
             running},
            run_sample};
}

} // namespace evenly::cli
