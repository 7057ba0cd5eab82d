#include "stream/keeper.hpp"

#include <algorithm>
#include <filesystem>

namespace evenly::cli {

Keeper::Keeper(Job &job, const Collector &collector, Attachment &held, bool resumed,
               const TableReader &reader)
    : job_(job), collector_(collector), held_(held), has_state_(job.arguments.has("--state")),
      in_slots_(collector.info().slots > 0),
      // A later run may ask for the rows of a state.
      holds_cells_(rows_output(job) != nullptr ||
                   (has_state_ && (in_slots_ || collector.info().lookback > 0))),
      outputs_(KeptOutput::all(job, held.form)) {
    if (holds_cells_) {
        const RowForm own = RowForm::of(reader);
        if (!held.holds_cells() && !held.form.has_columns_of(own)) held.form = own;
        Names warnings;
        places_ = held.form.admit(own, reader.heading.file, warnings);
        job.summary.warn(warnings);
    }
    if (in_slots_) return;
    for (const KeptOutput &output : outputs_)
        outlets_.emplace_back(output, held.backlogs[output.content()], has_state_, resumed);
}

// `first` is the number of the batch's first row.
HeldRow Keeper::hold(const RowStream &stream, int64_t number, int64_t first) const {
    HeldRow row = {number};
    if (number < first) {
        const std::deque<HeldRow> &recent = held_.recent;
        const size_t back = first - number;
        const bool is_held = back <= recent.size() && recent[recent.size() - back].number == number;
        return is_held ? recent[recent.size() - back] : row;
    }
    if (holds_cells_)
        held_.form.fill(row, stream.line(number - first), stream.values(number - first), places_);
    return row;
}

void Keeper::take(const std::vector<evenly_decision> &decisions, const RowStream &stream) {
    const evenly_collector_info info = collector_.info();
    const int64_t first = info.rows - static_cast<int64_t>(decisions.size());
    const Collector::Kept kept = collector_.kept(decisions);
    for (size_t i = 0; i < kept.rows.size(); ++i) {
        HeldRow row = hold(stream, kept.rows[i], first);
        if (!in_slots_) {
            row.probability = kept.probabilities[i];
            missing_ += row.has_cells() ? 0 : 1;
            for (Outlet &outlet : outlets_) outlet.add(row);
        } else if (holds_cells_) {
            held_.slots.resize(std::max<size_t>(held_.slots.size(), kept.slots[i] + 1));
            held_.slots[kept.slots[i]] = std::move(row);
        }
    }
    std::deque<HeldRow> &recent = held_.recent;
    for (int64_t number = std::max(first, info.rows - info.waiting);
         holds_cells_ && number < info.rows; ++number)
        recent.push_back(hold(stream, number, first));
    while (static_cast<int64_t>(recent.size()) > info.waiting) recent.pop_front();
    if (has_state_) held_.last_row_checksum = stream.last_row_checksum();
    unsaved_ = true;
}

void Keeper::pass_on() {
    try {
        for (Outlet &outlet : outlets_) outlet.pass_on();
    } catch (const WriteFailure &) {
        save(); // with the rows that could not leave, for the next run
        throw;
    }
}

void Keeper::save_if_due(Clock::duration time_between_saves) {
    const auto is_full = [](const Outlet &outlet) { return outlet.is_full(); };
    if (Clock::now() - last_save_ >= time_between_saves ||
        std::any_of(outlets_.begin(), outlets_.end(), is_full))
        save();
}

void Keeper::write_state() {
    Output state(job_.arguments.text("--state"));
    state.write(collector_.save(held_.bytes()));
    state.commit();
}

void Keeper::save() {
    if (!has_state_ || !unsaved_) return;
    for (Outlet &outlet : outlets_) outlet.before_save();
    write_state();
    bool added = false;
    for (Outlet &outlet : outlets_) added = outlet.after_save() || added;
    if (added) write_state(); // or a file of another name would get those rows again
    unsaved_ = false;
    last_save_ = Clock::now();
}

// In the order of the stream.
void Keeper::write_reservoir() {
    const Collector::Held reservoir = collector_.read();
    std::vector<HeldRow> rows;
    for (size_t slot = 0; slot < reservoir.rows.size(); ++slot) {
        HeldRow &row = rows.emplace_back(held_.in_slot(slot, reservoir.rows[slot]));
        row.probability = reservoir.probabilities[slot];
        missing_ += row.has_cells() ? 0 : 1;
    }
    std::sort(rows.begin(), rows.end(),
              [](const HeldRow &a, const HeldRow &b) { return a.number < b.number; });
    for (const KeptOutput &output : outputs_) output.write_whole(rows);
}

// If any output's name is taken, all get the first prefix that is free for all.
void Keeper::spare_earlier_files() {
    namespace fs = std::filesystem;
    std::vector<Output *> files;
    for (const KeptOutput &output : outputs_)
        if (!output.output().is_stream()) files.push_back(&output.output());
    std::string prefix;
    const auto name_of = [&](const Output *file) {
        return prefix + fs::u8path(file->target()).filename().string();
    };
    const auto is_taken = [&](const Output *file) {
        return fs::exists(fs::u8path(file->target()).replace_filename(fs::u8path(name_of(file))));
    };
    for (int count = 1; std::any_of(files.begin(), files.end(), is_taken); ++count)
        prefix = concat("partial-", count, "-");
    if (prefix.empty()) return;
    for (Output *file : files) {
        job_.summary.warn(concat("The input was not read to its end, so ", file->path(),
                                 " is left as it was, and the result is in ", name_of(file), "."));
        file->divert(name_of(file));
    }
}

void Keeper::finish(bool complete) {
    save();
    if (in_slots_) write_reservoir();
    const auto waiting = [this] {
        size_t count = 0;
        for (const Backlog &backlog : held_.backlogs) count = std::max(count, backlog.rows.size());
        return count;
    };
    unsaved_ = waiting() > 0;
    for (Outlet &outlet : outlets_) outlet.finish();
    for (const KeptOutput &output : outputs_) output.output().finish();
    if (!complete && !has_state_) spare_earlier_files();
    for (const KeptOutput &output : outputs_) output.output().commit();
    save();
    warn_of_missing_rows(job_, missing_);
    if (waiting() > 0)
        job_.summary.warn(
            concat("The state still holds ", counted(waiting(), "kept row"),
                   " for an output of an earlier run; give that flag again to get them."));
}

} // namespace evenly::cli
