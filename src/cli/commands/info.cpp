#include "data/features.hpp"
#include "models/describe.hpp"
#include "models/options.hpp"

#include <cmath>

namespace evenly::cli {
namespace {

SummaryTable column_table(const Model &model) {
    const Choices uses = {{"used", EVENLY_COLUMN_USED},
                          {"constant", EVENLY_COLUMN_CONSTANT},
                          {"dependent", EVENLY_COLUMN_DEPENDENT},
                          {"levels", EVENLY_COLUMN_LEVELS}};
    SummaryTable table = {{"features", "Columns"},
                          {{"name", "column"},
                           {"kind", "kind"},
                           {"has_gaps", "may be missing"},
                           {"use", "use"},
                           {"step", "step between values"}},
                          {}};
    table.shown_rows = 20;
    for (int32_t i = 0; i < model.info().columns; ++i) {
        const evenly_column_info column = model.column(i);
        table.rows.push_back({column.name != nullptr ? column.name : concat(i),
                              kind_name(column.kind), column.has_gaps != 0,
                              choice_name(uses, column.use),
                              column.step > 0 ? column.step : std::nan("")});
    }
    return table;
}

SummaryTable class_table(const Model &model) {
    SummaryTable table = {
        {"classes", "Classes"},
        {{"number", "number"}, {"name", "class"}, {"rows", "rows"}, {"known", ""}},
        {}};
    const Classes &classes = model.classes();
    for (int32_t i = 0; i < classes.count; ++i) {
        const evenly_class_info label = model.class_info(i);
        table.rows.push_back({int64_t{i}, classes.name(i), label.rows, label.known != 0});
    }
    return table;
}

void run_info(Job &job) {
    const Model model = load_model(job, "MODEL");
    const evenly_model_info &info = model.info();
    Summary &summary = job.summary;
    summary.add({"format_version", "format version"}, int64_t{info.format_version});
    summary.add({"columns", "columns"}, int64_t{info.columns});
    summary.add({"column_names", ""}, model.columns().names);
    summarise_model(summary, model, true);
    summary.add(held_out_field, info.held_out_log_likelihood);
    summary.add({"calibration_rows", "rows that set the weights"}, info.calibration_rows);
    summary.add(tau_field, info.tau);
    summary.add(ess_field, info.ess_fraction);
    summary.add({"max_weight", "largest possible weight"}, info.max_weight);
    summary.add({"lowest_log_density", "lowest log-density"}, info.lowest_log_density);
    if (info.classes > 0)
        summary.add({"label_rule", "label rule"}, word_for("label_rule", info.label_rule));
    summary.add(column_table(model));
    summary.add(class_table(model));
    summary.warn_flags(info.warnings);
}

} // namespace

Command info_command() {
    const About about = {Section::models, "Describe a saved model",
                         "It lists the columns and classes that the model expects, its size, and "
                         "how it weighs rows.",
                         "evenly info train.model"};
    return {"info",
            about,
            {{"Options", {{"MODEL", "", "A saved model", Takes::model, true}, json_flag}}},
            run_info};
}

} // namespace evenly::cli
