// CSV and its relatives as a table.
#include "failure.hpp"
#include "files/column_builder.hpp"
#include "files/growing_matrix.hpp"
#include "files/header_width.hpp"
#include "files/later_header.hpp"
#include "files/read_ahead.hpp"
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

// Rows on their way to being Cells.
struct Gathered {
    const ColumnChoice &selection;
    int64_t first_row; // in the file
    std::vector<ColumnBuilder> builders;
    GrowingMatrix matrix;
    Cells cells;
};

class TextTable final : public TableReader {
  public:
    TextTable(Input input, TextFormat format, bool live)
        : input_(std::move(input)), format_(std::move(format)), live_(live),
          sample_(sample_records(input_, format_, live)) {
        widen_r_header(input_.name(), sample_, format_, warnings);
        layout_ = find_layout(input_.name(), sample_, format_);
        refuse_names_above_one_cell(input_.name(), sample_, layout_, format_);
        heading = {input_.name(), Format::text, layout_.width, layout_.names, Names(layout_.width)};
        warnings.insert(warnings.end(), layout_.warnings.begin(), layout_.warnings.end());
        if (sample_.delimiter == ',' && layout_.names.empty() && !format_.delimiter &&
            !format_.decimal)
            check_bare_pairs(heading.file, sample_, warnings);
        for (const Record &record : sample_.records)
            for (size_t i = 0; record.line >= layout_.first_line && i < layout_.width; ++i)
                if (!layout_.numeric[i] && heading.text_samples[i].empty() &&
                    !marks_missing(record[i]) && !resembles_number(record[i]))
                    heading.text_samples[i] = record[i];
    }

    Cells read_all(const ColumnChoice &selection) override {
        if (live_ || reader_) return TableReader::read_all(selection);
        Gathered rows = start(selection, 0);
        const auto ahead = std::make_shared<ReadAhead>(
            std::move(input_),
            PlainRows(sample_.delimiter, layout_.width, selection, rows.builders), format_.threads);
        start_reader({heading.file, ahead});
        while (next_row(true)) {
            add_record(record_, rows);
            if (reader_->is_caught_up()) add_plain_rows(*ahead, rows);
        }
        const size_t width = selection.columns.size();
        for (size_t i = 0; i < width && rows.cells.rows > 0; ++i)
            totals_[i] = RunningTotal::of(rows.matrix.data() + i, rows.cells.rows, width);
        Cells cells = finish(std::move(rows));
        check_for_totals();
        return cells;
    }

    // What ends the input comes only after the rows before it.
    int64_t load(int64_t limit) override {
        if (ending_) std::rethrow_exception(ending_);
        if (!reader_) start_reader(std::move(input_));
        batch_.clear();
        int64_t rows = 0;
        try {
            for (; rows < limit && next_row(rows == 0); ++rows) batch_.push_back(record_);
        } catch (const WriteFailure &) { // of a save while the pipe was idle
            throw;
        } catch (const std::exception &) {
            if (rows == 0) throw;
            ending_ = std::current_exception();
        }
        if (rows == 0) check_for_totals();
        return rows;
    }

    Cells cells_of(const ColumnChoice &selection, int64_t first, int64_t count) override {
        Gathered rows = start(selection, rows_read_ - static_cast<int64_t>(batch_.size()) + first);
        for (int64_t i = 0; i < count; ++i) {
            const double *values = add_record(batch_[first + i], rows);
            if (rows.first_row + i < rows_totalled_) continue;
            for (RunningTotal &total : totals_) total.add(*values++);
            rows_totalled_ = rows.first_row + i + 1;
        }
        return finish(std::move(rows));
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
            values.cells.push_back(value(batch_[row].verbatim(column), column));
        return values;
    }

  private:
    void start_reader(Input input) {
        reader_ = std::make_unique<RowReader>(std::move(input), sample_.delimiter, layout_,
                                              format_.skips_bad_rows);
    }

