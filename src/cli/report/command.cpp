#include "audit/audited.hpp"
#include "files/joined_table.hpp"
#include "models/describe.hpp"
#include "models/options.hpp"
#include "report/gather.hpp"
#include "report/page.hpp"

#include <filesystem>

namespace evenly::cli {
namespace {

// Without its folders, to fit in a title or a legend.
std::string file_name(const Arguments &arguments, const std::string &flag) {
    if (!arguments.has(flag)) return "";
    Names files;
    for (const std::string &path : arguments.texts(flag))
        files.push_back(std::filesystem::u8path(path).filename().string());
    return joint_name(files);
}

void note_epoch(const evenly_progress &progress, LearningCurve &curve) {
    if (progress.epoch <= (curve.epochs.empty() ? 0 : curve.epochs.back())) return;
    curve.epochs.push_back(progress.epoch);
    curve.training.push_back(progress.training_log_likelihood);
    curve.held_out.push_back(progress.held_out_log_likelihood);
}

void summarise_judgement(Summary &summary, const Judgement &judgement) {
    summary.add({"verdict", "verdict"}, std::string(name_of(judgement.verdict)));
    SummaryTable table = {{"checks", "Checks"},
                          {{"name", ""},
                           {"question", "check"},
                           {"passed", "answer"},
                           {"value", "value"},
                           {"limit", "limit"}},
                          {}};
    for (const Check &check : judgement.checks)
        table.rows.push_back({std::string(check.key), std::string(check.question), check.passed(),
                              check.value, check.limit});
    summary.add(table);
    if (is_good(judgement.verdict))
        summary.remark(judgement.explanation);
    else
        summary.warn(judgement.explanation);
}

// As `select` with no flag about the density: the report's own concern the rest of the page.
Selector select_rows(Job &job, const Dataset &data) {
    JobOptions options =
        options_for(job, EVENLY_JOB_SELECT, nullptr, EVENLY_TOPIC_SELECTING | EVENLY_TOPIC_RUNNING);
    options.selection.needs = EVENLY_NEED_RARITY;
    return run_selection(job, data, options);
}

FlagGroup selection_flags() {
    FlagGroup group =
        option_flags("How to choose, with --keep", EVENLY_JOB_SELECT, EVENLY_TOPIC_SELECTING);
    for (const Flag &flag : selection_input_flags()) group.flags.push_back(flag);
    return group;
}

void run_report(Job &job) {
    const Arguments &arguments = job.arguments;
    const bool is_saved = arguments.has("--model");
    if (arguments.has("--keep"))
        chosen_keep(arguments);
    else
        arguments.refuse(selection_flags(), "without --keep");
    if (!arguments.has("--losses")) arguments.refuse(audit_flags(), "without --losses");
    Findings findings;
    Values losses;
    std::optional<Audit> audit;
    std::optional<Dataset> compared;
    const auto read_compared = [&](const Schema &schema) {
        if (arguments.has("--compare")) compared = load_compared(job, schema);
    };
    // A fault in the compared file or the losses should not cost a whole fit.
    const Modelled modelled = model_data(
        job, Use::weights, [&](const evenly_progress &now) { note_epoch(now, findings.learning); },
        [&](const Dataset &data) {
            if (arguments.has("--keep")) check_keep(chosen_keep(arguments), data.count());
            if (!is_saved) read_compared(data.schema());
            if (!arguments.has("--losses")) return;
            losses = read_number_list(job, "--losses", data.count());
            audit = run_audit(job, data, losses);
        });
    if (is_saved)
        read_compared(schema_of(modelled.model));
    else
        findings.learning.kept_epoch = modelled.fit->summary().best_epoch;

    const Weighed weights = modelled.weights(job);
    summarise_weights(job.summary, weights, modelled.data);
    gather(job, modelled, weights, compared ? &*compared : nullptr, findings);
    if (arguments.has("--keep")) {
        const Selector selected = select_rows(job, modelled.data);
        summarise_selection(job, selected);
        findings.kept = gather_kept(job, modelled, selected, findings.picture);
    }
    if (audit) {
        summarise_audit(job.summary, *audit);
        if (findings.gamma) summarise_worst_case(job.summary, *findings.gamma, losses);
        findings.audited = gather_audited(*audit, losses, findings.gamma);
    }
    findings.data_name = file_name(arguments, "DATA");
    findings.compared_name = file_name(arguments, "--compare");
    findings.model_name = file_name(arguments, "--model");
    findings.warnings = job.summary.warnings();

    summarise_judgement(job.summary, findings.judgement);
    job.output().write(report_page(findings));
}

} // namespace

Command report_command() {
    const About about = {
        Section::more, "Draw the data, its weights and a model's failures on one HTML page",
        "The page also says whether a second set of rows, such as a test set, is like the first.",
        "evenly report train.csv --compare test.csv -o report.html"};
    std::vector<FlagGroup> groups = with_shared_flags(
        {data_flag,
         {"-o", "FILE.html", "Where to write the page", Takes::output, true},
         {"--compare", "DATA", "Other rows, such as a test set, to check against DATA",
          Takes::table},
         {"--losses", "FILE[:COLUMN]", "A model's loss on each row, to show where it does worst",
          Takes::column},
         {"--keep", "N", "Also show the N rows that select would keep"},
         model_flag,
         save_model_flag},
        EVENLY_JOB_FIT, EVENLY_TOPIC_FOLDS);
    groups.insert(groups.begin() + 1, {audit_flags(), selection_flags()});
    return {"report", about, groups, run_report};
}

} // namespace evenly::cli
