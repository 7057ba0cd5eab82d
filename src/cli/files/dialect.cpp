#include "files/dialect.hpp"

#include "failure.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace evenly::cli {
namespace {

constexpr int64_t sampled_lines = 200;
constexpr size_t sampled_bytes = size_t{1} << 18; // of very wide rows, a few are enough
constexpr int64_t fewest_sampled_lines = 16;

std::string_view take_byte_order_mark(Input &input) {
    const bool marked = input.comes_next(byte_order_mark);
    const std::string_view start = input.buffered();
    if (starts_with(start, "\xFF\xFE") || starts_with(start, "\xFE\xFF"))
        throw Failure(concat(input.name(), " has the UTF-16 encoding; save it as UTF-8 CSV"));
    if (start.substr(0, start.find_first_of("\r\n")).find('\0') != std::string_view::npos)
        throw Failure(concat(input.name(), " is neither a .npy file nor UTF-8 text; unpack it, or ",
                             "export the table as CSV or with numpy.save"));
    if (!marked) return {};
    input.consume(byte_order_mark.size());
    return byte_order_mark;
}

// The first whole lines. Without `wait`, only those that have arrived.
std::string_view first_lines(Input &input, int64_t header_line, bool wait, bool &is_final) {
    size_t end = 0;
    size_t searched = 0;
    is_final = true;
    for (int64_t lines = -header_line;
         lines < sampled_lines && (lines < fewest_sampled_lines || end < sampled_bytes);) {
        const std::string_view text = input.buffered();
        const size_t found = text.find_first_of("\r\n", searched);
        searched = std::min(found, text.size() - 1) + 1;
        if (found != std::string_view::npos) {
            lines += found == 0 || text.substr(found - 1, 2) != "\r\n" ? 1 : 0;
            end = searched;
        } else if (!wait && !input.ready()) {
            is_final = false;
            break;
        } else if (text.size() - end > max_record_bytes || !input.fill()) {
            return input.buffered();
        }
    }
    return input.buffered().substr(0, end);
}

// Rows with numbers outvote titles and notes; among equals, the earlier width stands.
size_t usual_width(const std::vector<Record> &records) {
    std::map<size_t, std::pair<int, int>> votes;
    size_t usual = 0;
    for (const Record &record : records) {
        bool has_number = false;
        for (size_t i = 0; i < record.size() && !has_number; ++i)
            has_number = resembles_number(record[i]);
        votes[record.size()].first += has_number ? 1 : 0;
        votes[record.size()].second += 1;
        if (votes[record.size()] > votes[usual]) usual = record.size();
    }
    return usual;
}

struct Trial {
    FirstRecords sample;
    size_t number_bytes = 0; // in cells that are numbers
    size_t number_cells = 0;
    size_t regular_rows = 0; // with the usual width
    std::string failure;
};

Trial try_delimiter(const std::string &name, std::string_view text, char delimiter, bool recovers) {
    Trial trial;
    trial.sample.delimiter = delimiter;
    try {
        RecordReader reader(Input::from_bytes(name, text), delimiter, recovers);
        for (Record record; reader.next(record);)
            if (record.filled_size() > 0) trial.sample.records.push_back(record);
    } catch (const Failure &failure) {
        trial.failure = failure.what(); // perhaps only because the sample ends inside a quote
    }
    trial.sample.width = usual_width(trial.sample.records);
    for (const Record &record : trial.sample.records) {
        if (record.size() != trial.sample.width) continue;
        ++trial.regular_rows;
        for (size_t i = 0; i < record.size(); ++i) {
            if (!resembles_number(record[i])) continue;
            trial.number_bytes += record[i].size();
            ++trial.number_cells;
        }
    }
    return trial;
}

bool starts_with_quoted_cells(std::string_view text) {
    return starts_with(text, "\"") && text.substr(text.find('"', 1) + 1, 2) == " \"";
}

// The delimiter that leaves the most text as numbers, and then the most rows of one width.
Trial best_trial(const std::string &name, std::string_view text, const TextFormat &format) {
    const auto split_by = [&](char delimiter) {
        return try_delimiter(name, text, delimiter, format.skips_bad_rows);
    };
    if (format.delimiter) return split_by(*format.delimiter);
    if (starts_with(text, "sep=") && text.find_first_of("\r\n") == 5) // Excel's own hint
        return split_by(text[4]);

    Trial best = split_by(no_delimiter);
    bool divided = false;
    for (const char delimiter : {'\t', ';', ',', '|', ' '}) {
        if (text.find(delimiter) == std::string_view::npos || (divided && delimiter == ' '))
            continue;
        Trial trial = split_by(delimiter);
        const size_t cells = trial.regular_rows * trial.sample.width;
        if (trial.sample.width < 2 || 2 * trial.regular_rows < trial.sample.records.size() / 2)
            continue;
        // Spaces stand between words too, but not between quoted cells, as R writes them.
        if (delimiter == ' ' && 2 * trial.number_cells <= cells && !starts_with_quoted_cells(text))
            continue;
        const bool contested = divided || (delimiter == ',' && format.decimal == ',');
        if (contested && std::tie(trial.number_bytes, trial.regular_rows) <=
                             std::tie(best.number_bytes, best.regular_rows))
            continue;
        best = std::move(trial);
        divided = true;
    }
    return best;
}

// What the cells say about one mark being the decimal mark.
struct MarkEvidence {
    int64_t certain = 0;          // cells where it cannot stand between thousands
    std::string doubt;            // the first where it can
    bool beside_integers = false; // a column has both those and plain integers, as counts would
};

MarkEvidence weigh_mark(char mark, const FirstRecords &sample, int64_t first_line,
                        const std::vector<size_t> &columns) {
    MarkEvidence evidence;
    for (const size_t column : columns) {
        bool has_integer = false;
        bool has_doubt = false;
        for (const Record &record : sample.records) {
            if (record.line < first_line) continue;
            const std::string_view cell = record[column];
            has_integer = has_integer || is_plain_integer(cell);
            if (cell.find(mark) == std::string_view::npos || !parse_number(cell, {mark})) continue;
            const bool may_group = parse_number(cell, {mark == '.' ? ',' : '.', true}).has_value();
            evidence.certain += may_group ? 0 : 1;
            has_doubt = has_doubt || may_group;
            if (may_group && evidence.doubt.empty())
                evidence.doubt = concat(", line ", record.line, ": the mark in ", quote(cell));
        }
        evidence.beside_integers = evidence.beside_integers || (has_integer && has_doubt);
    }
    return evidence;
}

} // namespace

