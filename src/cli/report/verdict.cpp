#include "report/verdict.hpp"

#include <algorithm>
#include <cmath>

#include "text.hpp"

namespace evenly::cli {
namespace {

// With many rows any difference is beyond chance, so smaller gaps than these never count. For two
// Gaussians, 0.1 is a shift by a quarter of a deviation.
constexpr double least_difference = 0.1;
constexpr double least_misfit = 0.2;
constexpr size_t most_paired = 16; // coordinates

// At most `allowed` of the compared rows may be as unlikely as the lowest `share` of the data. A
// set that makes some kinds of rows 25 times as common is still in the data's domain.
struct Tail {
    const char *key;
    const char *question;
    const char *measure;
    double share;
    double allowed;
};
constexpr Tail rare_tail = {"compared_rare_rows", "Are most compared rows ordinary?",
                            "share less likely than 99% of the data", 0.01, 0.25};
constexpr Tail strange_tail = {"compared_strange_rows", "Are few compared rows strange?",
                               "share less likely than 99.9% of the data", 0.001, 0.05};

using Coordinates = std::vector<Distribution>;
using Measure = double (*)(const Distribution &, const Distribution &);

struct Worst {
    double value = 0;
    size_t coordinate = 0;
};

Worst worst_of(const Coordinates &first, const Coordinates &second, Measure measure) {
    Worst worst;
    for (size_t k = 0; k < first.size(); ++k) {
        if (first[k].empty() || second[k].empty()) continue; // it has only gaps
        if (const double value = measure(first[k], second[k]); value > worst.value)
            worst = {value, k};
    }
    return worst;
}

Check check_gaps(Check check, const Coordinates &first, const Coordinates &second, Measure gap,
                 const Names &names) {
    const Worst worst = worst_of(first, second, gap);
    const auto tests = static_cast<int64_t>(first.size());
    check.measure = concat("largest gap in a coordinate (", names[worst.coordinate], ")");
    check.value = worst.value;
    check.limit = std::max(check.limit, chance_gap(first[worst.coordinate].size(),
                                                   second[worst.coordinate].size(), tests));
    return check;
}

// What chance adds to a small share beyond a threshold that the data set: few rows of the data fix
// the threshold poorly, and few compared rows the share.
double chance_share(const Distribution &data, const Distribution &compared) {
    return 8 / static_cast<double>(data.size()) + 2 / static_cast<double>(compared.size());
}

Check check_range(const Coordinates &data, const Coordinates &compared, const Names &names) {
    const Worst worst = worst_of(data, compared, [](const auto &known, const auto &other) {
        return other.share_below(known.quantile(0)) + 1 - other.share_up_to(known.quantile(1));
    });
    return {"compared_range",
            "Do the compared rows lie within the data's range?",
            Verdict::domain_shift,
            strange_tail.allowed + chance_share(data[worst.coordinate], compared[worst.coordinate]),
            worst.value,
            concat("largest share outside, in a coordinate (", names[worst.coordinate], ")")};
}

// Where a fit keeps the copies of a row on one side of its split, the seed decides which side gets
// the common rows, so each row counts once. Where it deals them out, as in a grid, all count.
// The limit is raised by all that the choice of held-out rows can add.
Check check_held_out(Distribution training, Distribution held_out) {
    const auto is_trained_on = [&](double value) {
        return training.share_up_to(value) > training.share_below(value);
    };
    if (2 * std::count_if(held_out.sorted().begin(), held_out.sorted().end(), is_trained_on) <
        held_out.size()) {
        training = training.distinct();
        held_out = held_out.distinct();
    }
    return {"held_out_log_density",
            "Are held-out rows as likely as training rows?",
            Verdict::poor_fit,
            least_misfit + chance_gap(training.size(), held_out.size(), 1),
            largest_gap(training, held_out),
            "gap in log-density"};
}

// A density can match every coordinate alone and still miss how they go together.
Check check_pairs(const std::vector<Values> &fitted, const std::vector<Values> &drawn,
                  const Names &names) {
    const size_t paired = std::min(fitted.size(), most_paired);
    std::vector<Quarters> of_fitted;
    std::vector<Quarters> of_drawn;
    for (size_t k = 0; k < paired; ++k) {
        const Distribution reference(fitted[k]);
        of_fitted.push_back(quarters(fitted[k], reference));
        of_drawn.push_back(quarters(drawn[k], reference));
    }
    const double chance =
        chance_gap(static_cast<int64_t>(fitted[0].size()), static_cast<int64_t>(drawn[0].size()),
                   static_cast<int64_t>(paired * paired));
    Check check = {"drawn_pairs", "Do their coordinates go together as the data's do?",
                   Verdict::poor_fit, std::max(least_misfit, chance)};
    for (size_t i = 0; i < paired; ++i) {
        for (size_t j = i + 1; j < paired; ++j) {
            const double gap = dependence_gap(of_fitted[i], of_fitted[j], of_drawn[i], of_drawn[j]);
            if (gap < check.value) continue;
            check.value = gap;
            check.measure =
                concat("largest share misplaced in a pair (", names[i], ", ", names[j], ")");
        }
    }
    return check;
}

// Any new row is a little less likely than those trained on. Held-out rows show by how much, give
// or take two of them.
Check check_tail(const Tail &tail, const Evidence &evidence) {
    const Distribution &data = evidence.data.log_density;
    const Distribution &compared = evidence.compared->log_density;
    const double threshold = data.quantile(tail.share);
    const Distribution &held_out = evidence.held_out;
    const double usual = held_out.empty() ? 0
                                          : held_out.share_below(threshold) +
                                                2 / static_cast<double>(held_out.size());
    return {tail.key,
            tail.question,
            Verdict::domain_shift,
            tail.allowed + usual + chance_share(data, compared),
            compared.share_below(threshold),
            tail.measure};
}

// The estimate of gamma needs no density, and sees the columns that the coordinates leave out.
Check check_covered(const evenly_gamma_estimate &found) {
    return {"compared_outside",
            "Does the data have rows like nearly all of them?",
            Verdict::domain_shift,
            strange_tail.allowed,
            std::isinf(found.gamma) ? found.outside_share : 0,
            "share that no γ covers"};
}

// As a share, like the other checks: a slice at gamma leaves out 1 - exp(-gamma) of the rows.
Check check_gamma(const evenly_gamma_estimate &found) {
    const double chance = std::isinf(found.gamma) ? 0 : -std::expm1(-3 * found.standard_error);
    return {"compared_gamma",          "Are they like the data in all columns together?",
            Verdict::same_domain,      std::max(least_difference, chance),
            -std::expm1(-found.gamma), "share left out by a slice at the estimated γ"};
}

std::vector<Check> run_checks(const Evidence &evidence, const Names &names) {
    const Coordinates &data = evidence.data.coordinates;
    const bool has_coordinates = evidence.compared && !data.empty();
    std::vector<Check> checks;
    // The range holds however poor the density is; the tails need a good one.
    if (has_coordinates) checks.push_back(check_range(data, evidence.compared->coordinates, names));
    if (evidence.gamma) checks.push_back(check_covered(*evidence.gamma));
    if (!evidence.held_out.empty())
        checks.push_back(check_held_out(evidence.training, evidence.held_out));
    if (!evidence.drawn.empty())
        checks.push_back(
            check_gaps({"drawn_coordinates", "Do points drawn from the density look like the data?",
                        Verdict::poor_fit, least_misfit},
                       distributions(evidence.fitted), distributions(evidence.drawn),
                       largest_midpoint_gap, names));
    if (evidence.drawn.size() > 1)
        checks.push_back(check_pairs(evidence.fitted, evidence.drawn, names));
    if (has_coordinates || (evidence.compared && evidence.has_levels)) {
        checks.push_back(check_tail(rare_tail, evidence));
        checks.push_back(check_tail(strange_tail, evidence));
    }
    if (has_coordinates) {
        checks.push_back(
            check_gaps({"compared_spread", "Are the compared rows spread like the data?",
                        Verdict::same_domain, least_difference},
                       data, evidence.compared->coordinates, largest_gap, names));
    }
    if (evidence.gamma) checks.push_back(check_gamma(*evidence.gamma));
    return checks;
}

const char *explain_failure(Verdict verdict, const Evidence &evidence) {
    if (verdict == Verdict::same_domain)
        return "All or nearly all compared rows lie where the data has rows, but in other "
               "proportions. This is the kind of shift that even weights are meant for.";
    if (verdict == Verdict::domain_shift)
        return "Many compared rows lie where the data has next to none. Weights can stress rare "
               "rows, but cannot stand in for missing ones: collect some like the compared rows.";
    if (evidence.training.empty())
        return "The model does not describe these rows, so do not rely on its weights for them. "
               "Fit a model on them.";
    return "The density does not describe the rows, so do not rely on its weights. Try fewer "
           "dimensions (--reduce), more rows, or more epochs if training was cut short.";
}

// Fits from different seeds differ, and a check that lies this near its limit may go either way.
bool is_close_call(const std::vector<Check> &checks) {
    double worst = 0;
    for (const Check &check : checks)
        if (check.on_failure == Verdict::poor_fit)
            worst = std::max(worst, check.value / check.limit);
    return std::abs(worst - 1) < 0.25;
}

Judgement by_first_failure(const Evidence &evidence, const Names &coordinate_names) {
    const std::vector<Check> checks = run_checks(evidence, coordinate_names);
    for (const Check &check : checks)
        if (!check.passed())
            return {check.on_failure, explain_failure(check.on_failure, evidence), checks};
    if (coordinate_names.empty() && !evidence.has_levels)
        return {Verdict::poor_fit,
                "All fitted rows were equal, so there is no density to judge by.", checks};
    if (evidence.compared)
        return {Verdict::same_domain, "No check tells the compared rows from the data.", checks};
    return {Verdict::good_fit,
            "No check finds a fault in the density's fit. Add --compare to check a test set too.",
            checks};
}

} // namespace

Judgement judge(const Evidence &evidence, const std::vector<std::string> &coordinate_names) {
    Judgement judgement = by_first_failure(evidence, coordinate_names);
    if (is_close_call(judgement.checks))
        judgement.explanation +=
            " The fit is a close call: another fit of these rows may get the other verdict.";
    return judgement;
}

const char *name_of(Verdict verdict) {
    if (verdict == Verdict::good_fit) return "good fit";
    if (verdict == Verdict::same_domain) return "same domain";
    return verdict == Verdict::domain_shift ? "domain shift" : "poor fit";
}

} // namespace evenly::cli
