#include "models/model.hpp"

#include "models/options.hpp"

namespace evenly::cli {
namespace {

constexpr int64_t rows_between_progress = 1 << 15;

// Joins what `work(first_row, count)` gives for one piece after another, and shows the progress.
template <class Work>
std::vector<double> in_pieces(Job &job, const Dataset &data, const std::string &activity,
                              int64_t width, Work work) {
    const int64_t rows = data.rows.rows;
    std::vector<double> all;
    all.reserve(rows * width);
    for (int64_t first = 0; first < rows && width > 0; first += rows_between_progress) {
        job.progress.show(static_cast<double>(first) / rows, activity);
        const int64_t count = std::min(rows_between_progress, rows - first);
        const std::vector<double> piece = data.blame([&] { return work(first, count); }, first);
        all.insert(all.end(), piece.begin(), piece.end());
    }
    return all;
}

} // namespace

Model load_model(Job &job, const std::string &flag) {
    const LoadOptions options = options_for(job, EVENLY_JOB_LOAD).load;
    Input input = job.inputs.open(job.arguments.text(flag));
    const SharedBytes file = input.whole();
    return about(input.name(),
                 [&] { return Model::load(file.bytes, options.kernels, options.precision); });
}

void save_model(Job &job, const Model &model, const std::string &flag) {
    job.output(flag).write(model.save(options_for(job, EVENLY_JOB_LOAD).load.precision));
}

Model open_saved_model(Job &job, bool recalibrates) {
    const Arguments &arguments = job.arguments;
    refuse_topic(arguments, fitting_topics, "with --model, which is fitted already");
    if (!recalibrates)
        arguments.refuse(Names{"--save-model"}, "with --model, which is saved already");
    Model model = load_model(job);
    const evenly_model_info &info = model.info();
    const bool suits_targets = info.columns == 1 && info.classes == 0 && info.has_kinds == 0;
    if (arguments.has("--regression")) {
        if (suits_targets) return model;
        throw Failure(concat(arguments.text("--model"), " is no model of a number to predict; ",
                             "make one with evenly weigh --regression --save-model"));
    }
    if (info.classes == 0)
        arguments.refuse(Names{"--labels", "--label-column"},
                         concat("on a model that was fitted without labels; leave it out, or ",
                                suits_targets ? "if the model is of a number to predict, use "
                                                "evenly weigh --regression"
                                              : "fit with it"));
    return model;
}

void require_labels(const Arguments &arguments, const Model &model) {
    if (model.info().classes > 0 && !has_labels(arguments))
        throw UsageError("this model was fitted with labels and needs them here; give --labels or "
                         "--label-column");
}

Schema schema_of(const Model &model) { return {model.columns(), model.classes()}; }

Names coordinate_names(const Model &model) {
    const evenly_model_info &info = model.info();
    if (info.density == EVENLY_DENSITY_LEVELS)
        throw Failure("the model has no coordinates, as it holds only categories, times and gaps");
    if (info.dimensions == 0)
        throw Failure(
            "the model has no coordinates, as all the rows that it was fitted to are equal");
    Names names;
    if (info.reducer != EVENLY_REDUCE_NONE) {
        for (int32_t i = 0; i < info.dimensions; ++i)
            names.push_back(concat(word_for("reducer", info.reducer), "_", i));
        return names;
    }
    for (int32_t i = 0; i < info.columns; ++i) {
        const evenly_column_info described = model.column(i);
        if (described.use == EVENLY_COLUMN_USED)
            names.push_back(described.name != nullptr ? described.name : concat("column_", i));
    }
    return names;
}

std::vector<double> score(Job &job, const Model &model, const Dataset &data, bool by_label) {
    return in_pieces(job, data, "scoring rows", 1, [&](int64_t first, int64_t count) {
        const auto start = data.labels.begin();
        return model.score(data.rows.slice(first, count),
                           by_label && !data.labels.empty()
                               ? Labels::from_class_numbers({start + first, start + first + count})
                               : Labels(),
                           job.parallel());
    });
}

std::vector<double> transform(Job &job, const Model &model, const Dataset &data) {
    return in_pieces(job, data, "transforming rows", model.info().dimensions,
                     [&](int64_t first, int64_t count) {
                         return model.transform(data.rows.slice(first, count), job.parallel());
                     });
}

} // namespace evenly::cli
