#include "audit/audited.hpp"
#include "files/writers.hpp"
#include "models/options.hpp"
#include "risk/compared.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace evenly::cli {
namespace {

constexpr int64_t usual_worst_rows = 5;

using Reports = std::vector<evenly_risk_report>;

void add_if_known(Summary &summary, const Field &field, double value) {
    if (!std::isnan(value)) summary.add(field, value);
}

// A column for each figure that applies, and a row for each gamma.
SummaryTable by_gamma(const std::vector<double> &gammas, const Reports &reports) {
    const std::vector<std::pair<Field, double evenly_risk_report::*>> figures = {
        {{"dd_risk", "worst-case risk"}, &evenly_risk_report::dd_risk},
        {{"dd_risk_upper", "upper limit"}, &evenly_risk_report::dd_risk_upper},
        {{"zero_one_bound", ""}, &evenly_risk_report::zero_one_bound},
        {{"additive_bound", "additive bound"}, &evenly_risk_report::additive_bound},
        {{"simplified_bound", "simplified bound"}, &evenly_risk_report::simplified_bound}};
    SummaryTable table = {
        {"", "The worst case, over all test data that has shifted by at most gamma"},
        {{"gamma", "gamma"}},
        {},
        true,
        gammas.size()};
    for (const double gamma : gammas) table.rows.push_back({gamma});
    for (const auto &[field, member] : figures) {
        if (std::isnan(reports[0].*member)) continue;
        table.columns.push_back(field);
        for (size_t i = 0; i < reports.size(); ++i) table.rows[i].emplace_back(reports[i].*member);
    }
    return table;
}

void warn_of_cautions(Summary &summary, const std::vector<double> &gammas, const Reports &reports) {
    for (uint32_t flag = 1; flag != 0; flag <<= 1) {
        Names where;
        for (size_t i = 0; i < reports.size(); ++i)
            if ((reports[i].cautions & flag) != 0) where.push_back(exact(gammas[i]));
        if (where.empty()) continue;
        summary.warn(
            concat(where.size() < gammas.size() ? concat("At gamma ", quote_some(where), ": ") : "",
                   evenly_risk_text(flag)));
    }
}

void summarise_reports(Summary &summary, const std::vector<double> &gammas,
                       const Reports &reports) {
    const evenly_risk_report &first = reports[0];
    summary.add({"risk", "risk (mean loss)"}, first.risk);
    add_if_known(summary, {"risk_upper", "  upper confidence limit"}, first.risk_upper);
    add_if_known(summary, {"weighted_risk", ""}, first.weighted_risk);
    add_if_known(summary, {"ess", "effective rows (ESS)"}, first.ess);
    add_if_known(summary, {"ess_fraction", ""}, first.ess_fraction);
    add_if_known(summary, {"pareto_k", "tail of the weights (Pareto k)"}, first.pareto_k);
    add_if_known(summary, {"rows_needed", "rows needed for the width"}, first.rows_needed);
    summary.add({"kind", ""}, std::string(first.kind == EVENLY_RISK_EXACT ? "exact" : "estimate"));
    const Choices references = {{"uniform", EVENLY_RISK_COVERS_UNIFORM},
                                {"sampled", EVENLY_RISK_COVERS_SAMPLED},
                                {"reweighted", EVENLY_RISK_COVERS_REWEIGHTED}};
    summary.add({"covers", ""}, choice_name(references, first.covers));
    summary.add(by_gamma(gammas, reports));
    summary.remark(evenly_risk_text(first.kind));
    summary.remark(evenly_risk_text(first.covers));
    warn_of_cautions(summary, gammas, reports);
}

// Both budgets are for a 0-1 loss, and are safe for any other loss in [0, 1].
void add_risk_budgets(Summary &summary, const std::vector<double> &gammas, double target) {
    SummaryTable table = {{"", concat("To keep the worst-case risk at most ", exact(target))},
                          {{"gamma", "gamma"}, {"risk_budget", "largest risk"}},
                          {},
                          true,
                          gammas.size()};
    for (const double gamma : gammas)
        table.rows.push_back({gamma, risk::risk_budget(target, gamma)});
    summary.add(std::move(table));
}

void add_gamma_budget(Summary &summary, double risk, double target) {
    if (risk > target) return summary.warn("The risk is above the target already, at gamma 0.");
    summary.add({"gamma_budget", "largest gamma for the target"}, risk::gamma_budget(target, risk));
}

risk::Options risk_options(const Job &job) {
    const Arguments &arguments = job.arguments;
    if (!arguments.has("--confidence"))
        arguments.refuse(Names{"--max-weight", "--width"}, "without --confidence");
    else if (arguments.has("--weights") && !arguments.has("--max-weight"))
        throw UsageError(
            "--confidence with --weights needs --max-weight: the largest weight that any "
            "row could get, which evenly weigh and evenly info print");
    return options_for(job, EVENLY_JOB_ASSESS).risk;
}

// Where more rows share the worst loss than the list holds, as with a 0-1 loss, only their weights
// or their order would say which are listed.
void list_worst_rows(Summary &summary, const std::vector<double> &worst_case,
                     const std::vector<double> &losses, std::optional<int64_t> wanted) {
    const int64_t count = std::min<int64_t>(wanted.value_or(usual_worst_rows), losses.size());
    if (count == 0) return;
    std::vector<double> gains(losses.size()); // they decide among equal probabilities
    std::transform(losses.begin(), losses.end(), gains.begin(), std::negate<>());
    SummaryTable table = {
        {"worst_rows", "The rows that count most in the worst case (numbered from 0)"},
        {{"row", "row"}, {"loss", "loss"}, {"probability", "probability"}},
        {},
        false,
        static_cast<size_t>(count)};
    for (const int64_t row : heaviest(worst_case, count, gains))
        table.rows.push_back({row, losses[row], worst_case[row]});
    const double worst = *std::max_element(losses.begin(), losses.end());
    const int64_t tied = std::count(losses.begin(), losses.end(), worst);
    if (tied > count && !wanted) table.field.label.clear();
    summary.add(std::move(table));
    summary.add({"tied_rows", ""}, tied > count ? tied : 0);
    if (tied > count)
        summary.remark(concat(tied, " rows tie for the worst loss, ", rounded(worst),
                              ". To see what they have in common, run: evenly audit DATA --losses "
                              "FILE"));
}

// Adds the estimate to `gammas`, if there is one.
void add_estimated_gamma(Job &job, const Dataset &data, const std::vector<double> &weights,
                         std::vector<double> &gammas) {
    const Gamma found = estimate_gamma(job, data, load_compared(job, data.schema()), weights);
    if (!found.is_finite()) return;
    gammas.push_back(found.gamma);
    if (job.arguments.has("--confidence"))
        job.summary.remark("The upper limit takes the estimated gamma for the true one.");
}

Reports assess_losses(Job &job, std::vector<double> &gammas) {
    const Arguments &arguments = job.arguments;
    const risk::Options options = risk_options(job);
    const auto listed = arguments.integer("--worst-rows", 0, EVENLY_MAX_ROWS);
    if (gammas.size() + (arguments.has("--compare") ? 1 : 0) > 1)
        arguments.refuse(Names{"-o", "--worst-rows"}, "with several gammas; give one");
    std::optional<Dataset> data;
    if (arguments.has("DATA")) {
        DataFlags flags;
        flags.class_may_be_feature = true;
        data = load_data(job, nullptr, flags);
    }
    const std::vector<double> losses =
        read_number_list(job, "--losses", data ? std::optional(data->count()) : std::nullopt);
    const RowCount count = {static_cast<int64_t>(losses.size()), arguments.text("--losses")};
    std::vector<double> weights;
    if (arguments.has("--weights")) weights = read_number_list(job, "--weights", count);
    job.summary.add({"rows", "rows"}, count.rows);
    if (data) add_estimated_gamma(job, *data, weights, gammas);
    if (gammas.empty()) {
        if (arguments.has("-o"))
            throw Failure("no gamma covers the compared rows, so there is no worst case to write");
        job.summary.add({"risk", "risk on DATA"}, risk::assess(losses, 0, weights).risk);
        return {};
    }

    std::vector<double> worst_case;
    Reports reports;
    for (const double gamma : gammas) {
        risk::Assessment found = risk::assess(losses, gamma, weights, options);
        if (gammas.size() == 1) worst_case = std::move(found.worst_case);
        reports.push_back(static_cast<const evenly_risk_report &>(found));
    }

    if (options.confidence > 0) job.summary.add({"confidence", "confidence"}, options.confidence);
    summarise_reports(job.summary, gammas, reports);
    if (!worst_case.empty()) list_worst_rows(job.summary, worst_case, losses, listed);
    if (arguments.has("-o")) write_values(job.output(), "probability", worst_case);
    return reports;
}

Reports assess_known_risk(Job &job, const std::vector<double> &gammas, double risk) {
    Reports reports;
    for (const double gamma : gammas) reports.push_back(risk::dd_risk(risk, gamma));
    summarise_reports(job.summary, gammas, reports);
    return reports;
}

FlagGroup loss_flags() {
    FlagGroup group = option_flags("From rows that the model was not trained on", EVENLY_JOB_ASSESS,
                                   EVENLY_TOPIC_RISK);
    group.flags.insert(
        group.flags.begin(),
        {{"--losses", "FILE[:COLUMN]", "The model's loss on each row", Takes::column},
         {"--weights", "FILE[:COLUMN]", "A weight for each row, from evenly weigh", Takes::column},
         {"--worst-rows", "N", "List the N rows that count most in the worst case (default: 5)"},
         {"-o", "FILE", "Write each row's probability in the worst case", Takes::table_output}});
    return group;
}

FlagGroup comparing_flags() {
    FlagGroup group = data_flags();
    group.title = "To estimate gamma";
    group.flags.erase(group.flags.begin()); // labels in a file of their own would change nothing
    group.flags.insert(group.flags.begin(),
                       {{"DATA", "", "The rows that the losses belong to", Takes::table},
                        compare_flag,
                        {"--seed", "N", "Seed for random choices (default: 0)"},
                        threads_flag});
    return group;
}

void run_risk(Job &job) {
    const Arguments &arguments = job.arguments;
    arguments.require_any_of({"--gamma", "--compare"});
    if (!arguments.has("--compare")) {
        arguments.refuse(comparing_flags(), "without --compare");
        arguments.refuse(Names{"--header"}, "without --compare");
    } else if (!arguments.has("DATA") || !arguments.has("--losses")) {
        throw UsageError("--compare needs the rows that the losses belong to, as in: evenly risk "
                         "DATA --losses FILE --compare TEST");
    }
    std::vector<double> gammas = arguments.numbers("--gamma", from_zero);
    const auto target = arguments.number("--target", zero_to_one);
    const auto known_risk = arguments.number("--uniform-risk", zero_to_one);
    arguments.allow_one_of({"--uniform-risk", "--losses"});
    if (!target) arguments.require_one_of({"--uniform-risk", "--losses"});
    if (!arguments.has("--losses")) arguments.refuse(loss_flags(), "without --losses");

    Reports reports;
    if (known_risk) reports = assess_known_risk(job, gammas, *known_risk);
    if (arguments.has("--losses")) reports = assess_losses(job, gammas);
    if (!target || gammas.empty()) return;
    if (!reports.empty() && (reports[0].cautions & EVENLY_RISK_UNBOUNDED_LOSS) != 0)
        throw Failure("--target needs losses in [0, 1]; scale them, or leave it out");
    add_risk_budgets(job.summary, gammas, *target);
    if (!reports.empty()) add_gamma_budget(job.summary, reports[0].risk, *target);
}

} // namespace

Command risk_command() {
    const About about = {Section::more,
                         "Say how high a model's loss can get if the test data shifts",
                         "The risk is the mean loss. Gamma says how far the test data may shift: "
                         "give it with --gamma, or estimate it with --compare.",
                         "evenly risk --losses losses.csv --gamma 0.69"};
    return {"risk",
            about,
            {{"Options",
              {{"--gamma", "G,...",
                "How concentrated the test data may be: 0.69 allows any half of the data, 2.3 any "
                "tenth. --compare estimates it",
                Takes::list},
               {"--uniform-risk", "R",
                "The model's error rate on evenly spread data, instead of --losses"},
               {"--target", "T",
                "Say how large the risk, or gamma, may be before the worst case passes T"}}},
             loss_flags(),
             comparing_flags(),
             text_flags(),
             {"Running", {json_flag, quiet_flag}}},
            run_risk};
}

} // namespace evenly::cli
