#include "report/verdict.hpp"

#include <algorithm>
#include <cmath>

#include "text.hpp"

namespace evenly::cli {
namespace {

// With many rows any difference is beyond chance, so smaller gaps than these never count. For two
// Gaussians, 0.1 is a shift by a quarter of a deviation.
constexpr double least_shift = 0.1;
constexpr double least_misfit = 0.15;
constexpr double rare_share = 0.01;

using Coordinates = std::vector<Distribution>;
using Gap = double (*)(const Distribution &, const Distribution &);

struct WorstCoordinate {
    size_t index = 0;
    double gap = 0;
    double chance = 0;
};

WorstCoordinate worst_of(const Coordinates &first, const Coordinates &second, Gap gap_of) {
    WorstCoordinate worst;
    for (size_t k = 0; k < first.size(); ++k)
        if (const double gap = gap_of(first[k], second[k]); gap > worst.gap) worst = {k, gap};
    worst.chance =
        chance_gap(first[0].size(), second[0].size(), static_cast<int64_t>(first.size()));
    return worst;
}

Check check_coordinates(const RowSet &data, const RowSet &compared, const Names &names) {
    const WorstCoordinate worst = worst_of(data.coordinates, compared.coordinates, largest_gap);
    return {"compared_coordinates",
            "Do the compared rows lie where the data does?",
            concat("largest gap in a coordinate (", names[worst.index], ")"),
            worst.gap,
            std::max(least_shift, worst.chance),
            Verdict::domain_shift};
}

// Copies of a row stay on one side of the split, so they count once towards chance.
Check check_held_out(const Distribution &training, const Distribution &held_out) {
    return {"held_out_log_density",
            "Are held-out rows as likely as training rows?",
            "gap in log-density",
            largest_gap(training, held_out),
            std::max(least_misfit, chance_gap(training.distinct(), held_out.distinct(), 1)),
            Verdict::poor_fit};
}

Check check_drawn(const Coordinates &fitted, const Coordinates &drawn, const Names &names) {
    const WorstCoordinate worst = worst_of(fitted, drawn, largest_midpoint_gap);
    return {"drawn_coordinates",
            "Do points drawn from the density look like the data?",
            concat("largest gap in a coordinate (", names[worst.index], ")"),
            worst.gap,
            std::max(least_misfit, worst.chance),
            Verdict::poor_fit};
}

// Rows that were trained on score a little higher than new ones. The next two checks allow the
// compared rows what the held-out rows show of that.
Check check_likelihood(const Evidence &evidence, const Distribution &compared) {
    const Distribution &data = evidence.data.log_density;
    const double allowance =
        evidence.held_out.empty() ? 0 : largest_gap(evidence.training, evidence.held_out);
    return {"compared_log_density",
            "Are the compared rows as likely as the data?",
            "gap in log-density",
            largest_gap(data, compared),
            std::max(least_shift, chance_gap(data.size(), compared.size(), 1)) + allowance,
            Verdict::domain_shift};
}

// A few strange rows hardly move a cumulative share, so they are counted.
Check check_rare_rows(const Evidence &evidence, const Distribution &compared) {
    const Distribution &data = evidence.data.log_density;
    const double rare = data.quantile(rare_share);
    const double usual = evidence.held_out.empty() ? 0 : evidence.held_out.share_below(rare);
    const double chance = 7 / static_cast<double>(data.size()) +
                          4 * std::sqrt(rare_share / static_cast<double>(compared.size()));
    return {"compared_rare_rows",
            "Are few compared rows outside the data's domain?",
            "share less likely than 99% of the data",
            compared.share_below(rare),
            3 * rare_share + std::max(usual, rare_share) + chance,
            Verdict::domain_shift};
}

std::string explain(Verdict verdict, const Evidence &evidence) {
    if (verdict == Verdict::domain_shift)
        return "The compared rows are not spread like the data. Weights can stress rare rows, but "
               "cannot stand in for rows that the data lacks: collect some like the compared ones.";
    if (verdict == Verdict::poor_fit && evidence.training.empty())
        return "The model does not describe these rows, so do not rely on its weights for them. "
               "Fit a model on them.";
    if (verdict == Verdict::poor_fit)
        return "The density does not describe the rows, so do not rely on its weights. Try fewer "
               "dimensions (--reduce pca:4), more rows, or more epochs if training was cut short.";
    if (evidence.compared) return "No check tells the compared rows from the data.";
    return "No check finds a fault in the fit. Add --compare to check a test set against the data.";
}

} // namespace

Judgement judge(const Evidence &evidence, const std::vector<std::string> &coordinate_names) {
    Judgement judgement;
    std::vector<Check> &checks = judgement.checks;
    // The first check holds however poor the density is; the last two need a good one.
    if (evidence.compared && !evidence.data.coordinates.empty())
        checks.push_back(check_coordinates(evidence.data, *evidence.compared, coordinate_names));
    if (!evidence.held_out.empty())
        checks.push_back(check_held_out(evidence.training, evidence.held_out));
    if (!evidence.drawn.empty())
        checks.push_back(check_drawn(evidence.fitted, evidence.drawn, coordinate_names));
    if (evidence.compared) {
        checks.push_back(check_likelihood(evidence, evidence.compared->log_density));
        checks.push_back(check_rare_rows(evidence, evidence.compared->log_density));
    }
    const auto failed =
        std::find_if(checks.begin(), checks.end(), [](const Check &c) { return !c.passed(); });
    if (failed != checks.end()) judgement.verdict = failed->on_failure;
    judgement.explanation = explain(judgement.verdict, evidence);
    return judgement;
}

const char *name_of(Verdict verdict) {
    if (verdict == Verdict::same_domain) return "same domain";
    return verdict == Verdict::domain_shift ? "domain shift" : "poor fit";
}

} // namespace evenly::cli
