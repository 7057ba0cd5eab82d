#include "files/splitter.hpp"

#include <algorithm>
#include <utility>

namespace evenly::cli {
namespace {

// Places in a text.
struct Cut {
    size_t start, end; // of the content, without padding or outer quotes
    size_t stop;       // of the delimiter after it, or else the text's size
    bool is_quoted = false;
    bool is_open = false; // the text ends inside its quotes
    bool has_stray_quote = false;
};

class Cutter {
  public:
    Cutter(std::string_view text, char delimiter) : text_(text), delimiter_(delimiter) {}

    size_t skip_padding(size_t at) const {
        while (at < text_.size() && is_padding(text_[at])) ++at;
        return at;
    }

    [[gnu::always_inline]] Cut cell(size_t from) const {
        const size_t start = skip_padding(from);
        if (start < text_.size() && text_[start] == '"') return quoted(start + 1, start + 1);
        const size_t stop = std::min(text_.find(delimiter_, start), text_.size());
        size_t end = stop;
        while (end > start && is_padding(text_[end - 1])) --end;
        return {start, end, stop};
    }

    // Looks for its closing quote from `at` on.
    Cut quoted(size_t start, size_t at) const {
        bool stray = false;
        while ((at = text_.find('"', at)) != std::string_view::npos) {
            const size_t next = skip_padding(at + 1);
            if (next == text_.size() || text_[next] == delimiter_)
                return {start, at, next, true, false, stray};
            const bool doubled = text_[at + 1] == '"';
            stray = stray || !doubled;
            at = doubled ? at + 2 : next;
        }
        return {start, text_.size(), text_.size(), true, true, stray};
    }

    bool counts(const Cut &cut) const {
        return delimiter_ != ' ' || cut.is_quoted || cut.end > cut.start;
    }

  private:
    bool is_padding(char byte) const { return (byte == ' ' || byte == '\t') && byte != delimiter_; }

    std::string_view text_;
    char delimiter_;
};

// In place. Returns the new size.
size_t undouble_quotes(char *cell, size_t size) {
    size_t kept = 0;
    for (size_t at = 0; at < size; ++at) {
        cell[kept++] = cell[at];
        if (cell[at] == '"' && at + 1 < size && cell[at + 1] == '"') ++at;
    }
    return kept;
}

bool holds(std::string_view text, char byte) { return text.find(byte) != std::string_view::npos; }

} // namespace

Splitter::Outcome Splitter::add_line(std::string_view line, RowCells &row) {
    const std::optional<size_t> open_cell = std::exchange(open_cell_, std::nullopt);
    const size_t first = row.text.size(), length = line.find_last_not_of("\r\n") + 1;
    if (!open_cell && Cutter(line, delimiter_).skip_padding(0) == length) return Outcome::blank;
    row.text += line;
    const std::string_view text(row.text.data(), first + length);
    const Cutter cutter(text, delimiter_);
    const bool may_trim = !open_cell && holds(line, '\xC2'); // which starts a no-break space

    for (Cut cut = open_cell ? cutter.quoted(*open_cell, first) : cutter.cell(first);;
         cut = cutter.cell(cut.stop + 1)) {
        std::string_view cell(text.data() + cut.start, cut.end - cut.start);
        // A stray quote, as in 5" nail, is harmless within a line. Across lines it would join rows.
        if (open_cell && (cut.is_quoted ? cut.has_stray_quote : holds(cell, '"')))
            return Outcome::stray_quote;
        if (cut.is_open) {
            open_cell_ = cut.start;
            return Outcome::inside_quotes;
        }
        if (cut.is_quoted && holds(cell, '"'))
            cell = cell.substr(0, undouble_quotes(&row.text[cut.start], cell.size()));
        if (may_trim && holds(cell, '\xC2')) cell = trim(cell);
        if (cutter.counts(cut) && row.places.size() <= max_record_cells)
            row.places.emplace_back() = {static_cast<uint32_t>(cell.data() - text.data()),
                                         static_cast<uint32_t>(cell.size())};
        if (cut.stop == text.size()) return Outcome::complete;
    }
}

std::optional<SimpleCell> cut_simple_cell(std::string_view text, char delimiter) {
    const Cutter cutter(text, delimiter);
    const Cut cut = cutter.cell(0);
    if (cut.is_open || !cutter.counts(cut)) return {};
    const std::string_view cell = text.substr(cut.start, cut.end - cut.start);
    bool may_trim = false;
    for (const char byte : cell) {
        if (static_cast<int8_t>(byte) > '"') continue;
        if (byte == '"' || byte == '\r' || byte == '\0') return {};
        may_trim = may_trim || byte == '\xC2';
    }
    return SimpleCell{may_trim ? trim(cell) : cell, cut.stop};
}

Names split_as_written(std::string_view text, char delimiter) {
    const Cutter cutter(text, delimiter);
    Names cells;
    size_t start = 0;
    for (Cut cut = cutter.cell(0); cut.stop < text.size(); cut = cutter.cell(cut.stop + 1)) {
        if (!cutter.counts(cut)) continue;
        cells.emplace_back(text.substr(start, cut.stop - start));
        start = cut.stop + 1;
    }
    cells.emplace_back(text.substr(start));
    return cells;
}

} // namespace evenly::cli
