// CSV and its relatives as a table.
#include "failure.hpp"
#include "files/header_width.hpp"
#include "files/row_reader.hpp"
#include "files/table.hpp"
#include "files/totals.hpp"

#include <cmath>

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

class TextTable final : public Table {
  public:
    TextTable(Input &input, TextFormat format, bool live)
        : format_(std::move(format)), live_(live), sample_(sample_records(input, format_, live)) {
        widen_r_header(input.name(), sample_, format_, warnings);
        layout_ = find_layout(input.name(), sample_, format_);
        refuse_names_above_one_cell(input.name(), sample_, layout_, format_);
        heading = {input.name(), false, layout_.width, layout_.names, Names(layout_.width)};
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
        if (rows_read_ == 0)
            style_ = find_number_style(heading.file, sample_, layout_.first_line, selection.numbers,
                                       format_, warnings);
        totals_.resize(selection.numbers.size());
        std::vector<double> values;
        TextColumn text;
        text.file = heading.file;
        batch_.clear();
        int64_t rows = 0;
        for (; rows < limit && next_row(!live_ || rows == 0); ++rows) {
            for (size_t i = 0; i < totals_.size(); ++i) {
                values.push_back(number(selection.numbers[i]));
                totals_[i].add(values.back());
            }
            if (selection.text) text.add(label(*selection.text), record_.line);
            if (live_) batch_.push_back(record_);
        }
        return {Matrix::own(std::move(values), rows, selection.numbers.size()), std::move(text)};
    }

    Line header_line() const override {
        Line line = layout_.header ? as_written(*layout_.header) : Line::none();
        line.delimiter = sample_.delimiter;
        line.start = sample_.byte_order_mark;
        return line;
    }

    Line row_line(int64_t row) const override { return as_written(batch_[row]); }

  private:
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

    double number(size_t column) const {
        const auto value = parse_number(record_[column], style_);
        if (!value || !std::isfinite(*value)) refuse_cell(column, value);
        return *value;
    }

    // With a decimal comma, 1,10 is the label 1.10.
    std::string label(size_t column) const {
        std::string cell(record_.verbatim(column));
        if (layout_.numeric[column] && (style_.decimal == ',' || sample_.delimiter != ',') &&
            cell.find(',') != std::string_view::npos)
            if (const auto value = parse_number(cell, {format_.decimal.value_or(','), true})) {
                std::replace(cell.begin(), cell.end(), ',', '.');
                if (parse_number(cell) != value) cell = exact(*value); // it had groups of digits
            }
        return cell;
    }

    [[noreturn]] void refuse_cell(size_t column, std::optional<double> value) const {
        const std::string_view cell = record_[column];
        const std::string place =
            concat(heading.file, ", line ", record_.line, " (row ", rows_read_ - 1, "), column ",
                   quote(heading.title(column)));
        const char *remedy = "; drop or impute it, or leave the column out with --ignore-columns";
        if (cell.empty()) throw Failure(concat(place, " is empty", remedy));
        if (value)
            throw Failure(concat(place, std::isnan(*value) ? " is NaN" : " is infinite", remedy));
        if (marks_missing(cell)) throw Failure(concat(place, " is missing: ", quote(cell), remedy));

        const std::string problem = concat(place, ": ", quote(cell), " is not a number");
        if (resembles_number(cell))
            throw Failure(
                concat(problem, " with a decimal ", style_.decimal == '.' ? "point" : "comma",
                       style_.grouped ? "" : " and no thousands separator", "; give --decimal ",
                       parse_number(cell, {'.', true}) ? "point" : "comma",
                       ", and write the whole file that way"));
        if (rows_read_ > 1 || format_.header_line)
            throw Failure(
                concat(problem, "; correct it, or leave the column out with --ignore-columns"));
        throw Failure(concat(problem, "; correct it. If the header takes several lines, give ",
                             format_.header_flag, " with the line of the names"));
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

std::unique_ptr<Table> open_text_table(Input input, const TextFormat &format, bool live) {
    return std::make_unique<TextTable>(input, format, live);
}

} // namespace evenly::cli
