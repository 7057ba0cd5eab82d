#include "risk/report.hpp"

#include <algorithm>
#include <cmath>

#include "risk/betting.hpp"
#include "risk/worst_case.hpp"
#include "risk/zero_one.hpp"

namespace evenly {
namespace {

constexpr double few_effective_rows = 30;
constexpr double weight_rounding = 1e-5; // a weight may have passed through float32 or text

RiskReport blank_report(uint32_t kind, uint32_t covers, double risk) {
    RiskReport report{};
    report.kind = kind;
    report.covers = covers;
    report.risk = risk;
    report.zero_one_bound = report.additive_bound = report.simplified_bound = NAN;
    report.weighted_risk = report.ess = report.ess_fraction = NAN;
    report.pareto_k = report.pareto_k_limit = NAN;
    report.risk_upper = report.dd_risk_upper = report.rows_needed = NAN;
    return report;
}

void add_bounds(double gamma, RiskReport &report) {
    report.zero_one_bound = zero_one_dd_risk(report.risk, gamma);
    report.additive_bound = additive_bound(report.risk, gamma);
    report.simplified_bound = simplified_bound(report.risk, gamma);
}

void add_weight_diagnostics(const Losses &losses, ParetoTail tail, RiskReport &report) {
    report.weighted_risk = losses.mean * (losses.total_mass / losses.count()) * losses.heaviest;
    report.ess = losses.effective_rows;
    report.ess_fraction = losses.effective_rows / losses.count();
    if (report.ess < few_effective_rows) report.cautions |= EVENLY_RISK_FEW_ROWS;
    if (losses.heaviest_rows != 1) return; // equal weights, or a cap that hides the tail
    report.pareto_k = tail.shape_of_weights(losses.weights);
    report.pareto_k_limit = pareto_k_limit(losses.count());
    report.cautions |= tail_cautions(report.pareto_k, losses.count());
}

Status check_limit_applies(const Losses &losses, double max_weight, Error *error) {
    if (max_weight == 0)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "a confidence limit on weighted rows needs the max weight: the largest that "
                    "any row could get, which a fitted model reports");
    for (int64_t row = 0; row < losses.count(); ++row) {
        const double loss = losses.values[row];
        if (loss < 0 || loss > 1)
            return fail_at(error, EVENLY_BAD_DATA, row, -1,
                           "the loss of row %lld is %.9g, but a confidence limit needs losses in "
                           "[0, 1]; divide them by the largest possible loss",
                           lld(row), loss);
        if (!losses.weights.empty() && losses.weights[row] > max_weight * (1 + weight_rounding))
            return fail_at(error, EVENLY_BAD_DATA, row, -1,
                           "the weight of row %lld is %.9g, above the max weight of %.9g; give the "
                           "largest weight that any row could get",
                           lld(row), losses.weights[row], max_weight);
    }
    return EVENLY_OK;
}

Status add_limits(const Losses &losses, double gamma, const RiskOptions &options,
                  RiskReport &report, Error *error) {
    const double max_weight = losses.weights.empty() ? 1 : options.max_weight;
    EVENLY_TRY(check_limit_applies(losses, max_weight, error));
    report.risk_upper = upper_limit(losses, max_weight, options.confidence);
    report.dd_risk_upper = zero_one_dd_risk(report.risk_upper, gamma);
    if (report.dd_risk_upper == 1) report.cautions |= EVENLY_RISK_VACUOUS_LIMIT;
    if (options.width > 0)
        report.rows_needed = rows_needed(losses, max_weight, options.confidence, options.width);
    return EVENLY_OK;
}

} // namespace

RiskReport report_known_risk(double uniform_risk, double gamma) {
    RiskReport report = blank_report(EVENLY_RISK_EXACT, EVENLY_RISK_COVERS_UNIFORM, uniform_risk);
    add_bounds(gamma, report);
    report.dd_risk = report.zero_one_bound;
    if (report.dd_risk == 1) report.cautions |= EVENLY_RISK_VACUOUS;
    return report;
}

