// CSV and its relatives as a table.
#include "failure.hpp"
#include "files/column_builder.hpp"
#include "files/header_width.hpp"
#include "files/row_reader.hpp"
#include "files/table.hpp"
#include "files/totals.hpp"

#include <cmath>
#include <functional>

namespace evenly::cli {
namespace {

// Bare lines such as 3,25 are two whole numbers, or one with a decimal comma. A zero that leads the
// second, as in 3,05, makes the latter too likely for a warning to do.
void check_bare_pairs(const std::string &file, const FirstRecords &sample, Names &warnings) {
    bool leading_zero = false;
    for (const Record &record : sample.records) {
        if (record.size() != 2 || !is_plain_integer(record[0]) || record[1].empty() ||
            record[1].find_first_not_of("0123456789") != std::string_view::npos)
            return;
        leading_zero = leading_zero || (record[1].size() > 1 && record[1][0] == '0');
    }
    const std::string message = concat(file, ": each line may be two whole numbers, or one with a ",
                                       "decimal comma; give --decimal point or --decimal comma");
    if (leading_zero) throw Failure(message);
    warnings.push_back(message + ". They were read as two");
}

class TextTable final : public TableReader {
  public:
    TextTable(Input &input, TextFormat format, bool live)
        : format_(std::move(format)), live_(live), sample_(sample_records(input, format_, live)) {
        widen_r_header(input.name(), sample_, format_, warnings);
        layout_ = find_layout(input.name(), sample_, format_);
        refuse_names_above_one_cell(input.name(), sample_, layout_, format_);
        heading = {input.name(), Format::text, layout_.width, layout_.names, Names(layout_.width)};
        warnings.insert(warnings.end(), layout_.warnings.begin(), layout_.warnings.end());
        if (sample_.delimiter == ',' && layout_.names.empty() && !format_.delimiter &&
            !format_.decimal)
            check_bare_pairs(heading.file, sample_, warnings);
        for (const Record &record : sample_.records)
            for (size_t i = 0; record.line >= layout_.first_line && i < layout_.width; ++i)
                if (!layout_.numeric[i] && heading.text_samples[i].empty() &&
                    !marks_missing(record[i]) && !resembles_number(record[i]))
                    heading.text_samples[i] = record[i];
        reader_ = std::make_unique<RowReader>(std::move(input), sample_.delimiter, layout_);
    }

    Cells read_some(const ColumnChoice &selection, int64_t limit) override {
        if (rows_read_ == 0) find_style(selection);
        const size_t width = selection.columns.size();
        totals_.resize(width);
        std::vector<ColumnBuilder> builders;
        builders.reserve(width);
        for (const ChosenColumn &column : selection.columns)
            builders.emplace_back(style_, column.is_spelled || !layout_.numeric[column.place]);
        std::vector<double> values;
        Cells cells;
        cells.text.file = heading.file;
        batch_.clear();
        int64_t &rows = cells.rows;
        const auto may_wait = [&] {
            return !live_ || rows == 0 ||
                   (selection.waits && std::any_of(builders.begin(), builders.end(),
                                                   std::mem_fn(&ColumnBuilder::has_words)));
        };
        for (; rows < limit && next_row(may_wait()); ++rows) {
            for (size_t i = 0; i < width; ++i) {
                values.push_back(builders[i].add(record_[selection.columns[i].place]));
                totals_[i].add(std::isfinite(values.back()) ? values.back() : 0);
            }
            if (selection.text) cells.text.add(value(record_, *selection.text), record_.line);
            cells.origins.add(rows, heading.file, rows_read_ - 1, record_.line);
            if (rows_read_ == 1) refuse_second_header(selection);
            if (live_) batch_.push_back(record_);
        }
        cells.columns = columns_of(Matrix::own(std::move(values), rows, width));
        for (size_t i = 0; i < width; ++i) {
            const ChosenColumn &column = selection.columns[i];
            if (const auto cell = builders[i].misstyled(); cell && !column.is_spelled)
                refuse_style(cells.origins.where(cell->second), column.place, cell->first);
            cells.columns[i] = std::move(builders[i]).finish(cells.columns[i]);
        }
        return cells;
    }

    Line header_line() const override {
        Line line = layout_.header ? as_written(*layout_.header) : Line::none();
        line.delimiter = sample_.delimiter;
        line.start = sample_.byte_order_mark;
        return line;
    }

    Line row_line(int64_t row) const override { return as_written(batch_[row]); }

    RowValues row_values(int64_t row) const override {
        RowValues values;
        for (size_t column = 0; column < layout_.width; ++column)
            values.cells.push_back(value(batch_[row], column));
        return values;
    }

  private:
    void find_style(const ColumnChoice &selection) {
        Columns measured;
        for (const ChosenColumn &column : selection.columns)
            if (!column.is_spelled) measured.push_back(column.place);
        style_ = find_number_style(heading.file, sample_, layout_.first_line, measured, format_,
                                   warnings);
    }

