#include "report/risk_sections.hpp"

#include <cmath>

#include "report/figures.hpp"
#include "report/parts.hpp"

namespace evenly::cli {
namespace {

Html shift(const Gamma &gamma, const std::optional<Audited> &audited) {
    Html facts = fact(gamma.is_finite() ? fixed(gamma.gamma, 2) : "none", "γ, estimated");
    if (gamma.is_finite())
        facts += fact("± " + fixed(gamma.standard_error, 2), "by chance") +
                 fact(percent(std::exp(-gamma.gamma)), "share of a slice at that γ");
    if (audited && audited->at_estimate)
        facts += fact(rounded(*audited->at_estimate), "worst-case loss at that γ");
    if (gamma.outside_share > 0) facts += fact(percent(gamma.outside_share), "lie outside");
    if (gamma.column >= 0) facts += fact(gamma.column_name, "is where they differ most");
    return section("How far the compared rows lie",
                   gamma.is_finite() ? about_gamma : "No γ covers them, as the warning above says.",
                   element("div", {{"class", "facts"}}, facts));
}

// A cluster's own text names them.
Html examples(const Slice &slice) {
    for (const Condition &condition : slice.conditions)
        if (condition.test == EVENLY_TEST_CLUSTER) return {};
    std::string text;
    for (const int64_t row : slice.examples)
        text += concat(text.empty() ? "such as rows " : ", ", row);
    return element("span", text);
}

Html slice_table(const Audited &audited) {
    const Names names = {"Rows", "Share",
                         "Loss", rounded(100 * audited.summary.confidence) + "% interval",
                         "γ",    "Worst case"};
    Html heads = element("th", "#") + text_cell("th", "Slice");
    for (const std::string &name : names) heads += element("th", name);
    Html rows;
    for (size_t number = 0; number < audited.slices.size(); ++number) {
        const Slice &slice = audited.slices[number];
        Html cells = element("td", element("b", {{"class", "orange"}}, std::to_string(number))) +
                     long_cell(slice.text + examples(slice));
        const Names figures = {
            grouped(slice.rows),   percent(slice.share),
            rounded(slice.loss),   rounded(slice.low) + " to " + rounded(slice.high),
            fixed(slice.gamma, 2), rounded(slice.worst_case)};
        for (size_t k = 0; k < names.size(); ++k) cells += figure_cell(names[k], figures[k]);
        rows += element("tr", cells);
    }
    return stacking_table(heads, rows);
}

Html audit(const Audited &audited, const std::optional<Gamma> &gamma) {
    std::string caption =
        concat(audited.summary.message, " The mean loss is ", rounded(audited.summary.loss),
               ". The curve is the highest mean loss of any test set within γ of these rows.");
    Html content = worst_case_chart(audited, gamma);
    if (!audited.slices.empty()) {
        caption += " A slice with a share s of the rows is such a set, at γ = −log s.";
        content += slice_table(audited) +
                   element("p", "Each loss and interval comes from rows that the search never saw, "
                                "so chance can lift it above the curve. Rows are numbered from 0.");
    }
    return section("Where the model does worst", caption, content);
}

} // namespace

Html risk_sections(const Findings &findings) {
    return (findings.gamma ? shift(*findings.gamma, findings.audited) : Html()) +
           (findings.audited ? audit(*findings.audited, findings.gamma) : Html());
}

} // namespace evenly::cli
