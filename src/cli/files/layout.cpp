#include "files/layout.hpp"

#include "failure.hpp"

#include <algorithm>

namespace evenly::cli {
namespace {

// What a record holds in the columns of numbers.
struct Census {
    size_t numbers = 0;
    size_t words = 0;
    size_t gaps = 0;  // empty cells, but for the first, which pandas leaves above its index
    size_t marks = 0; // such as NA
};

class LayoutFinder {
  public:
    LayoutFinder(const std::string &file, const FirstRecords &sample, const TextFormat &format)
        : file_(file), sample_(sample), records_(sample.records), format_(format) {}

    Layout find() {
        if (records_.empty()) throw Failure(concat(file_, " is empty: it has no rows"));
        classify_columns();
        const Record *header = format_.header_line ? stated_header() : evident_header();
        if (header != nullptr) take_names(*header);
        if (header == nullptr || format_.header_line) skip_to_numbers();
        report_skipped(header);
        return std::move(layout_);
    }

  private:
    void classify_columns() {
        std::vector<int> lead(sample_.width); // of numbers over words
        std::vector<bool> has_number(sample_.width);
        bool past_top = false;
        for (const Record &record : records_) {
            if (record.size() < sample_.width || record.line <= format_.header_line.value_or(0))
                continue;
            layout_.width = std::max(layout_.width, std::min(record.filled_size(), sample_.width));
            for (size_t i = 0; i < sample_.width; ++i) {
                const bool is_number = resembles_number(record[i]);
                has_number[i] = has_number[i] || is_number;
                lead[i] += is_number ? 1 : past_top && !is_mark(record[i]) ? -1 : 0;
            }
            past_top = true;
        }
        for (size_t i = 0; i < layout_.width; ++i)
            layout_.numeric.push_back(has_number[i] && lead[i] >= 0);
    }

    bool is_mark(std::string_view cell) const {
        return marks_missing(cell) || format_.is_marker(cell);
    }

    bool has_numbers() const {
        return std::count(layout_.numeric.begin(), layout_.numeric.end(), true) > 0;
    }

    Census census(const Record &record) const {
        Census found;
        for (size_t i = 0; i < layout_.numeric.size(); ++i) {
            if (!layout_.numeric[i]) continue;
            if (record[i].empty())
                found.gaps += i > 0 ? 1 : 0;
            else if (resembles_number(record[i]))
                ++found.numbers;
            else
                ++(is_mark(record[i]) ? found.marks : found.words);
        }
        return found;
    }

    bool spans_table(const Record &record) const { return record.size() >= layout_.width; }

    bool is_row(const Record &record) const {
        const Census found = census(record);
        return spans_table(record) && found.words == 0 && found.numbers + found.marks > 0;
    }

    [[noreturn]] void ask(const Record &record, std::string_view doubt) const {
        throw Failure(concat(file_, ", line ", record.line, ": ", doubt, "; give ",
                             format_.header_flag, " ", record.line, " if it is the header, or ",
                             format_.header_flag, " none if there is no header"));
    }

    const Record *stated_header() const {
        const int64_t line = format_.header_line.value_or(0);
        if (line == 0) return nullptr;
        for (const Record &record : records_)
            if (record.line == line) return &record;
        throw Failure(
            concat(file_, " has no names on line ", line, "; correct ", format_.header_flag));
    }

    bool holds_expected_name(const Record &record) const {
        Names cells = record.cells();
        for (std::string &cell : cells) cell = lowercase(cell);
        std::sort(cells.begin(), cells.end());
        const auto is_held = [&cells](const std::string &name) {
            return !name.empty() && !resembles_number(name) &&
                   std::binary_search(cells.begin(), cells.end(), lowercase(name));
        };
        return std::any_of(format_.expected_names.begin(), format_.expected_names.end(), is_held);
    }

    const Record *evident_header() {
        const Record *header = nullptr;
        const Record *above = nullptr;
        for (const Record &record : records_) {
            const Census found = census(record);
            if (spans_table(record) && holds_expected_name(record)) return &record;
            if (header != nullptr && found.numbers + found.marks > 0) break;
            if (spans_table(record) && found.numbers > 0 && numbers_are_names(record))
                return &record;
            if (is_row(record)) break;
            // Of adjacent lines of names, the first counts, and the next is refused as a row.
            const bool adjacent =
                header != nullptr && above->line + 1 == record.line && !is_comment(*above);
            const bool names_all = found.words > 0 && found.gaps + found.numbers == 0;
            if (spans_table(record) && names_all && !adjacent) header = &record;
            above = &record;
        }
        if (!has_numbers()) return header_above_text();
        if (header != nullptr || above == nullptr) return header;
        return is_comment(*above) ? nullptr : doubtful_header(*above);
    }