    Gathered start(const ColumnChoice &selection, int64_t first_row) {
        if (!has_style_) find_style(selection);
        totals_.resize(selection.columns.size());
        Gathered rows = {selection, first_row, {}, GrowingMatrix(selection.columns.size()), {}};
        rows.builders.reserve(selection.columns.size());
        for (const ChosenColumn &column : selection.columns)
            rows.builders.emplace_back(style_, column.is_spelled || !layout_.numeric[column.place],
                                       usual_decimals_[column.place]);
        rows.cells.text.file = heading.file;
        return rows;
    }

    // Gives its numbers.
    const double *add_record(const Record &record, Gathered &rows) const {
        const ColumnChoice &selection = rows.selection;
        const int64_t row = rows.cells.rows;
        if (const auto fault = find_fault(record, rows.first_row + row, selection))
            throw BadRow(*fault, row);
        double *values = rows.matrix.add_row();
        for (size_t i = 0; i < selection.columns.size(); ++i)
            values[i] = rows.builders[i].add(record[selection.columns[i].place], row);
        end_row(selection.text ? record.verbatim(*selection.text) : "", record.line, rows);
        return values;
    }

    // As many as come next.
    void add_plain_rows(ReadAhead &ahead, Gathered &rows) {
        while (const Piece::Line *line = ahead.take_plain_row()) {
            const Piece &piece = ahead.piece();
            double *values = rows.matrix.add_row();
            std::copy_n(piece.values.data() + line->first_value, rows.builders.size(), values);
            for (size_t i = 0; i < line->spelled; ++i) {
                const auto [column, cell] = piece.spelled[line->first_spelled + i];
                if (std::isnan(values[column]))
                    values[column] = rows.builders[column].add(cell, rows.cells.rows);
                else
                    rows.builders[column].add_number(cell, values[column], rows.cells.rows);
            }
            ++rows_read_;
            last_line_ = reader_->pass_line();
            end_row(line->label, last_line_, rows);
        }
    }

    void end_row(std::string_view label, int64_t line, Gathered &rows) const {
        Cells &cells = rows.cells;
        if (const auto column = rows.selection.text) cells.text.add(value(label, *column), line);
        cells.origins.add(cells.rows, heading.file, rows.first_row + cells.rows, line);
        ++cells.rows;
    }

    Cells finish(Gathered rows) const {
        Cells &cells = rows.cells;
        cells.columns = columns_of(std::move(rows.matrix).finish());
        for (size_t i = 0; i < rows.builders.size(); ++i) {
            const ChosenColumn &column = rows.selection.columns[i];
            if (const auto cell = rows.builders[i].misstyled(cells.rows);
                cell && !column.is_spelled)
                throw BadRow(
                    style_fault(cells.origins.where(cell->second), column.place, cell->first),
                    cell->second);
            cells.columns[i] = std::move(rows.builders[i]).finish(cells.columns[i]);
        }
        return std::move(cells);
    }

    void find_style(const ColumnChoice &selection) {
        Columns measured;
        for (const ChosenColumn &column : selection.columns)
            if (!column.is_spelled) measured.push_back(column.place);
        style_ = find_number_style(heading.file, sample_, layout_.first_line, measured, format_,
                                   warnings);
        usual_decimals_.resize(layout_.width);
        for (const size_t column : measured)
            if (layout_.numeric[column])
                usual_decimals_[column] =
                    find_usual_decimals(sample_, layout_.first_line, column, style_);
        has_style_ = true;
    }

    Line as_written(const Record &record) const {
        return {split_as_written(record.written, sample_.delimiter), sample_.delimiter,
                std::string(record.line_end)};
    }

