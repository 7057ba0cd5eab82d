#include "stream/kept_output.hpp"

#include "files/npy.hpp"
#include "files/writers.hpp"
#include "selection/kept_rows.hpp"

namespace evenly::cli {
namespace {

bool passes_rows(Job &job) { return job.arguments.has("-o") && job.output().is_standard_output(); }

Names joined(Names first, const Names &second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

template <class T> std::string spelled(T value, bool in_array) {
    if (in_array) return {reinterpret_cast<const char *>(&value), sizeof value};
    return cell_text(value) + "\n";
}

} // namespace

std::vector<Flag> kept_output_flags(const std::string &help_for_numbers) {
    return {{"-o", "FILE",
             help_for_numbers + ", to .npy or .csv. With -, print the rows themselves",
             Takes::table_output},
            rows_flag,
            verbatim_flag,
            {"--annotate", "",
             "Start each kept row with its number in the stream and its chance of being kept",
             Takes::nothing},
            {"--probabilities", "FILE", "Also write each kept row's chance of being kept",
             Takes::table_output}};
}

void check_kept_outputs(Job &job) {
    const Arguments &arguments = job.arguments;
    arguments.require_any_of({"-o", "--rows"});
    if (rows_output(job) == nullptr)
        arguments.refuse(Names{"--verbatim", "--annotate"}, "without --rows or -o -");
    if (passes_rows(job))
        arguments.refuse(Names{"--rows"}, "with -o -, which writes the rows already");
}

Output *rows_output(Job &job) {
    if (passes_rows(job)) return &job.output();
    return job.arguments.has("--rows") ? &job.output("--rows") : nullptr;
}

std::vector<KeptOutput> KeptOutput::all(Job &job, const RowForm &form, bool merged) {
    std::vector<KeptOutput> outputs;
    if (Output *output = rows_output(job)) outputs.push_back({job, *output, of_rows, form, merged});
    if (job.arguments.has("-o") && !passes_rows(job))
        outputs.push_back({job, job.output(), of_numbers, form, merged});
    if (job.arguments.has("--probabilities"))
        outputs.push_back({job, job.output("--probabilities"), of_probabilities, form, merged});
    return outputs;
}

KeptOutput::KeptOutput(const Job &job, Output &output, Content content, const RowForm &form,
                       bool merged)
    : arguments_(job.arguments), output_(output), content_(content), form_(form), merged_(merged) {
    if (!arguments_.has("--annotate")) return;
    if (merged) note_names_ = {"evenly_state"};
    note_names_ = joined(note_names_, {"evenly_row", "evenly_probability"});
}

Names KeptOutput::notes_on(const HeldRow &row) const {
    if (note_names_.empty()) return {};
    return joined(merged_ ? Names{cell_text(row.state)} : Names(),
                  {cell_text(row.number), cell_text(row.probability)});
}

bool KeptOutput::is_array() const { return is_npy(output_); }

bool KeptOutput::can_grow() const {
    if (is_array()) return !output_.is_stream() && !has_gzip_name(output_.path());
    return !is_parquet(output_);
}

std::string KeptOutput::header(int64_t count) const {
    if (is_array()) return npy_header(content_ == of_numbers ? 'i' : 'f', {count});
    if (content_ != of_rows) return content_ == of_numbers ? "row\n" : "probability\n";
    if (note_names_.empty() || form_.names.empty()) return text_of(arguments_, form_.header);
    Line line = form_.regular_header();
    line.cells = joined(note_names_, line.cells);
    return text_of(arguments_, line);
}

std::string KeptOutput::body(const HeldRow &row) const {
    if (content_ == of_numbers) return spelled(row.number, is_array());
    if (content_ == of_probabilities) return spelled(row.probability, is_array());
    if (!row.has_cells()) return "";
    Line line = row.line();
    if (!note_names_.empty() || line.cells.size() < form_.width) {
        line = form_.regular(std::move(line));
        line.cells = joined(notes_on(row), line.cells);
    }
    return text_of(arguments_, line);
}

std::string KeptOutput::body(const std::vector<HeldRow> &rows) const {
    std::string bytes;
    for (const HeldRow &row : rows) bytes += body(row);
    return bytes;
}

void KeptOutput::write_parquet(const std::vector<HeldRow> &rows) const {
    std::vector<RowValues> all;
    for (const HeldRow &row : rows) {
        if (!row.has_cells()) continue;
        RowValues &values = all.emplace_back(row.all_values());
        values.cells.resize(form_.width);
        values.cells = joined(notes_on(row), values.cells);
    }
    write_parquet_rows(output_, joined(note_names_, names_or_numbers(form_.names, form_.width)),
                       std::move(all));
}

void KeptOutput::write_whole(const std::vector<HeldRow> &rows) const {
    if (content_ == of_rows) {
        if (is_parquet(output_)) return write_parquet(rows);
        output_.write(header(0));
        for (const HeldRow &row : rows) output_.write(body(row));
        return;
    }
    std::vector<int64_t> numbers;
    std::vector<double> probabilities;
    for (const HeldRow &row : rows) {
        if (merged_) numbers.push_back(row.state);
        numbers.push_back(row.number);
        probabilities.push_back(row.probability);
    }
    if (content_ == of_probabilities) return write_values(output_, "probability", probabilities);
    if (merged_) return write_table(output_, {"state", "row"}, numbers);
    write_values(output_, "row", numbers);
}

void warn_of_missing_rows(Job &job, int64_t count) {
    const Output *output = rows_output(job);
    if (output == nullptr || count == 0) return;
    job.summary.warn(concat(
        output->is_standard_output() ? "The output" : output->path(), " lacks ",
        counted(count, "kept row"), ": a state that an earlier release or another program saved ",
        "holds only their numbers. Numbers and probabilities are written for all; --annotate puts ",
        "them beside each row."));
}

} // namespace evenly::cli