bool TextFormat::is_marker(std::string_view cell) const {
    return std::find(missing_values.begin(), missing_values.end(), cell) != missing_values.end();
}

FirstRecords sample_records(Input &input, const TextFormat &format, bool live) {
    const std::string_view mark = take_byte_order_mark(input);
    const int64_t header_line = format.header_line.value_or(0);
    for (;;) {
        bool is_final = true;
        const std::string_view text = first_lines(input, header_line, !live, is_final);
        Trial trial = best_trial(input.name(), text, format);
        trial.sample.byte_order_mark = mark;
        const std::vector<Record> &records = trial.sample.records;
        if (is_final && records.size() < 2 && !trial.failure.empty()) throw Failure(trial.failure);
        // A header of pandas' column numbers, such as 0,1,2, is told by the row below it.
        const bool may_be_header = records.size() == 1 && !format.header_line &&
                                   (records[0][0].empty() || records[0][0] == "0");
        const bool has_text_rows = trial.regular_rows >= 3 &&
                                   records.back().line > header_line + 1 &&
                                   (trial.sample.width > 1 || format.header_line);
        if (is_final || has_text_rows ||
            (trial.number_cells > 0 && records.back().line > header_line && !may_be_header))
            return std::move(trial.sample);
        input.fill();
    }
}

NumberStyle find_number_style(const std::string &file, const FirstRecords &sample,
                              int64_t first_line, const std::vector<size_t> &columns,
                              const TextFormat &format, Names &warnings) {
    if (format.decimal) return {*format.decimal, true};
    const MarkEvidence points = weigh_mark('.', sample, first_line, columns);
    const MarkEvidence commas = weigh_mark(',', sample, first_line, columns);
    if (points.certain + commas.certain > 0) return {commas.certain > points.certain ? ',' : '.'};

    // Points stand between thousands only where semicolons stand between cells.
    if (commas.doubt.empty() && (points.doubt.empty() || sample.delimiter != ';')) return {};
    const std::string message = concat(file, commas.doubt.empty() ? points.doubt : commas.doubt,
                                       " may be a decimal mark or stand between thousands; give "
                                       "--decimal point or --decimal comma");
    if (!commas.doubt.empty() || points.beside_integers) throw Failure(message);
    warnings.push_back(message + ". It was read as a decimal point");
    return {};
}

size_t find_usual_decimals(const FirstRecords &sample, int64_t first_line, size_t column,
                           NumberStyle style) {
    size_t usual = 0;
    for (const Record &record : sample.records) {
        if (record.line < first_line || !parse_number(record[column], style)) continue;
        const size_t decimals = count_decimals(record[column], style.decimal);
        if (decimals == 0 || (usual > 0 && decimals != usual)) return 0;
        usual = decimals;
    }
    return usual;
}

} // namespace evenly::cli
