#include "files/writers.hpp"
#include "models/describe.hpp"
#include "models/options.hpp"
#include "models/outside.hpp"

#include <algorithm>

namespace evenly::cli {
namespace {

struct Choice {
    std::vector<int64_t> rows;
    std::vector<double> probabilities; // one for each row of the data; empty with replacement
};

// Selection is bolder than weighing, so its defaults are its own.
evenly_weight_options selection_options(const Arguments &arguments, int32_t reducer) {
    if (chosen_preset(arguments) == EVENLY_PRESET_PAPER) return weight_options(arguments);
    evenly_weight_options options;
    call(evenly_select_options_init, reducer, sizeof options, &options);
    return overlay_weighting(arguments, options);
}

void check_keep(const Arguments &arguments, int64_t keep, const RowCount &count) {
    if (keep > count.rows && !arguments.has("--with-replacement"))
        throw Failure(concat("--keep is ", keep, " but ", count.file, " has only ",
                             counted(count.rows, "row"),
                             "; keep fewer, or give --with-replacement"));
}

Choice draw_with_replacement(const Job &job, const std::vector<double> &weights, int64_t keep) {
    const auto count = static_cast<int64_t>(weights.size());
    const Memory memory = Memory::for_call(evenly_sampler_size, count);
    const evenly_sampler *sampler = nullptr;
    call(evenly_sampler_init, weights.data(), count, memory.data(), memory.size(), &sampler);
    Choice choice = {std::vector<int64_t>(keep), {}};
    call(evenly_sampler_draw, sampler, 0, keep, job.arguments.seed(), choice.rows.data());
    return choice;
}

Choice by_weight(const Job &job, const std::vector<double> &weights, int64_t keep) {
    if (job.arguments.has("--with-replacement")) return draw_with_replacement(job, weights, keep);
    const auto count = static_cast<int64_t>(weights.size());
    Choice choice = {std::vector<int64_t>(keep), std::vector<double>(count)};
    const Memory scratch = Memory::for_call(evenly_select_weighted_size, count);
    call(evenly_select_weighted, weights.data(), count, keep, job.arguments.seed(), scratch.data(),
         scratch.size(), choice.rows.data(), choice.probabilities.data());
    return choice;
}

void summarise_kept(Summary &summary, const Choice &choice, const Dataset &data) {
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

Choice by_density(Job &job, const std::vector<double> &log_density, const Dataset &data,
                  int64_t keep, const evenly_weight_options &options) {
    const auto count = static_cast<int64_t>(log_density.size());
    const int32_t classes = data.classes.count;
    auto summary = sized<evenly_weight_summary>();
    Choice choice;
    if (job.arguments.has("--with-replacement")) {
        std::vector<double> weights(count);
        const Memory scratch = Memory::for_call(evenly_weigh_size, count, classes);
        call(evenly_weigh, log_density.data(), data_or_null(data.labels), count, classes, &options,
             scratch.data(), scratch.size(), weights.data(), &summary);
        choice = draw_with_replacement(job, weights, keep);
    } else {
        choice = {std::vector<int64_t>(keep), std::vector<double>(count)};
        const Memory scratch = Memory::for_call(evenly_select_size, count, classes);
        call(evenly_select, log_density.data(), data_or_null(data.labels), count, classes, keep,
             job.arguments.seed(), &options, scratch.data(), scratch.size(), choice.rows.data(),
             choice.probabilities.data(), &summary);
    }
    job.summary.add({"tau", "tau"}, summary.tau);
    job.summary.add({"ess_fraction", ""}, summary.ess_fraction);
    job.summary.warn_flags(summary.warnings);
    summarise_kept(job.summary, choice, data);
    return choice;
}

// Draws with replacement stand in for weights, and can collapse as they do.
evenly_weight_options options_for(const Arguments &arguments, int32_t reducer) {
    return arguments.has("--with-replacement") ? weight_options(arguments)
                                               : selection_options(arguments, reducer);
}

Choice from_list(Job &job, int64_t keep) {
    const Arguments &arguments = job.arguments;
    const bool weighted = arguments.has("--weights");
    arguments.refuse(Names{"--rows"}, "without DATA");
    if (weighted) {
        arguments.refuse(weighting_flags(), "with --weights");
        arguments.refuse(Names{"--preset", "--labels"}, "with --weights");
    }
    const evenly_weight_options options = options_for(arguments, EVENLY_REDUCE_NONE);
    const Outside outside = read_outside(job, weighted ? "--weights" : "--log-densities");
    check_keep(arguments, keep, {static_cast<int64_t>(outside.values.size()), outside.data.file});
    return outside.data.blame([&] {
        return weighted ? by_weight(job, outside.values, keep)
                        : by_density(job, outside.values, outside.data, keep, options);
    });
}

// Reads DATA a second time, since only its features were held.
void copy_rows(Job &job, const Dataset &data, std::vector<int64_t> rows) {
    std::sort(rows.begin(), rows.end());
    const Schema schema = data.schema();
    const DataSource source = open_data(job, &schema, {}, true);
    Output &output = job.output("--rows");
    output.write(source.table->header_text());
    int64_t first = 0; // the rows of the last read
    int64_t end = 0;
    for (const int64_t row : rows) {
        while (row >= end) {
            first = end;
            end += source.table->read_some({}, EVENLY_COLLECT_ROUND).numbers.rows();
            if (end == first) throw Failure(concat(data.file, " changed while it was being read"));
        }
        output.write(source.table->row_text(row - first));
    }
}

Choice from_data(Job &job, int64_t keep) {
    const Arguments &arguments = job.arguments;
    if (arguments.has("--rows") && is_pipe(arguments.text("DATA")))
        throw UsageError(
            "--rows reads DATA twice, which a pipe does not allow; use evenly collect");
    const auto check_budget = [&](const Dataset &data) {
        check_keep(arguments, keep, data.count());
    };
    const Use use = arguments.has("--with-replacement") ? Use::density : Use::selection;
    const Modelled result = model_data(job, use, {}, check_budget);
    const evenly_weight_options options = options_for(arguments, result.model.info().reducer);
    std::vector<double> log_density = result.log_density(job);
    if (options.label_rule == EVENLY_LABELS_RATIO) {
        const std::vector<double> marginal = result.model.score(job, result.data, false);
        for (size_t row = 0; row < marginal.size(); ++row) log_density[row] -= marginal[row];
    }
    Choice choice =
        result.data.blame([&] { return by_density(job, log_density, result.data, keep, options); });
    if (arguments.has("--rows")) copy_rows(job, result.data, choice.rows);
    return choice;
}

void run_select(Job &job) {
    const Arguments &arguments = job.arguments;
    arguments.require_one_of({"DATA", "--log-densities", "--weights"});
    const int64_t keep = parse_integer("--keep", arguments.text("--keep"), 1, EVENLY_MAX_ROWS);
    if (arguments.has("--with-replacement"))
        arguments.refuse(Names{"--probabilities", "--all-probabilities"},
                         "with --with-replacement");
    if (arguments.choice("--label-rule", label_rules) == EVENLY_LABELS_RATIO &&
        arguments.has("--folds"))
        throw UsageError("select cannot use the ratio rule out of fold; run evenly weigh with "
                         "--folds, and give the result to --weights");

    const Choice choice = arguments.has("DATA") ? from_data(job, keep) : from_list(job, keep);
    job.summary.add({"kept", "kept"}, keep);
    write_values(job.output(), "row", choice.rows);
    if (arguments.has("--all-probabilities"))
        write_values(job.output("--all-probabilities"), "probability", choice.probabilities);
    if (arguments.has("--probabilities")) {
        std::vector<double> of_kept;
        for (const int64_t row : choice.rows) of_kept.push_back(choice.probabilities[row]);
        write_values(job.output("--probabilities"), "probability", of_kept);
    }
}

} // namespace

Command select_command() {
    return {
        "select", "Choose the rows to keep within a budget, favouring the rare ones",
        with_shared_flags(
            {optional_data_flag,
             {"--keep", "N", "How many rows to keep", Takes::value, true},
             {"-o", "FILE", "Their numbers, from 0: .npy, .csv or -", Takes::table_output, true},
             {"--rows", "FILE", "Also write the kept rows themselves, as CSV", Takes::text_output},
             {"--probabilities", "FILE", "Also write each kept row's chance of being kept",
              Takes::table_output},
             {"--all-probabilities", "FILE", "The same for every row", Takes::table_output},
             {"--with-replacement", "", "Draw independently, so that rows may recur",
              Takes::nothing},
             model_flag,
             save_model_flag,
             folds_flag,
             log_densities_flag,
             {"--weights", "FILE[:COLUMN]", "Use these in place of DATA and a model",
              Takes::column}},
            true),
        run_select};
}

} // namespace evenly::cli
