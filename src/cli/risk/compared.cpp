#include "risk/compared.hpp"

#include <cmath>

namespace evenly::cli {
namespace {

void summarise(Summary &summary, const Gamma &gamma) {
    summary.add({"estimated_gamma", "estimated shift (gamma)"},
                gamma.is_finite() ? gamma.gamma : NAN);
    summary.add({"gamma_standard_error", "  its standard error"}, gamma.standard_error);
    summary.add({"covered", gamma.is_finite() ? "" : "within reach of the data"},
                gamma.is_finite());
    summary.add({"outside_share", ""}, gamma.outside_share);
    summary.add({"differing_column", "they differ mostly in"},
                gamma.column < 0 ? Value(NAN) : gamma.column_name);
    if (gamma.is_finite()) summary.remark(about_gamma);
    for (const uint32_t flag : {EVENLY_RISK_NO_GAMMA, EVENLY_RISK_SOME_OUTSIDE})
        if ((gamma.cautions & flag) != 0)
            summary.warn(concat(evenly_risk_text(flag), " About ",
                                std::max(1L, std::lround(100 * gamma.outside_share)),
                                "% of the compared rows lie outside."));
    if ((gamma.cautions & EVENLY_RISK_FEW_ROWS) != 0)
        summary.warn("The estimate of gamma rests on few rows, or effective rows, so it is rough.");
}

} // namespace

const Flag compare_flag = {
    "--compare", "DATA",
    "Rows like those that the model will meet, to estimate how far they have shifted (gamma)",
    Takes::table};

const char *const about_gamma =
    "Gamma is estimated from how well the compared rows can be told from the data. It misses "
    "differences that are hard to learn, so it tends to be too low.";

Dataset load_compared(Job &job, const Schema &schema) {
    return load_data(job, &schema, {"--compare", "--labels", false});
}

Gamma estimate_gamma(Job &job, const Dataset &data, const Dataset &compared,
                     const std::vector<double> &weights) {
    Gamma gamma{};
    try {
        risk::Comparison comparison(data.rows, compared.rows, weights, job.seed());
        job.run_steps(comparison);
        gamma = {comparison.estimate(), ""};
    } catch (const Error &error) {
        if (error.column() < 0) throw; // it is about the counts or the weights
        throw(error.row() < 0 ? compared : data).explain(error);
    }
    if (gamma.column >= 0) gamma.column_name = data.column_name(gamma.column);
    job.summary.add({"compared_rows", "compared rows"}, compared.rows.rows);
    summarise(job.summary, gamma);
    return gamma;
}

void summarise_worst_case(Summary &summary, const Gamma &gamma, const std::vector<double> &losses) {
    summary.add({"dd_risk", "worst case at that gamma"},
                gamma.is_finite() ? risk::assess(losses, gamma.gamma).dd_risk : NAN);
}

} // namespace evenly::cli
