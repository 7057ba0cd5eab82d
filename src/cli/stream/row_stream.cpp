#include "stream/row_stream.hpp"

#include "data/features.hpp"
#include "files/stack.hpp"

#include <zlib.h>

#include <cmath>
#include <utility>

namespace evenly::cli {
namespace {

bool is_text_or_empty(const Column &column) {
    const std::optional<Matrix> numbers = as_floats(column);
    if (!numbers) return column.source().type == EVENLY_SOURCE_TEXT;
    for (int64_t row = 0; row < numbers->rows; ++row)
        if (!std::isnan(numbers->at(row, 0))) return false;
    return true;
}

// A few rows do not show that a column stays empty, or never repeats. Returns the names of those.
Names keep_unproven_columns(const Heading &heading, const Cells &cells, ColumnPlan &plan) {
    Names unproven;
    for (size_t i = 0; i < cells.columns.size(); ++i) {
        const size_t column = plan.selection.columns[i].place;
        int32_t &kind = plan.kinds[column]; // without --columns, sources stand in the file's order
        if (kind != EVENLY_KIND_AUTO || !is_text_or_empty(cells.columns[i])) continue;
        kind = EVENLY_KIND_FEATURE;
        unproven.push_back(heading.title(column));
    }
    return unproven;
}

// From now on the columns are read as they would be after a restart.
void settle(const Table &guessed, ColumnSet features, ColumnPlan &plan) {
    plan.options.like = std::move(features);
    if (guessed.all_columns() != static_cast<int32_t>(plan.order.size())) return; // it has lists
    auto chosen = plan.selection.columns.begin();
    for (size_t i = 0; i < plan.order.size(); ++i) {
        const int32_t kind = guessed.column(i).kind;
        // Columns without names go by position, so those that the guess left out must stay out.
        if (plan.names.empty() && kind == EVENLY_KIND_UNUSED) plan.kinds[i] = kind;
        if (chosen != plan.selection.columns.end() && chosen->place == plan.order[i])
            (chosen++)->is_spelled = kind != EVENLY_KIND_NUMBER;
    }
}

DataSource open_stream(Job &job, const std::optional<ColumnSet> &features, const Classes *classes) {
    check_stream_labels(job.arguments, classes);
    const Schema schema = {features.value_or(ColumnSet()), {}};
    return open_data(job, features ? &schema : nullptr, {}, true);
}

} // namespace

RowStream::RowStream(Job &job, const std::optional<ColumnSet> &features, const Classes *classes)
    : job_(job), source_(open_stream(job, features, classes)), labels_(job, source_.data, classes) {
}

bool RowStream::load(int64_t limit) {
    first_ = end_ = 0;
    loaded_ = source_.reader->load(limit);
    job_.summary.warn(reader().warnings);
    return loaded_ > 0;
}

int64_t RowStream::next_bad(int64_t from) const {
    const auto found = bad_.lower_bound(from);
    return found == bad_.end() ? loaded_ : found->first;
}

void RowStream::pass_over_first_bad() {
    const std::string fault = bad_.extract(bad_.begin()).mapped();
    if (!job_.arguments.has("--skip-bad-rows")) throw BadRow(fault, 0);
    ++bad_rows_;
    job_.warn_each(concat("Skipped a bad row: ", fault));
}

void RowStream::describe() {
    if (std::exchange(described_, true)) return;
    tell_of_columns(job_.summary, batch(), source_.unvouched);
    summarise_columns(job_.summary, batch(), false);
}

// Makes a table of the loaded rows that are not known to be bad. False if it finds another that is.
bool RowStream::take_good_rows() {
    Dataset &data = source_.data;
    std::vector<int64_t> good;
    std::vector<Cells> blocks;
    const std::vector<int32_t> kinds = data.plan.kinds;
    int64_t first = 0;
    try {
        for (; first < loaded_; first = next_bad(first) + 1) {
            const int64_t end = next_bad(first);
            if (end == first) continue;
            blocks.push_back(source_.reader->cells_of(data.plan.selection, first, end - first));
            for (int64_t row = first; row < end; ++row) good.push_back(row);
        }
        const Cells cells = join_cells(std::move(blocks), data.file);
        Names unproven;
        if (loaded_ < EVENLY_COLLECT_ROUND && !job_.arguments.has("--columns"))
            unproven = keep_unproven_columns(reader().heading, cells, data.plan);
        data.take(cells);
        job_.summary.warn(reader().warnings);
        if (!unproven.empty())
            job_.warn_now(concat(data.file, ": ", counted(cells.rows, "row"), " cannot show what ",
                                 "these columns hold, so they are used, an empty one as numbers: ",
                                 quote_some(unproven), ". Name them in --categories, --numbers, ",
                                 "--times or --ignore-columns"));
        return true;
    } catch (const BadRow &bad) {
        bad_.emplace(first < loaded_ ? first + bad.row : good.at(bad.row), bad.what());
        data.plan.kinds = kinds;
        return false;
    }
}

// The rows after a bad one have their say too, even if the run will end at it.
void RowStream::guess(const std::function<ColumnSet(const Dataset &)> &start) {
    do {
        if (static_cast<int64_t>(bad_.size()) < loaded_) continue;
        while (!bad_.empty()) pass_over_first_bad();
        if (!load(EVENLY_COLLECT_ROUND))
            throw Failure(concat(batch().file, " is empty: it has no ",
                                 bad_rows_ > 0 ? "good " : "", "rows"));
    } while (!take_good_rows());
    describe();
    settle(*batch().table, start(batch()), source_.data.plan);
}

bool RowStream::next(int64_t limit, const std::function<void(const Dataset &)> &use) {
    Dataset &data = source_.data;
    for (first_ = end_;;) {
        if (first_ == loaded_ && !load(limit)) {
            labels_.check_end(data, good_rows_);
            return false;
        }
        end_ = std::min(next_bad(first_), first_ + limit);
        if (end_ == first_) {
            pass_over_first_bad();
            ++first_;
            continue;
        }
        try {
            const Cells cells =
                source_.reader->cells_of(data.plan.selection, first_, end_ - first_);
            job_.summary.warn(reader().warnings);
            data.take(cells);
            labels_.take(data, cells, good_rows_);
            describe();
            data.blame([&] { use(data); });
            good_rows_ += cells.rows;
            return true;
        } catch (const BadRow &bad) {
            bad_.emplace(first_ + bad.row, bad.what());
        } catch (const Error &error) {
            if (error.row() < 0 || error.row() >= end_ - first_) throw;
            bad_.emplace(first_ + error.row(), error.what());
        }
    }
}

int64_t RowStream::last_row_checksum() const {
    std::string text;
    for (const double value : batch().table->read(batch().rows.rows - 1, 1))
        text += std::isnan(value) ? "," : exact(value) + ",";
    return crc32_z(0, reinterpret_cast<const Bytef *>(text.data()), text.size());
}

} // namespace evenly::cli