    // With no numbers to go by, the first line of several cells is the header, unless one of them
    // recurs in its column.
    const Record *header_above_text() const {
        const auto first =
            std::find_if(records_.begin(), records_.end(), [this](const Record &record) {
                return spans_table(record) && record.filled_size() > 1 && !is_comment(record);
            });
        if (layout_.width < 2 || first == records_.end()) return nullptr;
        for (auto below = first + 1; below != records_.end(); ++below)
            for (size_t i = 0; i < layout_.width; ++i)
                if (!(*first)[i].empty() && (*first)[i] == (*below)[i]) return nullptr;
        return &*first;
    }

    // The line above the rows, where it does not plainly name every column.
    const Record *doubtful_header(const Record &record) const {
        const Census found = census(record);
        if (!spans_table(record))
            throw Failure(concat(file_, ", line ", record.line, " has ",
                                 counted(record.size(), "cell"), " but the rows below have ",
                                 layout_.width, "; mend it, or give ", format_.header_flag,
                                 " none if it is a title",
                                 sample_.delimiter == ',' && layout_.width == 2
                                     ? ", or --decimal comma if each row is one number"
                                     : ""));
        if (found.numbers > 0)
            ask(record, concat("it mixes text and numbers: ", quote_some(record.cells())));
        if (record.filled_size() < 2) ask(record, "it may be a title or a header");
        return &record;
    }

    // Whether a first line of numbers names the columns, as pandas' 0,1,2 does.
    bool numbers_are_names(const Record &record) {
        size_t count = 0;
        bool counts_up = true;
        double previous = -1;
        size_t integers_below = 0;
        size_t rows_below = 0;
        for (size_t i = 0; i < layout_.width; ++i) {
            if (!resembles_number(record[i])) continue;
            const double value = parse_number(record[i]).value_or(-1);
            if (!is_plain_integer(record[i]) || value <= previous) return false;
            counts_up = counts_up && record[i] == concat(count);
            previous = value;
            ++count;
            rows_below = 0;
            for (const Record &below : records_) {
                if (below.line <= record.line) continue;
                ++rows_below;
                integers_below += is_plain_integer(below[i]) ? 1 : 0;
            }
        }
        if (counts_up && layout_.width > 1 && (record[0].empty() || census(record).words > 0))
            return true;
        const bool stands_out = rows_below > 0 && 2 * integers_below < rows_below * count;
        if (counts_up && count >= 2 && stands_out) {
            layout_.warnings.push_back(concat(file_, ", line ", record.line, " was read as column ",
                                              "numbers; give ", format_.header_flag,
                                              " none if it is a row"));
            return true;
        }
        const bool alone = rows_below >= 8 && integers_below == 0;
        if ((counts_up && count >= 3) ||
            (alone && (count >= 3 || (counts_up && layout_.width == 1))))
            ask(record, "its numbers may name the columns");
        return false;
    }

    void take_names(const Record &header) {
        Names &names = layout_.names;
        names = header.cells();
        // numpy.savetxt marks its header as a comment.
        if (names.size() > std::max<size_t>(layout_.width, 1) && names[0] == "#")
            names.erase(names.begin());
        if (starts_with(names[0], "# ")) names[0].erase(0, 2);
        while (names.size() > layout_.width && names.back().empty()) names.pop_back();
        if (names.size() < layout_.width)
            throw Failure(concat(file_, ", line ", header.line, " has ",
                                 counted(names.size(), "name"), " but the rows have ",
                                 layout_.width, " cells; name every column"));
        layout_.width = names.size();
        layout_.numeric.resize(names.size(), true); // they are empty so far
        layout_.header = header;
        layout_.first_line = header.line + 1;
    }

    // Passes over titles and lines of units, but never over a line that holds a number.
    void skip_to_numbers() {
        for (const Record &record : records_) {
            if (record.line < layout_.first_line) continue;
            const Census found = census(record);
            const bool is_note = layout_.names.empty() && !spans_table(record);
            const bool is_units =
                layout_.width > 1 && has_numbers() && found.numbers + found.marks == 0 &&
                (found.words > 0 || (layout_.names.empty() && record.filled_size() < 2));
            if (!is_note && !is_units) return;
            layout_.first_line = record.line + 1;
        }
    }

    void report_skipped(const Record *header) {
        Names skipped;
        for (const Record &record : records_)
            if (record.line < layout_.first_line && &record != header)
                skipped.emplace_back(record[0]);
        if (skipped.empty()) return;
        layout_.warnings.push_back(concat(file_, ": skipped ", counted(skipped.size(), "line"),
                                          " above the rows: ", quote_some(skipped)));
    }

    const std::string &file_;
    const FirstRecords &sample_;
    const std::vector<Record> &records_;
    const TextFormat &format_;
    Layout layout_;
};

} // namespace

bool is_comment(const Record &record) {
    return starts_with(record[0], "# ") || record[0] == "#" || starts_with(record[0], "sep=");
}

Layout find_layout(const std::string &file, const FirstRecords &sample, const TextFormat &format) {
    return LayoutFinder(file, sample, format).find();
}

} // namespace evenly::cli
