#include "models/shortcut.hpp"

#include "files/writers.hpp"

namespace evenly::cli {
namespace {

constexpr size_t shown_suspects = 5;

std::string finding_name(int32_t finding) {
    return choice_name({{"shortcut", EVENLY_FINDING_SHORTCUT},
                        {"too-few-rows", EVENLY_FINDING_TOO_FEW_ROWS},
                        {"no-minority", EVENLY_FINDING_NO_MINORITY},
                        {"wrong-labels", EVENLY_FINDING_WRONG_LABELS},
                        {"no-gain", EVENLY_FINDING_NO_GAIN}},
                       finding);
}

SummaryTable group_table(const Shortcut &found, const std::vector<double> &weights,
                         const Dataset &data) {
    struct Group {
        size_t any_row = 0;
        int64_t rows = 0;
        double share = 0;
    };
    std::map<int32_t, Group> groups;
    for (size_t row = 0; row < weights.size(); ++row) {
        Group &group = groups[found.groups[row]];
        group = {row, group.rows + 1, group.share + weights[row] / weights.size()};
    }
    // Without a minority they only repeat the classes.
    SummaryTable table = {{"groups", found.summary.minority_rows > 0 ? "Inferred groups" : ""},
                          {{"group", "group"},
                           {"label", "label"},
                           {"look", "looks like"},
                           {"rows", "rows"},
                           {"share", "share of the weight"}},
                          {}};
    for (const auto &[number, group] : groups)
        table.rows.push_back({int64_t{number}, data.class_name(group.any_row),
                              data.classes.name(found.looks[group.any_row]), group.rows,
                              group.share});
    return table;
}

SummaryTable suspect_table(const Shortcut &found, const Dataset &data) {
    SummaryTable table = {
        {"suspects", "Rows whose labels may be wrong (numbered from 0), the most doubtful first"},
        {{"row", "row"}, {"label", "label"}, {"look", "looks like"}, {"trust", ""}},
        {},
        false,
        shown_suspects};
    for (const Suspect &suspect : found.suspects)
        table.rows.push_back({suspect.row, data.class_name(suspect.row),
                              data.classes.name(suspect.look), found.trust[suspect.row]});
    return table;
}

} // namespace

void summarise_shortcut(Summary &summary, const Shortcut &found, const std::vector<double> &weights,
                        const Dataset &data) {
    const evenly_shortcut_summary &told = found.summary;
    summary.add({"finding", ""}, finding_name(told.finding));
    summary.add({"message", ""}, std::string(told.message));
    summary.add(
        {"minority_rows", told.minority_rows > 0 ? "rows that look like another class" : ""},
        told.minority_rows);
    summary.add({"suspect_rows", "rows whose labels may be wrong"}, told.suspects);
    summary.add({"penalty", ""}, told.penalty);
    summary.add({"separation", ""}, told.separation);
    summary.add({"accuracy_before", "a linear model's worst-group accuracy"}, told.accuracy_before);
    summary.add({"accuracy_after", "  with the groups evened out"}, told.accuracy_after);
    summary.add(group_table(found, weights, data));
    summary.add(suspect_table(found, data));
    if (told.finding != EVENLY_FINDING_SHORTCUT) return summary.warn(std::string(told.message));
    summary.remark(told.message);
    summary.remark("The two accuracies are measured on the inferred groups, so they do not predict "
                   "test accuracy.");
}

void write_groups(Output &output, const Shortcut &found, const Dataset &data) {
    if (is_npy(output))
        return write_values(output, "group",
                            std::vector<int64_t>(found.groups.begin(), found.groups.end()));
    std::vector<Names> rows;
    rows.reserve(found.groups.size());
    for (size_t row = 0; row < found.groups.size(); ++row)
        rows.push_back({concat(found.groups[row]), data.class_name(row),
                        data.classes.name(found.looks[row]), cell_text(found.trust[row]), "0"});
    for (const Suspect &suspect : found.suspects) rows[suspect.row].back() = "1";
    write_cells(output, {"group", "label", "look", "trust", "suspect"}, rows);
}

} // namespace evenly::cli
