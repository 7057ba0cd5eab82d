#include "stream/kept_output.hpp"

namespace evenly::cli {
namespace {

std::vector<evenly_merged_row> choose(Job &job, const std::vector<SharedBytes> &files,
                                      int64_t keep) {
    std::vector<Bytes> states;
    states.reserve(files.size());
    for (const SharedBytes &file : files) states.emplace_back(file.bytes);
    try {
        return merge(states, keep, job.seed());
    } catch (const Error &error) {
        if (error.row() < 0) throw;
        throw Failure(
            concat(input_name(job.arguments.texts("STATE")[error.row()]), ": ", error.what()));
    }
}

void run_merge(Job &job) {
    check_kept_outputs(job);
    const int64_t keep = parse_integer("--keep", job.arguments.text("--keep"), 1, EVENLY_MAX_SLOTS);
    const Names &paths = job.arguments.texts("STATE");
    check_distinct_files(paths);
    std::vector<SharedBytes> files;
    for (const std::string &path : paths) files.push_back(job.inputs.open(path).whole());
    const std::vector<evenly_merged_row> chosen = choose(job, files, keep);

    RowForm form;
    std::vector<HeldRow> rows;
    int64_t missing = 0;
    Names warnings;
    SummaryTable shares = {
        {"states", "States"}, {{"state", "number"}, {"file", "file"}, {"kept", "kept"}}, {}};
    for (int64_t state = 0; state < static_cast<int64_t>(paths.size()); ++state) {
        const std::string name = input_name(paths[state]);
        Attachment held;
        if (rows_output(job) != nullptr)
            held = Attachment::read(describe_state(files[state].bytes).attachment, name)
                       .value_or(Attachment());
        const Columns places =
            held.holds_cells() ? form.admit(held.form, name, warnings) : Columns();
        const size_t first = rows.size();
        for (size_t i = first; i < chosen.size() && chosen[i].state == state; ++i) {
            const HeldRow own = held.in_slot(chosen[i].slot, chosen[i].row);
            HeldRow &row = rows.emplace_back(HeldRow{own.number, chosen[i].probability, state});
            if (own.has_cells())
                form.fill(row, own.line(), own.all_values(), places);
            else
                ++missing;
        }
        shares.rows.push_back({state, name, static_cast<int64_t>(rows.size() - first)});
    }
    for (const KeptOutput &output : KeptOutput::all(job, form, true)) output.write_whole(rows);

    const auto kept = static_cast<int64_t>(rows.size());
    job.summary.add({"kept", "rows kept"}, kept);
    job.summary.add(std::move(shares));
    job.summary.warn(warnings);
    warn_of_missing_rows(job, missing);
    if (kept < keep)
        job.summary.warn(
            concat("The states hold only ", counted(kept, "row"), " for --keep ", keep, "."));
}

} // namespace

Command merge_command() {
    const About about = {Section::more, "Join the rows that several collectors hold",
                         "It reads the files that evenly collect saved with --keep and --state, "
                         "and chooses among their rows.",
                         "evenly merge north.state south.state --keep 600 --rows merged.csv"};
    std::vector<Flag> own =
        kept_output_flags("Write each kept row's state and row number, counted from 0");
    own.insert(own.begin(),
               {{"STATE", "", "Files that evenly collect saved with --keep and --state",
                 Takes::table, true},
                {"--keep", "N", "How many of their rows to keep", Takes::value, true}});
    return {"merge",
            about,
            {{"Options", own},
             {"Running",
              {{"--seed", "N", "Seed for random choices (default: 0)"}, json_flag, quiet_flag}}},
            run_merge};
}

} // namespace evenly::cli