    bool next_row(bool may_wait) {
        if (reader_->ended() || !reader_->next(record_, may_wait)) return false;
        if (live_) refuse_other_order(heading.file, layout_, record_);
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

    std::optional<std::string> find_fault(const Record &record, int64_t row,
                                          const ColumnChoice &selection) const {
        if (!record.fault.empty()) return record.fault;
        const auto at_line = [&](const auto &...words) {
            return concat(heading.file, ", line ", record.line, words...);
        };
        if (format_.skips_bad_rows && !record.is_ended)
            return at_line(" has no line end, so it may be cut short");
        const size_t filled = record.filled_size();
        if ((filled > 0 && record.size() < layout_.width) || filled > layout_.width)
            return at_line(" (row ", row, ") has ", counted(record.size(), "cell"),
                           " where the table has ", counted(layout_.width, "column"),
                           "; it starts with ", quote(record[0]),
                           ". Mend or remove the line, or give --delimiter");
        if (live_ && repeats_header(layout_, record))
            return at_line(" repeats the header; remove it");
        const auto column = row == 0 ? find_second_header(record, selection) : std::nullopt;
        if (!column) return {};
        return at_line(" (row 0), column ", quote(heading.title(*column)), ": ",
                       quote(record[*column]),
                       " is not a number; correct it. If the header takes several lines, give ",
                       format_.header_flag, " with the line of the names");
    }

    // With a decimal comma, 1,10 is the label 1.10.
    std::string value(std::string_view verbatim, size_t column) const {
        std::string cell(verbatim);
        if (layout_.numeric[column] && (style_.decimal == ',' || sample_.delimiter != ',') &&
            cell.find(',') != std::string_view::npos)
            if (const auto number = parse_number(cell, {format_.decimal.value_or(','), true})) {
                std::replace(cell.begin(), cell.end(), ',', '.');
                if (parse_number(cell) != number) cell = exact(*number); // it had groups of digits
            }
        return cell;
    }

    std::string style_fault(const std::string &place, size_t column,
                            const std::string &cell) const {
        const std::string start =
            concat(place, ", column ", quote(heading.title(column)), ": ", quote(cell));
        if (has_accounting_sign(cell))
            return start + " may be a negative number; write those with a minus in front, or name "
                           "the column in --categories";
        return concat(start, " is not a number with a decimal ",
                      style_.decimal == '.' ? "point" : "comma",
                      style_.grouped ? "" : " and no thousands separator", "; give --decimal ",
                      parse_number(cell, {'.', true}) ? "point" : "comma",
                      ", and write the whole file that way, or name it in --categories");
    }

    // Such as a line of units: it has a word above each column of numbers. Gives the first of them.
    std::optional<size_t> find_second_header(const Record &record,
                                             const ColumnChoice &selection) const {
        std::optional<size_t> first;
        for (const ChosenColumn &column : selection.columns) {
            const std::string_view cell = record[column.place];
            if (!layout_.numeric[column.place] || column.is_spelled) continue;
            if (resembles_number(cell) || format_.is_marker(cell)) return {};
            if (!first && !marks_missing(cell) && !recurs(record, column.place))
                first = column.place;
        }
        return format_.header_line ? std::nullopt : first;
    }

    bool recurs(const Record &record, size_t column) const {
        return std::any_of(sample_.records.begin(), sample_.records.end(),
                           [&](const Record &below) {
                               return below.line > record.line && below[column] == record[column];
                           });
    }

    Input input_; // until there is a reader
    TextFormat format_;
    bool live_;
    FirstRecords sample_;
    Layout layout_;
    NumberStyle style_;
    std::vector<size_t> usual_decimals_;
    bool has_style_ = false;
    std::unique_ptr<RowReader> reader_;
    Record record_;
    std::vector<Record> batch_;
    std::exception_ptr ending_;
    std::vector<RunningTotal> totals_;
    int64_t rows_totalled_ = 0;
    int64_t rows_read_ = 0;
    int64_t last_line_ = 0;
    bool noted_gap_ = false;
};

} // namespace

std::unique_ptr<TableReader> open_text_table(Input input, const TextFormat &format, bool live) {
    return std::make_unique<TextTable>(std::move(input), format, live);
}

} // namespace evenly::cli
