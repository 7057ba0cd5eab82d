// DD risk, from a known risk or from held-out rows.
#include "options/option.hpp"
#include "risk/report.hpp"
#include "risk/zero_one.hpp"
#include "risk_checks.hpp"

using namespace evenly;

namespace {

Status check_risk_and_gamma(double uniform_risk, double gamma, Error *error) {
    EVENLY_TRY(check_probability(uniform_risk, "the uniform risk", error));
    return check_magnitude(gamma, "gamma", error);
}

Status check_risk_options(const RiskOptions &options, Error *error) {
    EVENLY_TRY(check_that(options.reserved == 0, options.reserved, "reserved", "0", error));
    EVENLY_TRY(check_options(options, error));
    if (options.width == 0 || options.confidence != 0) return EVENLY_OK;
    return fail(error, EVENLY_BAD_ARGUMENT, "a width needs a confidence, such as 0.95");
}

Status place_tail(int64_t count, void *scratch, size_t size, ParetoTail &tail, Error *error) {
    return place([&](Arena &arena) { tail = ParetoTail::layout(arena, count); }, scratch, size,
                 "scratch", error);
}

} // namespace

const char *evenly_risk_text(uint32_t flag) { return risk_text(flag); }

evenly_status evenly_dd_risk(double uniform_risk, double gamma, evenly_risk_report *report,
                             evenly_error *error) {
    EVENLY_TRY(check_risk_and_gamma(uniform_risk, gamma, error));
    return write_result(report_known_risk(uniform_risk, gamma), report, "report", error);
}

evenly_status evenly_risk_options_init(size_t struct_size, evenly_risk_options *options,
                                       evenly_error *error) {
    return write_struct(defaults<RiskOptions>(), struct_size, options, "options", error);
}

evenly_status evenly_assess_size(int64_t count, size_t *size, evenly_error *error) {
    EVENLY_TRY(check_not_empty(count, "rows", error));
    EVENLY_REQUIRE(size);
    return measure([&](Arena &arena) { ParetoTail::layout(arena, count); }, *size, error);
}

evenly_status evenly_assess(const double *losses, const double *weights, int64_t count,
                            double gamma, const evenly_risk_options *options, void *scratch,
                            size_t scratch_size, double *worst_case, evenly_risk_report *report,
                            evenly_error *error) {
    EVENLY_TRY(check_not_empty(count, "losses", error));
    EVENLY_REQUIRE(losses);
    EVENLY_TRY(check_magnitude(gamma, "gamma", error));
    auto settings = defaults<RiskOptions>();
    EVENLY_TRY(read_options(options, settings, "options", error));
    EVENLY_TRY(check_risk_options(settings, error));
    ParetoTail tail;
    EVENLY_TRY(place_tail(count, scratch, scratch_size, tail, error));

    Losses rows;
    EVENLY_TRY(Losses::read({losses, count}, optional(weights, count), rows, error));
    RiskReport result{};
    EVENLY_TRY(
        report_losses(rows, gamma, settings, tail, optional(worst_case, count), result, error));
    return write_result(result, report, "report", error);
}

evenly_status evenly_tangent_bound(double uniform_risk, double gamma, double alpha, double *bound,
                                   evenly_error *error) {
    EVENLY_TRY(check_risk_and_gamma(uniform_risk, gamma, error));
    EVENLY_TRY(check_that(alpha > uniform_risk && alpha < 1, alpha, "alpha",
                          "strictly between the uniform risk and 1", error));
    EVENLY_REQUIRE(bound);
    *bound = tangent_bound(uniform_risk, gamma, alpha);
    return EVENLY_OK;
}

evenly_status evenly_risk_budget(double target, double gamma, double *uniform_risk,
                                 evenly_error *error) {
    EVENLY_TRY(check_probability(target, "the target risk", error));
    EVENLY_TRY(check_magnitude(gamma, "gamma", error));
    EVENLY_REQUIRE(uniform_risk);
    *uniform_risk = risk_budget(target, gamma);
    return EVENLY_OK;
}

evenly_status evenly_gamma_budget(double target, double uniform_risk, double *gamma,
                                  evenly_error *error) {
    EVENLY_TRY(check_probability(uniform_risk, "the uniform risk", error));
    EVENLY_TRY(check_that(target >= uniform_risk && target <= 1, target, "the target risk",
                          "from the uniform risk to 1, as no gamma gives less", error));
    EVENLY_REQUIRE(gamma);
    *gamma = gamma_budget(target, uniform_risk);
    return EVENLY_OK;
}

evenly_status evenly_pareto_k(const double *log_weights, int64_t count, void *scratch,
                              size_t scratch_size, evenly_estimate *estimate, evenly_error *error) {
    EVENLY_TRY(check_not_empty(count, "log-weights", error));
    EVENLY_REQUIRE(log_weights);
    for (int64_t row = 0; row < count; ++row)
        if (!std::isfinite(log_weights[row]))
            return fail_at(error, EVENLY_BAD_DATA, row, -1,
                           "the log-weight of row %lld is NaN or infinite; drop the row", lld(row));
    ParetoTail tail;
    EVENLY_TRY(place_tail(count, scratch, scratch_size, tail, error));

    evenly_estimate result{};
    result.kind = EVENLY_RISK_ESTIMATE;
    result.rows = count;
    result.value = tail.shape_of_log_weights({log_weights, count});
    result.cautions = tail_cautions(result.value, count);
    return write_result(result, estimate, "estimate", error);
}
