#include "files/writers.hpp"
#include "models/describe.hpp"
#include "models/options.hpp"

#include "data/dataset.hpp"

#include <cmath>

namespace evenly::cli {
namespace {

struct Sets {
    Dataset training;
    Dataset validation;
    Labels groups;
};

Sets read_sets(Job &job) {
    const Arguments &arguments = job.arguments;
    const bool regression = arguments.has("--regression");
    Sets sets;
    sets.training = load_data(job, nullptr, {"DATA", "--labels", true, regression});
    const Schema schema = sets.training.schema();
    sets.validation =
        load_data(job, &schema, {"--validation", "--validation-labels", true, regression});
    if (arguments.has("--validation-groups")) {
        const TextColumn groups =
            read_label_list(job, "--validation-groups", sets.validation.count());
        Names warnings;
        std::vector<int32_t> numbers;
        find_classes(groups, numbers, warnings);
        sets.groups = Labels::from_class_numbers(numbers);
        job.summary.warn(warnings);
    }
    return sets;
}

TuneSet set_of(const Dataset &data) { return {data.rows, data.labelled(), data.targets}; }

bool uses_density(const evenly_tune_candidate &candidate) {
    return candidate.weighting == EVENLY_WEIGHTING_DENSITY ||
           candidate.weighting == EVENLY_WEIGHTING_CLASS_DENSITY;
}

std::string weighting_name(const evenly_tune_candidate &candidate) {
    if (candidate.weighting == EVENLY_WEIGHTING_CLASS_DENSITY)
        return concat(word_for("label_rule", candidate.label_rule), " rule");
    return choice_name({{"no weights", EVENLY_WEIGHTING_NONE},
                        {"class balancing", EVENLY_WEIGHTING_CLASSES},
                        {"shortcut", EVENLY_WEIGHTING_SHORTCUT},
                        {"labels unseen", EVENLY_WEIGHTING_DENSITY}},
                       candidate.weighting);
}

// As --reduce takes it.
std::string reducer_name(const evenly_tune_candidate &candidate) {
    if (!uses_density(candidate)) return "";
    return concat(word_for("reducer", candidate.reducer),
                  candidate.reducer == EVENLY_REDUCE_NONE ? "" : concat(":", candidate.dimensions));
}

SummaryTable candidate_table(const std::vector<evenly_tune_candidate> &candidates, int32_t winner) {
    SummaryTable table = {
        {"candidates",
         "Candidates. The risk is the validation loss, so lower is better; +- is a standard error"},
        {{"number", "number"},
         {"weighting", "weighting"},
         {"reduce", "reduce"},
         {"scaling", "scaling"},
         {"tau", "tau"},
         {"ess_fraction", "ESS"},
         {"risk", "risk"},
         {"risk_error", "+-"},
         {"gain", "gain"},
         {"gain_error", "+-"},
         {"mean_risk", "mean risk"},
         {"winner", ""}},
        {},
        false,
        candidates.size()};
    for (const evenly_tune_candidate &candidate : candidates) {
        const auto number = static_cast<int64_t>(table.rows.size());
        const bool dense = uses_density(candidate);
        table.rows.push_back({number, weighting_name(candidate), reducer_name(candidate),
                              dense ? word_for("scaling", candidate.scaling) : "",
                              dense ? candidate.tau : std::nan(""), candidate.ess_fraction,
                              candidate.risk, candidate.risk_error, candidate.gain,
                              candidate.gain_error, candidate.mean_risk, number == winner});
    }
    return table;
}

void summarise_search(Summary &summary, const Tune &tune) {
    const evenly_tune_summary outcome = tune.summary();
    const std::vector<evenly_tune_candidate> candidates = tune.candidates();
    const evenly_tune_candidate &best = candidates[outcome.winner];

    summary.add({"criterion", "judged by"},
                std::string(outcome.criterion == EVENLY_CRITERION_WORST_GROUP
                                ? "worst-group risk"
                                : "class-balanced risk"));
    summary.add({"winner", "best candidate"}, int64_t{outcome.winner});
    summary.add({"helps", ""}, outcome.helps != 0);
    summary.add(tau_field, best.tau);
    summary.add(ess_field, best.ess_fraction);
    summary.add(candidate_table(candidates, outcome.winner));
    summary.remark(concat("The weights written are those of candidate ", outcome.winner, " (",
                          weighting_name(best), "), with a risk of ", rounded(best.risk),
                          " against ", rounded(candidates[0].risk), " without weights."));
    if (outcome.helps == 0)
        summary.warn(
            "Reweighting does not help here: the gain over no weights is within the noise.");
    else if (best.weighting == EVENLY_WEIGHTING_CLASSES)
        summary.remark("Weights from a density do no better here than plain class balancing.");
    summary.warn_flags(outcome.warnings);
}

void summarise_groups(Job &job, const evenly_tune_summary &outcome) {
    Summary &summary = job.summary;
    const bool found = outcome.shortcut_found != 0, inferred = outcome.groups_inferred != 0;
    const bool asked = job.arguments.has("--infer-groups");
    summary.add({"shortcut_found", job.arguments.has("--regression") ? "" : "shortcut found"},
                found);
    summary.add({"groups_inferred", asked ? "groups inferred" : ""}, inferred);
    if (inferred)
        summary.remark("The groups were inferred: each class's validation rows that look like "
                       "another class, and the rest.");
    else if (asked)
        summary.warn(concat("No groups were inferred, as ",
                            found ? "too few validation rows look like another class"
                                  : "no shortcut was found in the training rows",
                            ", so the class-balanced risk decided."));
    else if (found && outcome.criterion == EVENLY_CRITERION_BALANCED)
        summary.remark("The training rows have a shortcut. Validation rows with the same shortcut "
                       "will not show the gain from removing it; give --infer-groups, or "
                       "--validation-groups.");
}

void run_tune(Job &job) {
    const Arguments &arguments = job.arguments;
    arguments.require_one_of({"--labels", "--label-column"});
    if (!arguments.has("--label-column")) arguments.require_one_of({"--validation-labels"});
    arguments.allow_one_of({"--infer-groups", "--validation-groups"});
    if (arguments.has("--regression"))
        arguments.refuse(Names{"--infer-groups"}, "with --regression, as it needs classes");
    const JobOptions options = options_for(job, EVENLY_JOB_TUNE);
    const Sets sets = read_sets(job);
    Tune tune(set_of(sets.training), set_of(sets.validation), sets.groups, options.fit,
              options.tune);
    job.run_steps(tune);

    summarise_data(job.summary, sets.training);
    job.summary.add({"validation_rows", "validation rows"}, sets.validation.rows.rows);
    summarise_search(job.summary, tune);
    summarise_groups(job, tune.summary());
    write_values(job.output(), "weight", tune.weights());
}

} // namespace

Command tune_command() {
    const About about = {
        Section::more, "Find the weights that work best on validation rows",
        "It trains a linear model under each of many weightings, writes the best weights, and "
        "tells you if none of them helps.",
        "evenly tune train.csv --label-column label --validation valid.csv -o weights.csv"};
    return {
        "tune", about,
        with_shared_flags(
            {data_flag,
             {"-o", "FILE", "Write the best weights to .npy, .csv or -", Takes::table_output, true},
             {"--validation", "FILE", "Rows to judge the weights on, with the same columns as DATA",
              Takes::table, true},
             {"--validation-labels", "FILE[:COLUMN]",
              "Their labels, unless --label-column names them", Takes::column},
             {"--validation-groups", "FILE[:COLUMN]",
              "A group for each of them, to judge by the worst group", Takes::column},
             {"--regression", "", "The labels are numbers to predict, not classes",
              Takes::nothing}},
            EVENLY_JOB_TUNE, EVENLY_TOPIC_FOLDS),
        run_tune};
}

} // namespace evenly::cli