    Line as_written(const Record &record) const {
        return {split_as_written(record.written, sample_.delimiter), sample_.delimiter,
                std::string(record.line_end)};
    }

    bool next_row(bool may_wait) {
        if (reader_->ended()) return false;
        if (!reader_->next(record_, may_wait)) {
            if (reader_->ended()) check_for_totals();
            return false;
        }
        const size_t filled = record_.filled_size();
        if ((filled > 0 && record_.size() < layout_.width) || filled > layout_.width)
            refuse_width();
        note_gap();
        ++rows_read_;
        last_line_ = record_.line;
        return true;
    }

    void check_for_totals() {
        const size_t sums = std::count_if(totals_.begin(), totals_.end(),
                                          [](const auto &total) { return total.ends_in_total(); });
        if (sums == 0) return;
        const std::string message =
            concat(heading.file, ", line ", last_line_,
                   " looks like a row of totals, as it holds the sum of the rows above; remove it");
        // One column may add up by chance, and a stream has passed the row on already.
        if (sums >= 2 && !live_) throw Failure(message);
        warnings.push_back(message);
    }

    // In a single column, a blank line may stand for a missing value. Skipping it moves every later
    // result up by one.
    void note_gap() {
        const int64_t blank_line = last_line_ + 1;
        if (layout_.width > 1 || rows_read_ == 0 || record_.line == blank_line || noted_gap_)
            return;
        noted_gap_ = true;
        warnings.push_back(concat(heading.file, ", line ", blank_line, " is blank. Blank lines ",
                                  "are skipped: they have no result and no row number"));
    }

    [[noreturn]] void refuse_width() const {
        throw Failure(concat(heading.file, ", line ", record_.line, " (row ", rows_read_, ") has ",
                             counted(record_.size(), "cell"), " where the table has ",
                             counted(layout_.width, "column"), "; it starts with ",
                             quote(record_[0]), ". Mend or remove the line, or give --delimiter"));
    }

    // With a decimal comma, 1,10 is the label 1.10.
    std::string value(const Record &record, size_t column) const {
        std::string cell(record.verbatim(column));
        if (layout_.numeric[column] && (style_.decimal == ',' || sample_.delimiter != ',') &&
            cell.find(',') != std::string_view::npos)
            if (const auto number = parse_number(cell, {format_.decimal.value_or(','), true})) {
                std::replace(cell.begin(), cell.end(), ',', '.');
                if (parse_number(cell) != number) cell = exact(*number); // it had groups of digits
            }
        return cell;
    }

    [[noreturn]] void refuse_style(const std::string &place, size_t column,
                                   const std::string &cell) const {
        throw Failure(
            concat(place, ", column ", quote(heading.title(column)), ": ", quote(cell),
                   " is not a number with a decimal ", style_.decimal == '.' ? "point" : "comma",
                   style_.grouped ? "" : " and no thousands separator", "; give --decimal ",
                   parse_number(cell, {'.', true}) ? "point" : "comma",
                   ", and write the whole file that way, or name it in --categories"));
    }

    // Such as a line of units: it has a word above each column of numbers.
    void refuse_second_header(const ColumnChoice &selection) const {
        std::optional<size_t> first;
        for (const ChosenColumn &column : selection.columns) {
            const std::string_view cell = record_[column.place];
            if (!layout_.numeric[column.place] || column.is_spelled) continue;
            if (resembles_number(cell) || format_.is_marker(cell)) return;
            if (!first && !marks_missing(cell) && !recurs(column.place)) first = column.place;
        }
        if (!first || format_.header_line) return;
        throw Failure(
            concat(heading.file, ", line ", record_.line, " (row 0), column ",
                   quote(heading.title(*first)), ": ", quote(record_[*first]),
                   " is not a number; correct it. If the header takes several lines, give ",
                   format_.header_flag, " with the line of the names"));
    }

    bool recurs(size_t column) const {
        return std::any_of(sample_.records.begin(), sample_.records.end(),
                           [&](const Record &below) {
                               return below.line > record_.line && below[column] == record_[column];
                           });
    }

    TextFormat format_;
    bool live_;
    FirstRecords sample_;
    Layout layout_;
    NumberStyle style_;
    std::unique_ptr<RowReader> reader_;
    Record record_;
    std::vector<Record> batch_;
    std::vector<RunningTotal> totals_;
    int64_t rows_read_ = 0;
    int64_t last_line_ = 0;
    bool noted_gap_ = false;
};

} // namespace

std::unique_ptr<TableReader> open_text_table(Input input, const TextFormat &format, bool live) {
    return std::make_unique<TextTable>(input, format, live);
}

} // namespace evenly::cli
