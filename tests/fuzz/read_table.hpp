// What both file fuzzers do with a table: choose its columns, read it, and check what came out.
#pragma once

#include "data/columns.hpp"
#include "data/labels.hpp"
#include "failure.hpp"

#include <cctype>
#include <cmath>
#include <cstdlib>

namespace evenly::cli {

inline void insist(bool holds) {
    if (!holds) std::abort();
}

inline void check_cells(const Heading &heading, const ColumnChoice &selection, const Cells &cells) {
    const Matrix &rows = cells.numbers;
    insist(rows.rows > 0 && rows.columns == static_cast<int64_t>(selection.numbers.size()));
    for (int64_t row = 0; row < rows.rows; ++row)
        for (int64_t column = 0; column < rows.columns; ++column)
            insist(std::isfinite(rows.at(row, column)) || heading.is_array);
    Names warnings;
    if (selection.text) {
        std::vector<int32_t> numbers;
        const evenly::Classes classes = find_classes(cells.text, numbers, warnings);
        const std::vector<int32_t> labels = match_classes(classes, cells.text);
        insist(static_cast<int64_t>(labels.size()) == rows.rows);
        for (const int32_t label : labels) insist(label >= 0 && label < classes.count);
    }
    check_for_ids(heading, selection.numbers, rows, warnings);
}

// A refusal is a good outcome. Any other exception, or a broken promise, is a finding.
inline void read_table(Input input, const TextFormat &format, bool labelled) try {
    const auto table = open_table(std::move(input), format, true);
    const Heading &heading = table->heading;
    insist(heading.names.empty() || heading.names.size() == heading.width);
    ColumnRequest request;
    if (labelled) request.label = concat(heading.width - 1);
    const ColumnChoice selection = labelled && heading.width == 1
                                       ? ColumnChoice{{}, 0}
                                       : choose_columns(heading, request, nullptr, table->warnings);
    const Cells cells = table->read(selection);
    for (const Line &line : {table->header_line(), table->row_line(0)}) {
        const std::string text = line.guarded();
        insist(text.find_first_of("=@") != 0 || std::isalnum(static_cast<uint8_t>(text[1])) == 0 ||
               std::isalnum(static_cast<uint8_t>(line.delimiter)) != 0);
    }
    check_cells(heading, selection, cells);
} catch (const Failure &failure) {
    insist(printable(failure.what()).find('\x1b') == std::string::npos);
}

} // namespace evenly::cli
