// The paper's theorems, worked out on the user's rows, losses and parameters.
#include "models/options.hpp"
#include "risk/terms.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace evenly::cli {
namespace {

using Values = std::vector<double>;

constexpr double usual_confidence = 0.95;
const Range above_zero = {1e-100, 1e100, "above 0"};
const Range below_one = {DBL_MIN, 1 - DBL_EPSILON, "strictly between 0 and 1"};

class Bounds {
  public:
    void add(const Field &field, const evenly_bound &bound) {
        const bool vacuous = (bound.cautions & EVENLY_RISK_VACUOUS) != 0;
        table.rows.push_back({field.key, field.label, bound.value, bound.confidence,
                              kind_word(bound.kind), vacuous, bound.risk_term, bound.transport_term,
                              bound.sampling_term, bound.distance_term});
    }

    SummaryTable table = {{"bounds", "Limits on the risk, as the sum of four parts"},
                          {{"name", ""},
                           {"meaning", "limit on"},
                           {"value", "at most"},
                           {"confidence", "confidence"},
                           {"kind", "kind"},
                           {"vacuous", "says nothing"},
                           {"risk_term", "risk"},
                           {"transport_term", "transport"},
                           {"sampling_term", "sampling"},
                           {"distance_term", "distance"}},
                          {}};
};

Values read_losses(Job &job, const std::optional<RowCount> &rows) {
    if (!job.arguments.has("--losses")) return {};
    Values losses = read_number_list(job, "--losses", rows);
    for (size_t row = 0; row < losses.size(); ++row)
        if (losses[row] < 0 || losses[row] > 1)
            throw Failure(concat(job.arguments.text("--losses"), ": the loss of row ", row, " is ",
                                 exact(losses[row]), ", but the theorems need losses in [0, 1]; ",
                                 "divide them by the largest possible loss"));
    return losses;
}

// Appendix H is about the weights 1 / density, with no tempering, cap or label rule.
double uniform_risk(Job &job, const Modelled &modelled, const Values &losses) {
    WeightOptions exact_weights;
    exact_weights.tau = exact_weights.cap_quantile = 1;
    const Values log_density = score(job, modelled.model, modelled.data, false);
    const risk::Assessment found =
        risk::assess(losses, 0, weigh_by_density(log_density, {}, exact_weights).weights);
    if ((found.cautions & (EVENLY_RISK_FEW_ROWS | EVENLY_RISK_HEAVY_TAIL)) != 0)
        job.summary.warn(concat("The risk on even data rests on few rows (", rounded(found.ess),
                                " effective), so do not rely on it."));
    return found.risk;
}

evenly_bound rebalancing(Job &job, const Modelled &modelled, const Domain &domain,
                         const Values &losses, double reweighted_distance, Terms &terms) {
    const Dataset &data = modelled.data;
    const double weighted_risk = terms.add(
        {"weighted_risk", "mean weighted loss"},
        risk::assess(losses, 0, modelled.weights(job).weights).weighted_risk, EVENLY_RISK_EXACT);
    const double max_weight = terms.add({"max_weight", "largest possible weight"},
                                        modelled.model.info().max_weight, EVENLY_RISK_EXACT);
    const double loss_slope = terms.given({"loss_lipschitz", "steepest slope of the loss"},
                                          *job.arguments.number("--loss-slope", from_zero));
    const evenly_estimate slope =
        risk::weight_lipschitz(modelled.model, domain.points(), data.labelled());
    terms.add({"weight_lipschitz", "steepest slope of the weights"}, slope.value, slope.kind);
    const double transport = add_transport(job, data, domain, terms);
    const auto is_whole = [](double loss) { return loss == 0 || loss == 1; };
    if (std::all_of(losses.begin(), losses.end(), is_whole))
        job.summary.warn("Every loss is 0 or 1. Theorem 4.3 does not hold for a loss that jumps.");
    if (modelled.fit)
        job.summary.warn("Theorem 4.3 needs weights that were fixed before these rows were drawn; "
                         "give a --model that was fitted on others.");
    return risk::rebalancing_bound(
        weighted_risk, data.rows.rows, max_weight, loss_slope, slope.value, transport,
        reweighted_distance,
        job.arguments.number("--confidence", below_one).value_or(usual_confidence), true);
}

// Returns the losses.
Values add_data_bounds(Job &job, Terms &terms, Bounds &bounds) {
    Values losses;
    const Modelled modelled = model_data(job, Use::weights, {}, [&](const Dataset &data) {
        require_numbers(data);
        losses = read_losses(job, data.count());
    });
    const Domain domain(job, modelled);
    add_entropy_gap(job, domain, terms);
    const evenly_box_report box = add_distances(job, modelled, domain, terms);
    job.summary.remark("The estimates take the fitted density for the true one.");
    if (losses.empty()) {
        job.summary.remark("Add --losses for the limits on a model's risk.");
        return {};
    }
    const double plain = terms.add({"risk", "risk on rows like these"},
                                   risk::assess(losses, 0).risk, EVENLY_RISK_ESTIMATE);
    const double even = terms.add({"uniform_risk", "risk on even data"},
                                  uniform_risk(job, modelled, losses), EVENLY_RISK_ESTIMATE);
    bounds.add({"shift", "even data, no weights (Eq. 8)"},
               risk::shift_bound(plain, box.distance, true));
    bounds.add({"validation", "even data, 1 / density (App. H)"},
               risk::validation_bound(even, modelled.data.rows.rows, std::max(box.kl, 0.0),
                                      box.tail_probability, true));
    if (job.arguments.has("--loss-slope"))
        bounds.add({"rebalancing", "even data, weighted (Thm 4.3)"},
                   rebalancing(job, modelled, domain, losses, box.reweighted_distance, terms));
    else
        job.summary.remark("Theorem 4.3, on training with weights, needs --loss-slope.");
    return losses;
}

double finetuning_kl(Job &job, Terms &terms) {
    const Arguments &arguments = job.arguments;
    const Field field = {"finetuning_kl", "KL divergence of the finetuned model"};
    if (const auto kl = arguments.number("--finetuning-kl", from_zero))
        return terms.given(field, *kl);
    const Values before = read_number_list(job, "--before", {});
    const Values after = read_number_list(
        job, "--after", RowCount{static_cast<int64_t>(before.size()), arguments.text("--before")});
    const double spread = terms.given({"spread", "spread of each parameter"},
                                      *arguments.number("--spread", above_zero));
    const double precision = 1 / (spread * spread);
    const Matrix initial(before, 1);
    const Matrix precisions(evenly_matrix{&precision, EVENLY_FLOAT64, initial.rows, 1, 0, 0});
    risk::Movement movement;
    movement.add(initial, Matrix(after, 1), &precisions);
    terms.add({"parameter_distance", "distance that the parameters moved"}, movement.distance,
              EVENLY_RISK_EXACT);
    return terms.add(field, movement.kl, EVENLY_RISK_EXACT);
}

void add_finetuning(Job &job, const Values &losses, Terms &terms, Bounds &bounds) {
    const double kl = finetuning_kl(job, terms);
    const double mean =
        terms.add({"empirical_risk", "mean loss"}, risk::assess(losses, 0).risk, EVENLY_RISK_EXACT);
    bounds.add({"finetuning", "the worst case, finetuned (Thm 4.2)"},
               risk::finetuning_bound(mean, kl, false));
    job.summary.remark(
        "Theorem 4.2 needs a model that did no better than chance before finetuning. A limit below "
        "chance shows that this one did better; it then only ranks checkpoints.");
}

FlagGroup weighting_flags() {
    return {"Theorem 4.3, on training with weights",
            {{"--loss-slope", "X", "The most that the loss can change as a row moves by 1"},
             {"--confidence", "C", "The probability with which the limit holds (default: 0.95)"}}};
}

FlagGroup finetuning_flags() {
    return {"Theorem 4.2, on gentle finetuning",
            {{"--before", "FILE[:COLUMN]", "The model's parameters before finetuning, as one list",
              Takes::column},
             {"--after", "FILE[:COLUMN]", "Its parameters after finetuning", Takes::column},
             {"--spread", "X", "The standard deviation of a Gaussian around each parameter"},
             {"--finetuning-kl", "X", "Or the KL divergence between the two, if it is known"}}};
}

// Returns whether Theorem 4.2 is asked for.
bool check_theorem_flags(const Arguments &arguments) {
    const bool finetuned = arguments.has_any(finetuning_flags());
    if (arguments.has("--finetuning-kl"))
        arguments.refuse(Names{"--before", "--after", "--spread"}, "with --finetuning-kl");
    else if (finetuned)
        for (const char *flag : {"--before", "--after", "--spread"})
            arguments.require_any_of({flag});
    if (finetuned || arguments.has("--loss-slope")) arguments.require_any_of({"--losses"});
    if (!arguments.has("--loss-slope"))
        arguments.refuse(Names{"--confidence"}, "without --loss-slope");
    // A bad value should not cost a whole fit.
    arguments.number("--confidence", below_one);
    arguments.number("--loss-slope", from_zero);
    if (!finetuned) arguments.require_any_of({"DATA"});
    if (arguments.has("DATA")) return finetuned;
    refuse_topic(arguments, ~0, "without DATA");
    for (const FlagGroup &group : {weighting_flags(), domain_flags(), data_flags()})
        arguments.refuse(group, "without DATA");
    arguments.refuse(Names{"--model", "--header"}, "without DATA");
    return finetuned;
}

void run_bounds(Job &job) {
    const bool finetuned = check_theorem_flags(job.arguments);
    Terms terms;
    Bounds bounds;
    const Values losses =
        job.arguments.has("DATA") ? add_data_bounds(job, terms, bounds) : read_losses(job, {});
    if (finetuned) add_finetuning(job, losses, terms, bounds);
    job.summary.add(terms.table());
    job.summary.add(bounds.table);
}

} // namespace

Command bounds_command() {
    const About about = {Section::more,
                         "Measure how uneven the rows are, and work out the paper's risk bounds",
                         "The paper is Generalizing to any diverse distribution (Loukas et al., "
                         "2024). The columns must be numbers, with no missing values.",
                         "evenly bounds data.csv --columns width,height --losses losses.csv"};
    Flag data = data_flag;
    data.required = false;
    const Flag losses = {"--losses", "FILE[:COLUMN]", "A model's loss on each row, in [0, 1]",
                         Takes::column};
    std::vector<FlagGroup> groups =
        with_shared_flags({data, losses, model_flag}, EVENLY_JOB_FIT, EVENLY_TOPIC_FOLDS);
    groups.insert(groups.begin() + 1, {domain_flags(), weighting_flags(), finetuning_flags()});
    return {"bounds", about, groups, run_bounds};
}

} // namespace evenly::cli
