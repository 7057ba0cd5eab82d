#include "files/header_width.hpp"

#include "failure.hpp"

#include <algorithm>
#include <unordered_set>

namespace evenly::cli {
namespace {

using Place = std::vector<Record>::const_iterator;

bool starts_quoted(const Record &record) { return starts_with(record.written, "\""); }

bool has_number(const Record &record) {
    const Names cells = record.cells();
    return std::any_of(cells.begin(), cells.end(), resembles_number);
}

// Row names differ, and are text or whole numbers. Unquoted numbers must also rise.
bool start_with_names(Place row, Place end, bool quoted) {
    std::unordered_set<std::string_view> seen;
    for (double previous = 0; row != end; ++row) {
        const std::string_view name = (*row)[0];
        if (name.empty() || !seen.insert(name).second) return false;
        if (!resembles_number(name)) continue;
        const double number = parse_number(name).value_or(0);
        if (!is_plain_integer(name) || (!quoted && number <= previous)) return false;
        previous = number;
    }
    return true;
}

} // namespace

void widen_r_header(const std::string &file, FirstRecords &sample, const TextFormat &format,
                    Names &warnings) {
    const size_t width = sample.width;
    const auto end = sample.records.end();
    const auto rows = std::find_if(sample.records.begin(), end, [&](const Record &record) {
        return record.size() == width && record.line > format.header_line.value_or(0);
    });
    // Without a number, the first of these may itself be the header, below a title.
    if (rows == end || rows == sample.records.begin() || !has_number(*rows)) return;
    Record &header = rows[-1];
    const auto is_full = [width](const Record &record) { return record.filled_size() == width; };
    if (header.line != format.header_line.value_or(rows->line - 1) || header.size() + 1 != width ||
        header.filled_size() + 1 != width || is_comment(header) || has_number(header) ||
        std::none_of(rows, end, is_full))
        return;
    // One bare name may be a title, or stand above numbers with a decimal comma.
    const bool quoted = starts_quoted(header) && std::all_of(rows, end, starts_quoted);
    if ((!quoted && width == 2) || !start_with_names(rows, end, quoted)) return;

    const Names names = header.verbatim_cells();
    header.clear();
    header.add("");
    for (const std::string &name : names) header.add(name);
    if (!quoted)
        warnings.push_back(concat(file, ", line ", header.line,
                                  " is one name short, so the first cell of each row was read as "
                                  "the row's name, as R writes it"));
}

void refuse_names_above_one_cell(const std::string &file, const FirstRecords &sample,
                                 const Layout &layout, const TextFormat &format) {
    if (sample.delimiter != no_delimiter || !layout.header || is_comment(*layout.header)) return;
    const auto row =
        std::find_if(sample.records.begin(), sample.records.end(),
                     [&](const Record &record) { return record.line >= layout.first_line; });
    if (row == sample.records.end()) return;
    for (const char delimiter : {'\t', ';', ',', '|'}) {
        const size_t names = split_as_written(layout.header->written, delimiter).size();
        // One bar is as likely to be part of a name, as in p(x|y).
        if (names < (delimiter == '|' ? 3U : 2U) || delimiter == format.decimal) continue;
        throw Failure(concat(file, ", line ", row->line,
                             " (row 0) has 1 cell where the header names ", names,
                             " columns: ", quote(layout.header->written),
                             ". Mend the rows, or put the header in quotes if it is one name"));
    }
}

} // namespace evenly::cli
