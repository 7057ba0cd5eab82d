#include "report/page.hpp"

#include <algorithm>

#include "report/figures.hpp"
#include "report/kept_sections.hpp"
#include "report/parts.hpp"
#include "report/plot.hpp"
#include "report/risk_sections.hpp"
#include "report/style.hpp"

namespace evenly::cli {
namespace {

constexpr size_t most_classes = 30;

Html heading(const Findings &findings) {
    std::string line = "Density and weights";
    if (!findings.model_name.empty()) line += " under " + findings.model_name;
    if (findings.evidence.compared) line += ", compared with " + findings.compared_name;
    return element("header", element("h1", findings.data_name) + element("p", line));
}

const char *colour_of(Verdict verdict) {
    if (is_good(verdict)) return "green";
    return verdict == Verdict::domain_shift ? "orange" : "red";
}

Html verdict(const Judgement &judgement) {
    Html rows;
    for (const Check &check : judgement.checks) {
        const char *colour = colour_of(check.passed() ? Verdict::same_domain : check.on_failure);
        const Html answer = element("b", {{"class", colour}}, check.passed() ? "Yes" : "No");
        rows += element("tr", long_cell(check.question) + text_cell("td", answer) +
                                  long_cell(check.measure) +
                                  figure_cell("Value", percent(check.value)) +
                                  figure_cell("Limit", percent(check.limit)));
    }
    Html content = element("h2", name_of(judgement.verdict)) + element("p", judgement.explanation);
    if (!judgement.checks.empty())
        content += stacking_table(text_cell("th", "Check") + text_cell("th", "Answer") +
                                      text_cell("th", "Measured by") + element("th", "Value") +
                                      element("th", "Limit"),
                                  rows);
    return element("section", {{"class", concat("verdict ", colour_of(judgement.verdict))}},
                   content);
}

Html warnings(const Names &sentences) {
    if (sentences.empty()) return {};
    Html items;
    for (const std::string &sentence : sentences) items += element("li", sentence);
    return element("section", element("h2", "Warnings") + element("ul", items));
}

Html facts(const Findings &findings) {
    const evenly_model_info &model = findings.model;
    const char *reducer = model.reducer == EVENLY_REDUCE_PCA    ? "dimensions, by PCA"
                          : model.reducer == EVENLY_REDUCE_UMAP ? "dimensions, by UMAP"
                                                                : "dimensions";
    const Values &weights = findings.weights;
    return element(
        "section", {{"class", "facts"}},
        fact(grouped(findings.evidence.data.log_density.size()), "rows") +
            fact(grouped(model.columns), "columns") + fact(grouped(model.dimensions), reducer) +
            fact(fixed(findings.weighing.tau, 2), "temperature τ") +
            fact(percent(findings.weighing.ess_fraction), "effective sample size") +
            fact(rounded(*std::max_element(weights.begin(), weights.end())), "largest weight") +
            fact(percent(findings.weighing.capped_share), "weight at the cap"));
}

Html learning(const Findings &findings) {
    if (findings.learning.epochs.empty())
        return section("Learning curve",
                       findings.model_name.empty()
                           ? "No flow was trained on these rows, so there is no curve."
                           : "A saved model does not hold its curve. Leave out --model to see one.",
                       {});
    return section("Learning curve",
                   "Held-out rows decide when training stops. A widening gap is overfitting.",
                   learning_chart(findings.learning));
}

Html bar(double share, double largest, const char *colour) {
    const std::string width = concat("width:", fixed(78 * share / largest, 1), "%");
    return element("div", {{"class", "bar"}},
                   element("i", {{"class", colour}, {"style", width}}, {}) + percent(share));
}

// Of many classes, those at the two ends.
Html class_shares(std::vector<ClassShare> classes) {
    if (classes.empty()) return {};
    std::stable_sort(classes.begin(), classes.end(),
                     [](const auto &a, const auto &b) { return a.of_rows > b.of_rows; });
    std::string caption = "What each class has of the rows, and of the weight.";
    if (classes.size() > most_classes) {
        caption += concat(" These are the ", most_classes / 2, " largest and smallest of ",
                          grouped(static_cast<long long>(classes.size())), ".");
        classes.erase(classes.begin() + most_classes / 2, classes.end() - most_classes / 2);
    }
    double largest = 0;
    for (const ClassShare &share : classes)
        largest = std::max({largest, share.of_rows, share.of_weight});
    Html entries;
    for (const ClassShare &share : classes)
        entries +=
            element("div", element("span", share.name) + bar(share.of_rows, largest, "blue") +
                               bar(share.of_weight, largest, "orange"));
    const Html legend = legend_key("blue", "Rows") + legend_key("orange", "Weight");
    return section("Class shares", caption,
                   element("div", {{"class", "legend"}}, legend) +
                       element("div", {{"class", "classes"}}, entries));
}

Html picture(const Picture &picture) {
    if (picture.coordinates.empty()) return {};
    return section("Before and after",
                   picture.coordinates.size() == 1
                       ? "The rows along their one coordinate."
                       : "The two coordinates that the weights change most. Both pictures have one "
                         "colour scale, and rows beyond an edge are drawn at that edge.",
                   picture_charts(picture));
}

Html heaviest(const Findings &findings) {
    const bool labelled = !findings.classes.empty();
    Html heads = element("th", "Row");
    if (labelled) heads += text_cell("th", "Class");
    heads += element("th", "Weight") + element("th", "Log-density");
    for (const std::string &name : findings.first_columns) heads += element("th", name);
    Html rows;
    for (const HeavyRow &row : findings.heaviest) {
        Html cells = element("td", std::to_string(row.number));
        if (labelled) cells += text_cell("td", row.class_name);
        cells += element("td", rounded(row.weight)) + element("td", rounded(row.log_density));
        for (const std::string &value : row.first_values) cells += element("td", value);
        rows += element("tr", cells);
    }
    return section("Heaviest rows",
                   "Look at these: low density marks corrupt rows as well as rare ones, and --junk "
                   "gives them less weight. Rows are numbered from 0.",
                   table(heads, rows));
}

Html body(const Findings &findings) {
    const Html log_density = section(
        "Log-density",
        concat("How likely each row is. ",
               findings.evidence.compared
                   ? "Sets from one domain overlap; a set that lies to the left is one that the "
                     "density has not seen."
                   : "Under a good fit, new rows are as likely as those that it was fitted on.",
               " A gap is the largest difference between two sets' cumulative shares."),
        log_density_chart(findings));
    const Html weights = section(
        "Weights", "The further the weight lies to the right of the rows, the fewer rows hold it.",
        weights_chart(findings.weights));
    const Html ess =
        section("Effective sample size",
                "A higher τ makes the data more even, and leaves fewer rows that count.",
                ess_chart(findings));
    return heading(findings) + verdict(findings.judgement) + warnings(findings.warnings) +
           risk_sections(findings) +
           (findings.kept ? kept_sections(*findings.kept, findings.picture) : Html()) +
           facts(findings) + log_density + learning(findings) + pair(weights + ess) +
           class_shares(findings.classes) + picture(findings.picture) + heaviest(findings) +
           element("footer", concat("Made by evenly ", evenly_version()));
}

} // namespace

std::string report_page(const Findings &findings) {
    const Html head = Html::verbatim(R"(<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
)") + element("title", "evenly report: " + findings.data_name) +
                      element("style", Html::verbatim(report_style));
    const Html page =
        element("html", {{"lang", "en"}}, element("head", head) + element("body", body(findings)));
    return concat("<!DOCTYPE html>\n", page.markup(), "\n");
}

} // namespace evenly::cli
