// How a text table is punctuated, judged from its first lines.
#pragma once

#include "files/numbers.hpp"
#include "files/records.hpp"

#include <optional>

namespace evenly::cli {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// What the user has said about a text file. The rest is read from the file.
struct TextFormat {
    std::optional<char> delimiter;
    std::optional<char> decimal;
    std::optional<int64_t> header_line; // from 1, or 0 for no header
    std::string header_flag = "--header";
    Names expected_names; // a line that holds one of these is the header
    Names missing_values; // a cell that holds one of these is no name and no unit
    bool skips_bad_rows = false;
    int32_t threads = 1; // for a table that is read whole

    bool is_marker(std::string_view cell) const;
};

struct FirstRecords {
    std::string_view byte_order_mark; // or empty
    char delimiter = no_delimiter;
    std::vector<Record> records; // none is blank
    size_t width = 0;            // the usual number of cells
};

// Consumes only a byte-order mark. With `live`, it waits for no more than the first row of numbers,
// or a header and two rows of text.
FirstRecords sample_records(Input &input, const TextFormat &format, bool live);

// The decimal mark of these columns, from the line given. Fails where both readings are plausible.
NumberStyle find_number_style(const std::string &file, const FirstRecords &sample,
                              int64_t first_line, const std::vector<size_t> &columns,
                              const TextFormat &format, Names &warnings);

// How many decimals each of a column's numbers has, from the line given. 0 if they differ.
size_t find_usual_decimals(const FirstRecords &sample, int64_t first_line, size_t column,
                           NumberStyle style);

} // namespace evenly::cli
