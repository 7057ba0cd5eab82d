#include "audit/audited.hpp"

#include "models/options.hpp"

#include <algorithm>
#include <cmath>

namespace evenly::cli {
namespace {

const Choices findings = {{"slices", EVENLY_FOUND_SLICES},
                          {"nothing", EVENLY_FOUND_NOTHING},
                          {"equal-losses", EVENLY_FOUND_EQUAL_LOSSES},
                          {"few-losses", EVENLY_FOUND_FEW_LOSSES}};
const Choices tests = {{"range", EVENLY_TEST_RANGE},     {"in", EVENLY_TEST_IN},
                       {"not-in", EVENLY_TEST_NOT_IN},   {"missing", EVENLY_TEST_MISSING},
                       {"present", EVENLY_TEST_PRESENT}, {"cluster", EVENLY_TEST_CLUSTER}};

SummaryTable for_a_program(const std::vector<Slice> &slices) {
    SummaryTable table = {{"slices", ""}, {}, {}};
    for (const char *key : {"text", "rows", "share", "loss", "low", "high", "confirming_rows",
                            "observed_loss", "gamma", "worst_case", "examples"})
        table.columns.push_back({key, ""});
    for (const Slice &slice : slices)
        table.rows.push_back({slice.text, slice.rows, slice.share, slice.loss, slice.low,
                              slice.high, slice.confirming_rows, slice.observed_loss, slice.gamma,
                              slice.worst_case, slice.examples});
    return table;
}

SummaryTable for_a_person(const std::vector<Slice> &slices, double confidence) {
    SummaryTable table = {{"", "Where the model does worst"}, {}, {}, false, slices.size()};
    for (const std::string &label :
         Names{"#", "rows", "share", "loss", concat(rounded(100 * confidence), "% interval"),
               "gamma", "worst case", "slice"})
        table.columns.push_back({"", label});
    for (const Slice &slice : slices)
        table.rows.push_back({static_cast<int64_t>(table.rows.size()), slice.rows,
                              concat(rounded(std::round(1e4 * slice.share) / 100), "%"), slice.loss,
                              concat(rounded(slice.low), " to ", rounded(slice.high)),
                              std::round(100 * slice.gamma) / 100, slice.worst_case, slice.text});
    return table;
}

SummaryTable conditions_of(const std::vector<Slice> &slices) {
    SummaryTable table = {{"conditions", ""}, {}, {}};
    for (const char *key : {"slice", "text", "column", "test", "levels", "low", "includes_low",
                            "high", "includes_high"})
        table.columns.push_back({key, ""});
    const auto if_finite = [](double end) { return std::isinf(end) ? std::nan("") : end; };
    for (size_t number = 0; number < slices.size(); ++number)
        for (const Condition &condition : slices[number].conditions)
            table.rows.push_back({static_cast<int64_t>(number), condition.text, condition.name,
                                  choice_name(tests, condition.test), condition.levels,
                                  if_finite(condition.low), condition.includes_low,
                                  if_finite(condition.high), condition.includes_high});
    return table;
}

} // namespace

FlagGroup audit_flags() { return option_flags("Slices", EVENLY_JOB_AUDIT, EVENLY_TOPIC_AUDITING); }

Audit run_audit(Job &job, const Dataset &data, const std::vector<double> &losses) {
    AuditOptions options = options_for(job, EVENLY_JOB_AUDIT).audit;
    options.threads = job.threads();
    Names names;
    for (int64_t column = 0; column < data.rows.columns; ++column)
        names.push_back(data.column_name(column));
    const std::optional<size_t> label = data.plan.selection.text;
    const bool label_is_named = label && !data.heading.names.empty();
    return data.blame([&] {
        Audit audit(data.rows.named(names), losses, data.labelled(), options,
                    label_is_named ? data.heading.title(*label) : "class");
        job.run_steps(audit);
        return audit;
    });
}

void summarise_audit(Summary &summary, const Audit &audit) {
    const evenly_audit_summary told = audit.summary();
    const std::vector<Slice> slices = audit.slices();
    const bool by_clusters = told.slice_by == EVENLY_BY_CLUSTERS;
    summary.add({"loss", "mean loss"}, told.loss);
    summary.add({"slice_by", by_clusters ? "sliced by" : ""},
                std::string(by_clusters ? "clusters" : "columns"));
    summary.add({"confirming_rows", ""}, told.confirming_rows);
    summary.add({"confidence", ""}, told.confidence);
    summary.add({"finding", ""}, choice_name(findings, told.finding));
    summary.add(for_a_program(slices));
    summary.add(conditions_of(slices));
    summary.add(for_a_person(slices, told.confidence));
    summary.remark(told.message);
    if (slices.empty()) return;
    summary.remark("Each loss and interval is measured only on rows that the search did not see.");
    summary.remark("The worst case is the highest loss that any slice of that size could have; "
                   "gamma is -log(share).");
    if (by_clusters) summary.remark("Rows count from 0.");
}

} // namespace evenly::cli
