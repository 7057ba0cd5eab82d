#include "selection/selected.hpp"

#include "models/options.hpp"
#include "selection/quotas.hpp"

#include <algorithm>
#include <cstdlib>

namespace evenly::cli {
namespace {

constexpr int64_t most_unusual = 3;

std::optional<Dataset> read_in_hand(Job &job, const Dataset &data) {
    const Arguments &arguments = job.arguments;
    if (data.labels.empty()) arguments.refuse(Names{"--have-labels"}, "without labels for DATA");
    if (!arguments.has("--have")) {
        arguments.refuse(Names{"--have-labels"}, "without --have");
        return {};
    }
    Schema schema = data.schema();
    schema.classes.open = true;
    Dataset in_hand = load_data(job, &schema, {"--have", "--have-labels"});
    const auto strange = std::count(in_hand.labels.begin(), in_hand.labels.end(), -1);
    if (strange > 0)
        job.summary.warn(concat(in_hand.file, ": the labels of ", counted(strange, "row"),
                                " are not among those of ", data.file,
                                ", so these count for no class; check their spelling"));
    return in_hand;
}

// An Error's own row is always one of DATA, so a row in hand is told only in the message.
std::optional<int64_t> row_in_hand(const Error &failure) {
    constexpr std::string_view lead = "among the rows in hand, row ";
    if (!starts_with(failure.what(), lead)) return {};
    return std::strtoll(failure.what() + lead.size(), nullptr, 10);
}

void add_quotas(const Arguments &arguments, const Dataset &data, SelectionInputs &more) {
    const auto in_table = [&data](const std::string &name) {
        return data.plan.title(find_column(data.heading, name, "a quota or a group"));
    };
    more.table = *data.table;
    more.quotas = chosen_quotas(arguments);
    for (Quota &quota : more.quotas) quota.column = in_table(quota.column);
    if (arguments.has("--group-column"))
        more.group_column = in_table(arguments.text("--group-column"));
}

} // namespace

std::vector<Flag> selection_input_flags() {
    return {{"--have", "DATA",
             "Rows that you have already; the new ones fill the gaps between them. Repeat the flag "
             "for each file",
             Takes::table},
            {"--have-labels", "FILE[:COLUMN]", "The classes of those rows, if you use --labels",
             Takes::column},
            {"--priority", "FILE[:COLUMN]", "How much each row matters: a number of 0 or more",
             Takes::column}};
}

int64_t chosen_keep(const Arguments &arguments) {
    return parse_integer("--keep", arguments.text("--keep"), 1, EVENLY_MAX_ROWS);
}

void check_keep(int64_t keep, const RowCount &count, std::string_view advice) {
    if (keep > count.rows)
        throw Failure(concat("--keep is ", keep, " but ", count.file, " has only ",
                             counted(count.rows, "row"), "; keep fewer", advice));
}

Selector run_selection(Job &job, const Dataset &data, JobOptions options,
                       const std::optional<Model> &model) {
    const Arguments &arguments = job.arguments;
    const std::optional<Dataset> in_hand = read_in_hand(job, data);
    std::vector<double> priority;
    if (arguments.has("--priority")) priority = read_number_list(job, "--priority", data.count());
    SelectionInputs more;
    more.priority = priority;
    more.model = model;
    add_quotas(arguments, data, more);
    if (in_hand) {
        job.summary.add({"in_hand", "rows you already have"}, in_hand->rows.rows);
        more.have = in_hand->rows;
        if (!in_hand->labels.empty())
            more.have_labels = Labels::from_class_numbers(in_hand->labels);
    }
    const detail::CStrings names(data.column_names);
    options.fit.column_names = names.get();
    options.selection.reducers = evenly_all_reducers();
    return data.blame([&] {
        try {
            Selector selector(data.rows, data.labelled(), chosen_keep(arguments), options, more);
            job.run_steps(selector);
            return selector;
        } catch (const Error &failure) {
            // The library's message about one of the other inputs should name that input's file.
            if (starts_with(failure.what(), "the priority"))
                throw Failure(concat(arguments.text("--priority"), ": ", failure.what()));
            if (const auto row = row_in_hand(failure); row && in_hand)
                throw in_hand->explain({failure.status(), failure.what(), *row, -1});
            throw;
        }
    });
}

std::vector<KeptRow> explain_kept(const Selector &selector, const Dataset &data) {
    const int64_t listed = std::min(most_unusual, data.rows.columns);
    const Explanation why = selector.explain(static_cast<int32_t>(listed));
    std::vector<KeptRow> kept;
    for (const int64_t row : selector.selection().rows) {
        const auto i = static_cast<int64_t>(kept.size());
        kept.push_back(
            {row, why.order[i], data.class_name(row), why.stands_for[i], why.rarity[i], {}});
        for (int64_t k = i * listed; k < (i + 1) * listed; ++k)
            kept.back().unusual.push_back({data.column_name(why.columns[k]),
                                           data.feature(row, why.columns[k]), why.deviations[k]});
    }
    return kept;
}

void summarise_selection(Job &job, const Selector &selector) {
    Summary &summary = job.summary;
    const evenly_selection_summary told = selector.summary();
    summary.add({"method", "method"}, word_for("method", told.method));
    summary.add({"distance", "kind of distance"}, word_for("distance", told.distance));
    summary.add({"kept", "rows kept"}, told.kept);
    if (told.groups > 0) summary.add({"groups", "groups kept"}, told.groups);
    summary.add({"missed_levels", told.missed_levels > 0 ? "category values with no kept row" : ""},
                told.missed_levels);
    summary.add({"short_levels", ""}, told.short_levels);
    if (told.short_levels > 0)
        summary.warn(concat("too few rows for --min-per in ", counted(told.short_levels, "level"),
                            " (values of its column), so all of those rows were kept"));
    summary.add({"mean_gap", "mean distance to a kept row"}, told.mean_gap);
    summary.add({"random_mean_gap", "  if chosen at random"}, told.random_mean_gap);
    summary.add({"far_gap", "99% of the rows are within"}, told.far_gap);
    summary.add({"random_far_gap", "  if chosen at random"}, told.random_far_gap);
    if (job.arguments.has("--priority"))
        summary.remark("These distances ignore the priorities, so a random choice may beat them.");
    summary.add({"copies", ""}, told.copies);
    if (told.copies > 0)
        summary.warn(concat("the distinct rows ran out, so the kept rows include ",
                            counted(told.copies, "repeat"), "; keep ", told.kept - told.copies,
                            " to have none"));
}

} // namespace evenly::cli
