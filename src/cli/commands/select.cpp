#include "files/writers.hpp"
#include "models/describe.hpp"
#include "models/options.hpp"
#include "models/outside.hpp"
#include "selection/draws.hpp"
#include "selection/kept_rows.hpp"
#include "selection/quotas.hpp"
#include "selection/selected.hpp"

#include <algorithm>

namespace evenly::cli {
namespace {

const Names probability_flags = {"--probabilities", "--all-probabilities"};

void summarise_kept(Summary &summary, const Selection &choice, const Dataset &data) {
    if (data.labels.empty()) return;
    std::vector<int64_t> rows(data.classes.count);
    std::vector<int64_t> kept(data.classes.count);
    for (const int32_t label : data.labels) ++rows[label];
    for (const int64_t row : choice.rows) ++kept[data.labels[row]];
    SummaryTable table = {
        {"classes", "Classes"}, {{"name", "class"}, {"rows", "rows"}, {"kept", "kept"}}, {}};
    for (int32_t i = 0; i < data.classes.count; ++i)
        table.rows.push_back({data.classes.name(i), rows[i], kept[i]});
    summary.add(std::move(table));
}

void write_explanation(Output &output, const std::vector<KeptRow> &kept, bool labelled) {
    Names heads = {"row", "order", "stands_for", "rarity"};
    if (labelled) heads.emplace_back("class");
    for (size_t k = 1; k <= kept[0].unusual.size(); ++k)
        for (const char *name : {"column_", "value_", "deviations_"})
            heads.push_back(concat(name, k));
    std::vector<Names> lines;
    for (const KeptRow &row : kept) {
        Names cells = {concat(row.number), concat(row.order), exact(row.stands_for),
                       exact(row.rarity)};
        if (labelled) cells.push_back(row.class_name);
        for (const UnusualValue &unusual : row.unusual)
            cells.insert(cells.end(),
                         {unusual.column, unusual.value.exactly(), rounded(unusual.deviations)});
        lines.push_back(std::move(cells));
    }
    write_cells(output, heads, lines);
}

JobOptions options_from_flags(const Job &job) {
    const Arguments &arguments = job.arguments;
    JobOptions options = options_for(job, EVENLY_JOB_SELECT);
    uint32_t &needs = options.selection.needs;
    for (const std::string &flag : probability_flags)
        if (arguments.has(flag)) needs |= EVENLY_NEED_PROBABILITIES;
    if (arguments.has("--explain")) needs |= EVENLY_NEED_RARITY;
    if (arguments.has("--save-model")) needs |= EVENLY_NEED_MODEL;
    return options;
}

// A density that only served --explain is not described.
void summarise_density(Job &job, const Selector &selected, const std::optional<Model> &given) {
    Summary &summary = job.summary;
    const evenly_selection_summary told = selected.summary();
    const std::optional<Fit> fit = selected.fit();
    const bool weighed = told.tau > 0 || told.method == EVENLY_METHOD_RARE;
    if (given) summarise_model(summary, *given);
    if (fit && (weighed || job.arguments.has("--save-model"))) {
        summarise_model(summary, fit->model());
        summarise_training(job, *fit);
    }
    if (fit && job.arguments.has("--save-model")) save_model(job, fit->model());
    if (fit) warn_of_fit(summary, *fit, told.warnings);
    summary.warn_flags(told.warnings);
    summary.add({"tau", weighed ? tau_field.label : ""}, told.tau);
    summary.add({"ess_fraction", ""}, told.ess_fraction);
    if (told.method == EVENLY_METHOD_RARE && !job.arguments.has("--method"))
        summary.remark("The method is rare, because you gave a flag about the density. For rows to "
                       "label or train on, add --method cover.");
}

Selection select_rows(Job &job, int64_t keep, Dataset &data) {
    const Arguments &arguments = job.arguments;
    std::optional<Model> model;
    if (arguments.has("--model")) model = open_saved_model(job, false);
    const JobOptions options = options_from_flags(job);
    const std::optional<Schema> schema = model ? std::optional(schema_of(*model)) : std::nullopt;
    data = load_data(job, schema ? &*schema : nullptr);
    check_keep(keep, data.count(), ", or give --with-replacement");

    summarise_data(job.summary, data);
    const Selector selected = run_selection(job, data, options, model);
    summarise_density(job, selected, model);
    summarise_selection(job, selected);
    if (arguments.has("--explain"))
        write_explanation(job.output("--explain"), explain_kept(selected, data),
                          !data.labels.empty());
    return selected.selection();
}

void check_flags(const Arguments &arguments) {
    arguments.require_one_of({"DATA", "--log-densities", "--weights"});
    const bool replaces = arguments.has("--with-replacement");
    if (replaces) arguments.refuse(probability_flags, "with --with-replacement");
    if (!arguments.has("DATA")) arguments.refuse(Names{"--rows"}, "without DATA");
    if (replaces || !arguments.has("DATA")) {
        const char *when = replaces ? "with --with-replacement" : "without DATA";
        // These draw by weight, as rare does.
        if (arguments.has("--method") && arguments.text("--method") != "rare")
            throw UsageError(
                concat("--method ", arguments.text("--method"), " does not work ", when));
        arguments.refuse(Names{"--distance", "--coordinates", "--have", "--have-labels",
                               "--priority", "--explain", "--in-order"},
                         when);
        arguments.refuse(FlagGroup{"", quota_flags()}, when);
    }
    if (!arguments.has("--rows")) arguments.refuse(Names{"--verbatim"}, "without --rows");
    arguments.require_any_of(
        {"-o", "--rows", "--explain", "--probabilities", "--all-probabilities"});
}

void run_select(Job &job) {
    const Arguments &arguments = job.arguments;
    check_flags(arguments);
    const int64_t keep = chosen_keep(arguments);
    const bool replaces = arguments.has("--with-replacement");
    const auto choose = !arguments.has("DATA") ? draw_from_list
                        : replaces             ? draw_from_data
                                               : select_rows;
    if (arguments.has("--rows")) keep_data(job);
    Dataset data;
    Selection choice = choose(job, keep, data);
    summarise_kept(job.summary, choice, data);
    job.summary.add({"kept", "rows kept"}, static_cast<int64_t>(choice.rows.size()));
    if (arguments.has("-o")) write_values(job.output(), "row", choice.rows);
    if (arguments.has("--all-probabilities"))
        write_values(job.output("--all-probabilities"), "probability", choice.probabilities);
    if (arguments.has("--probabilities")) {
        std::vector<double> of_kept;
        for (const int64_t row : choice.rows) of_kept.push_back(choice.probabilities[row]);
        write_values(job.output("--probabilities"), "probability", of_kept);
    }
    if (replaces) std::sort(choice.rows.begin(), choice.rows.end());
    if (arguments.has("--rows")) copy_rows(job, data, choice.rows);
}

} // namespace

Command select_command() {
    const About about = {Section::jobs, "Choose which rows to label or keep",
                         "Every kind of row, rare kinds too, gets a kept row that is like it.",
                         "evenly select data.csv --keep 300 --rows chosen.csv"};
    std::vector<FlagGroup> groups = with_shared_flags(
        {optional_data_flag,
         {"--keep", "N", "How many rows to keep", Takes::value, true},
         {"-o", "FILE", "Write their row numbers, counted from 0, to .npy, .csv or -",
          Takes::table_output},
         rows_flag,
         verbatim_flag,
         {"--explain", "FILE.csv",
          "Also write how many rows each kept row stands for, and what is unusual about it",
          Takes::text_output},
         {"--probabilities", "FILE", "Also write each kept row's chance of being kept",
          Takes::table_output},
         {"--all-probabilities", "FILE", "Also write every row's chance of being kept",
          Takes::table_output},
         {"--with-replacement", "",
          "Draw rows at random by weight, so that a row may be drawn again", Takes::nothing},
         model_flag,
         save_model_flag,
         log_densities_flag,
         {"--weights", "FILE[:COLUMN]", "Draw by your own weight for each row, instead of DATA",
          Takes::column}},
        EVENLY_JOB_SELECT);
    FlagGroup &choosing = groups[2];
    for (const Flag &flag : selection_input_flags()) choosing.flags.push_back(flag);
    for (const Flag &flag : quota_flags()) choosing.flags.push_back(flag);
    return {"select", about, groups, run_select};
}

} // namespace evenly::cli
