#include "files/records.hpp"

#include "failure.hpp"

#include <algorithm>
#include <cstring>

namespace evenly::cli {
namespace {

// Where bad lines are skipped, a stray quote must not hold up all the rows behind it.
constexpr int64_t most_lines_to_recover = 100;

struct Malformed : Failure {
    using Failure::Failure;
};

// The place of the first line break or NUL, or else the size. `text` ends where an Input's buffer
// does, so a NUL follows it.
size_t find_break(std::string_view text) { return std::strcspn(text.data(), "\r\n"); }

} // namespace

size_t Record::filled_size() const {
    size_t count = size();
    while (count > 0 && (*this)[count - 1].empty()) --count;
    return count;
}

Names Record::cells() const {
    Names all;
    for (size_t column = 0; column < size(); ++column) all.emplace_back((*this)[column]);
    return all;
}

Names Record::verbatim_cells() const {
    Names all;
    for (size_t column = 0; column < size(); ++column) all.emplace_back(verbatim(column));
    return all;
}

void Record::clear() {
    cells_.text.clear();
    cells_.places.clear();
    fault.clear();
}

void Record::add(std::string_view cell) {
    cells_.places.push_back(
        {static_cast<uint32_t>(cells_.text.size()), static_cast<uint32_t>(cell.size())});
    cells_.text += cell;
}

RecordReader::RecordReader(Input input, char delimiter, bool recovers)
    : input_(std::move(input)), delimiter_(delimiter), recovers_(recovers) {}

void RecordReader::fail(const Record &record, std::string_view problem) const {
    throw Malformed(concat(input_.name(), ", line ", record.line, ": ", problem));
}

// What has arrived of the next line, with its line end. Empty at the end of the input.
std::string_view RecordReader::next_piece() {
    if (input_.buffered().empty()) input_.fill();
    const size_t end = find_break(input_.buffered());
    // Where lines end in a carriage return alone, a pipe's row must not wait for a line feed.
    if (input_.buffered().substr(end) == "\r" && (line_end_ != "\r" || input_.ready()))
        input_.fill();
    const std::string_view text = input_.buffered();
    return text.substr(0, end + (text.substr(end, 2) == "\r\n" ? 2 : 1));
}

// Adds to `written`, through the next line break. False if the input ends first.
bool RecordReader::read_line(Record &record) {
    for (std::string_view piece = next_piece(); !piece.empty(); piece = next_piece()) {
        record.written += piece;
        input_.consume(piece.size());
        if (piece.back() == '\0')
            fail(record,
                 "there is a NUL byte, so this is not plain text; save the table as UTF-8 CSV");
        if (record.written.size() > max_record_bytes)
            fail(record, concat("the row is longer than the limit of ", max_record_bytes >> 20,
                                " MiB; check for a quote that is never closed"));
        const bool ends = piece.back() == '\r' || piece.back() == '\n';
        if (ends && !(after_return_ && piece == "\n")) {
            ++line_;
            line_end_ = ends_with(piece, "\r\n") ? "\r\n" : piece.back() == '\r' ? "\r" : "\n";
        }
        after_return_ = piece.back() == '\r';
        if (ends) return true;
    }
    return false;
}

bool RecordReader::split(Record &record) {
    using Outcome = Splitter::Outcome;
    Splitter splitter(delimiter_);
    for (Outcome outcome = Outcome::blank; outcome != Outcome::complete;) {
        if (outcome == Outcome::blank) {
            record.line = line_;
            record.written.clear();
        } else if (recovers_ && line_ - record.line >= most_lines_to_recover) {
            fail(record, concat("a quote is not closed within ", most_lines_to_recover, " lines"));
        }
        const size_t before = record.written.size();
        record.is_ended = read_line(record);
        outcome = splitter.add_line(std::string_view(record.written).substr(before), record.cells_);
        if (outcome == Outcome::stray_quote)
            fail(record, "a quote is not closed where its cell ends; close it, or double it");
        if (!record.is_ended && outcome == Outcome::inside_quotes)
            fail(record, "a quote is never closed; close it, or double it");
        if (!record.is_ended && outcome == Outcome::blank) return false;
    }
    if (record.size() > max_record_cells)
        fail(record, concat("the row has more columns than the limit of ", max_record_cells));
    record.line_end = line_end_;
    if (ends_with(record.written, line_end_))
        record.written.resize(record.written.size() - line_end_.size());
    return true;
}

// The lines that a stray quote took with it are read again.
void RecordReader::skip_first_line(Record &record) {
    input_.put_back(record.written);
    record.written.clear();
    record.clear();
    line_ = record.line + 1;
    do {
        const std::string_view text = input_.buffered();
        if (const size_t end = text.find_first_of("\r\n"); end != std::string_view::npos) {
            after_return_ = text[end] == '\r';
            return input_.consume(end + 1);
        }
        input_.consume(text.size());
    } while (input_.fill());
}

bool RecordReader::next(Record &record) {
    record.clear();
    try {
        return split(record);
    } catch (const Malformed &malformed) {
        if (!recovers_) throw;
        skip_first_line(record);
        record.fault = malformed.what();
        return true;
    }
}

bool RecordReader::idle() {
    for (; !input_.ended(); input_.fill()) {
        std::string_view rest = input_.buffered();
        rest.remove_prefix(std::min(rest.find_first_not_of("\r\n"), rest.size()));
        if (find_break(rest) < rest.size() || input_.buffered().size() > max_record_bytes) break;
        if (!input_.ready()) return true;
    }
    return false;
}

Names split_list(std::string_view text) {
    Record record;
    RecordReader(Input::from_bytes(quote(text), text), ',').next(record);
    return record.verbatim_cells();
}

} // namespace evenly::cli
