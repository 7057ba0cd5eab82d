#include "files/records.hpp"

#include "failure.hpp"

#include <algorithm>

namespace evenly::cli {
namespace {

// Where bad lines are skipped, a stray quote must not hold up all the rows behind it.
constexpr int64_t most_lines_to_recover = 100;

struct Malformed : Failure {
    using Failure::Failure;
};

// The place of the first line break or NUL, or else the size.
size_t find_break(std::string_view text) {
    const auto breaks = [](char byte) { return byte == '\n' || byte == '\r' || byte == '\0'; };
    return std::find_if(text.begin(), text.end(), breaks) - text.begin();
}

bool is_cell(size_t size, char delimiter) { return size > 0 || delimiter != ' '; }

} // namespace

std::string_view Record::operator[](size_t column) const {
    const std::string_view cell = verbatim(column);
    const auto is_digit = [](char byte) { return byte >= '0' && byte <= '9'; };
    const bool bare =
        !cell.empty() && is_digit(cell.back()) && (is_digit(cell[0]) || cell[0] == '-');
    return bare ? cell : trim(cell);
}

std::string_view Record::verbatim(size_t column) const {
    if (column >= size()) return {};
    const size_t start = column == 0 ? 0 : ends_[column - 1];
    return {text_.data() + start, ends_[column] - start};
}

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
    text_.clear();
    ends_.clear();
    fault.clear();
}

void Record::add(std::string_view cell) {
    text_ += cell;
    ends_.push_back(static_cast<uint32_t>(text_.size()));
}

RecordReader::RecordReader(Input input, char delimiter, bool recovers)
    : input_(std::move(input)), delimiter_(delimiter), recovers_(recovers) {
    start_parser();
}

void RecordReader::start_parser() {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, delimiter_);
    csv_set_blk_size(&parser_, 1 << 16);
}

RecordReader::~RecordReader() { csv_free(&parser_); }

void RecordReader::on_cell(void *text, size_t size, void *reader) {
    auto &self = *static_cast<RecordReader *>(reader);
    if (!is_cell(size, self.delimiter_) || self.record_->size() > max_record_cells) return;
    const std::string_view cell(static_cast<const char *>(text), size);
    // libcsv trims a bare cell, but not of no-break spaces.
    const bool may_trim = self.parser_.quoted == 0 && cell.find('\xC2') != std::string_view::npos;
    self.record_->add(may_trim ? trim(cell) : cell);
}

void RecordReader::on_record(int /*terminator*/, void *reader) {
    static_cast<RecordReader *>(reader)->complete_ = true;
}

void RecordReader::fail(std::string_view problem) const {
    throw Malformed(concat(input_.name(), ", line ", record_->line, ": ", problem));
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

// Parses through the next line break. False if the input ends first.
bool RecordReader::feed_line() {
    for (std::string_view piece = next_piece(); !piece.empty(); piece = next_piece()) {
        record_->written += piece;
        input_.consume(piece.size());
        if (piece.back() == '\0')
            fail("there is a NUL byte, so this is not plain text; save the table as UTF-8 CSV");
        if (record_->written.size() > max_record_bytes)
            fail(concat("the row is longer than the limit of ", max_record_bytes >> 20,
                        " MiB; check for a quote that is never closed"));
        if (csv_parse(&parser_, piece.data(), piece.size(), on_cell, on_record, this) !=
            piece.size()) {
            if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
            fail("a quote is not closed where its cell ends; close it, or double it");
        }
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

bool RecordReader::finish() {
    csv_set_opts(&parser_, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser_, on_cell, on_record, this) != 0)
        fail("a quote is never closed; close it, or double it");
    return complete_;
}

bool RecordReader::split(Record &record) {
    record_ = &record;
    complete_ = false;
    while (!complete_) {
        // A stray quote, as in 5" nail, is harmless within a line. Across lines it would join rows.
        const bool inside_quotes = parser_.quoted != 0;
        csv_set_opts(&parser_, inside_quotes ? CSV_STRICT : 0);
        if (!inside_quotes) {
            record.line = line_;
            record.written.clear();
        } else if (recovers_ && line_ - record.line >= most_lines_to_recover) {
            fail(concat("a quote is not closed within ", most_lines_to_recover, " lines"));
        }
        record.is_ended = feed_line();
        if (!record.is_ended && !finish()) return false;
    }
    if (record.size() > max_record_cells)
        fail(concat("the row has more columns than the limit of ", max_record_cells));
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
    csv_free(&parser_);
    start_parser();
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

// libcsv tells where each cell ends, so that both ways of splitting agree.
Names split_as_written(std::string_view text, char delimiter) {
    csv_parser parser{};
    csv_init(&parser, 0);
    const std::unique_ptr<csv_parser, void (*)(csv_parser *)> owner(&parser, csv_free);
    csv_set_delim(&parser, delimiter);
    csv_set_blk_size(&parser, text.size() + 1);
    const auto note_size = [](void * /*text*/, size_t size, void *noted) {
        *static_cast<std::optional<size_t> *>(noted) = size;
    };
    Names cells;
    size_t start = 0;
    for (size_t fed = 0, end = text.find(delimiter); end != std::string_view::npos;
         fed = end + 1, end = text.find(delimiter, fed)) {
        std::optional<size_t> size;
        if (csv_parse(&parser, &text[fed], end + 1 - fed, note_size, nullptr, &size) !=
            end + 1 - fed)
            throw std::bad_alloc();
        if (!size || !is_cell(*size, delimiter)) continue;
        cells.emplace_back(text.substr(start, end - start));
        start = end + 1;
    }
    cells.emplace_back(text.substr(start));
    return cells;
}

Names split_list(std::string_view text) {
    Record record;
    RecordReader(Input::from_bytes(quote(text), text), ',').next(record);
    return record.verbatim_cells();
}

} // namespace evenly::cli