Status report_losses(const Losses &losses, double gamma, const RiskOptions &options,
                     ParetoTail tail, Span<double> worst_case, RiskReport &report, Error *error) {
    const uint32_t covers =
        losses.weights.empty() ? EVENLY_RISK_COVERS_SAMPLED : EVENLY_RISK_COVERS_REWEIGHTED;
    report = blank_report(EVENLY_RISK_ESTIMATE, covers, losses.mean);
    if (options.confidence > 0) EVENLY_TRY(add_limits(losses, gamma, options, report, error));
    add_weight_diagnostics(losses, tail, report);

    if (losses.in_unit_interval())
        add_bounds(gamma, report);
    else
        report.cautions |= EVENLY_RISK_UNBOUNDED_LOSS;

    const WorstCase worst = find_worst_case(losses, gamma, worst_case);
    // On 0-1 losses the two are one number, and rounding must not put the value above its bound.
    report.dd_risk = std::fmin(worst.risk, report.zero_one_bound);
    if (losses.range() > 0 ? worst.saturated : losses.highest == 1)
        report.cautions |= EVENLY_RISK_VACUOUS;
    if (losses.range() == 0 && losses.highest == 0) report.cautions |= EVENLY_RISK_NO_LOSS_SEEN;
    return EVENLY_OK;
}

uint32_t tail_cautions(double pareto_k, int64_t rows) {
    return pareto_k > pareto_k_limit(rows) ? EVENLY_RISK_HEAVY_TAIL : 0;
}

const char *risk_text(uint32_t flag) {
    switch (flag) {
    case EVENLY_RISK_EXACT:
        return "This is exact, if its inputs are.";
    case EVENLY_RISK_BOUND:
        return "This is a proved bound, if its inputs are exact and its assumptions hold.";
    case EVENLY_RISK_ESTIMATE:
        return "This is an estimate from a sample, and may err either way.";
    case EVENLY_RISK_UPPER_ESTIMATE:
        return "This is an estimate that is too high on average; it is not a bound.";
    case EVENLY_RISK_LOWER_ESTIMATE:
        return "This is a lower estimate; the truth may be far higher.";
    case EVENLY_RISK_COVERS_UNIFORM:
        return "The shift is measured from the uniform distribution: the worst case covers all "
               "test data on its domain whose entropy is at most gamma lower.";
    case EVENLY_RISK_COVERS_SAMPLED:
        return "The shift is measured, as a KL divergence, from the distribution that these rows "
               "were drawn from. That is uniform only if they were drawn uniformly.";
    case EVENLY_RISK_COVERS_REWEIGHTED:
        return "The shift is measured, as a KL divergence, from the reweighted rows. Those are "
               "uniform, in the model's coordinates, only with the true density, tau = 1, no label "
               "rule and a cap that no row reaches.";
    case EVENLY_RISK_VACUOUS:
        return "The figure is vacuous: it does not rule out the largest loss on every row.";
    case EVENLY_RISK_VACUOUS_LIMIT:
        return "The upper limit on the worst-case risk is 1, so it is vacuous; use more rows or a "
               "smaller gamma.";
    case EVENLY_RISK_NO_LOSS_SEEN:
        return "Every loss is 0, so the estimate is 0 at any gamma; rely on a confidence limit.";
    case EVENLY_RISK_FEW_ROWS:
        return "There are too few rows, or effective rows, to trust the estimate.";
    case EVENLY_RISK_HEAVY_TAIL:
        return "The weights' tail is too heavy for a reliable estimate; lower tau or the cap.";
    case EVENLY_RISK_UNBOUNDED_LOSS:
        return "Some losses are outside [0, 1], so no bound applies, and the worst case cannot see "
               "losses above the largest in the sample.";
    case EVENLY_RISK_CHANCE_FLOOR:
        return "The theorem needs an unbiased prior, whose risk is chance, so it never certifies "
               "better than chance; use it to rank checkpoints.";
    case EVENLY_RISK_NO_GAMMA:
        return "Some compared rows lie where the data has next to none, so no gamma covers them: "
               "the data's losses say nothing of such rows. Measure the model on some of them.";
    case EVENLY_RISK_SOME_OUTSIDE:
        return "Some compared rows lie beyond nearly all of the data. The estimated gamma covers "
               "only the others; the model may do worse on these.";
    default:
        return nullptr;
    }
}

} // namespace evenly
