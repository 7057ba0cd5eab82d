#include "report/kept_sections.hpp"

#include <algorithm>

#include "models/options.hpp"
#include "report/figures.hpp"
#include "report/parts.hpp"

namespace evenly::cli {
namespace {

constexpr size_t most_listed = 15;

Html facts(const Kept &kept) {
    const evenly_selection_summary &summary = kept.summary;
    const auto beside = [](double own, double random) {
        return concat(rounded(own), " / ", rounded(random));
    };
    return element("section", {{"class", "facts"}},
                   fact(grouped(static_cast<long long>(kept.rows.size())), "rows kept") +
                       fact(word_for("method", summary.method), "method") +
                       fact(word_for("distance", summary.distance), "distance") +
                       fact(beside(summary.mean_gap, summary.random_mean_gap),
                            "mean distance to a kept row / at random") +
                       fact(beside(summary.far_gap, summary.random_far_gap),
                            "99% of the rows lie within / at random"));
}

Html places(const Kept &kept, const Picture &picture) {
    if (picture.coordinates.empty() || kept.coordinates[0].empty()) return {};
    std::string caption = "Rows beyond an edge are drawn at that edge.";
    if (picture.coordinates.size() == 2)
        caption += " Grey shows all rows, in the two coordinates that are least even.";
    if (kept.coordinates[0].size() < kept.rows.size())
        caption +=
            concat(" A sample of ", grouped(static_cast<long long>(kept.coordinates[0].size())),
                   " kept rows is shown.");
    return section("Where the kept rows lie", caption, kept_charts(kept, picture));
}

Html rarest(std::vector<KeptRow> rows) {
    std::stable_sort(rows.begin(), rows.end(),
                     [](const KeptRow &a, const KeptRow &b) { return a.rarity > b.rarity; });
    rows.resize(std::min(rows.size(), most_listed));
    const bool labelled = !rows[0].class_name.empty();
    Html heads = element("th", "Row");
    if (labelled) heads += text_cell("th", "Class");
    heads += element("th", "Stands for") + element("th", "Rarer than") +
             text_cell("th", "Most unusual in (standard deviations out)");
    Html lines;
    for (const KeptRow &row : rows) {
        std::string unusual;
        for (const UnusualValue &one : row.unusual)
            unusual += concat(unusual.empty() ? "" : "; ", one.column, " = ",
                              one.value.for_a_person(), " (", rounded(one.deviations), ")");
        Html cells = element("td", std::to_string(row.number));
        if (labelled) cells += text_cell("td", row.class_name);
        lines += element("tr", cells + element("td", rounded(row.stands_for)) +
                                   element("td", fixed(100 * row.rarity, 2) + "%") +
                                   text_cell("td", unusual));
    }
    return section("Rarest kept rows",
                   "Look at these: corrupt rows lie far out too. Rows are numbered from 0.",
                   table(heads, lines));
}

} // namespace

Html kept_sections(const Kept &kept, const Picture &picture) {
    return facts(kept) + places(kept, picture) +
           pair(section("Coverage",
                        "The further left a curve lies, the nearer the rows are to a kept one.",
                        gaps_chart(kept.gaps)) +
                section("What a kept row stands for",
                        "Rows from the body of a cluster stand for many, and rare rows for few.",
                        stands_for_chart(kept.rows))) +
           rarest(kept.rows);
}

} // namespace evenly::cli
