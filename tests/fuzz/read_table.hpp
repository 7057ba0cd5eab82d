// What the file fuzzers do with a table: choose its columns, read it as the library's, and check
// what came out.
#pragma once

#include "data/features.hpp"
#include "data/labels.hpp"
#include "failure.hpp"
#include "files/stack.hpp"

#include <cctype>
#include <cmath>
#include <cstdlib>

namespace evenly::cli {

inline void insist(bool holds) {
    if (!holds) std::abort();
}

// Each value suits its column's kind and count of gaps.
inline void check_table(const Table &table) {
    const std::vector<double> values = table.read(0, table.rows);
    const std::vector<int32_t> places = table.places();
    for (size_t feature = 0; feature < places.size(); ++feature) {
        const evenly_table_column column = table.column(places[feature]);
        int64_t gaps = 0;
        for (int64_t row = 0; row < table.rows; ++row) {
            const double value = values[row * table.columns + feature];
            insist(!std::isinf(value) || column.kind == EVENLY_KIND_CATEGORY);
            insist(std::isnan(value) || table.cell(row, places[feature]).has_value());
            gaps += std::isnan(value) ? 1 : 0;
        }
        insist(gaps == column.gaps && column.levels <= table.rows);
    }
}

// The same cells twice over, as from two files, suit the table that they gave.
inline void check_features(ColumnPlan plan, const Cells &cells) {
    const Table table = table_of(plan, cells);
    insist(table.rows == cells.rows && table.columns > 0);
    check_table(table);
    const Notes notes = notes_on(plan, table, true);
    for (const std::string &warning : notes.warnings) insist(starts_with(warning, plan.file));
    plan.options.like = table.column_set();
    const Table twice = table_of(plan, {2 * cells.rows, stack({cells, cells}), {}, cells.origins});
    insist(twice.columns == table.columns);
    check_table(twice);
}

inline void check_labels(const Cells &cells) {
    Names warnings;
    std::vector<int32_t> numbers;
    const evenly::Classes classes = find_classes(cells.text, numbers, warnings);
    const std::vector<int32_t> labels = match_classes(classes, cells.text);
    insist(static_cast<int64_t>(labels.size()) == cells.rows);
    for (const int32_t label : labels) insist(label >= 0 && label < classes.count);
}

// A refusal is a good outcome. Any other exception, or a broken promise, is a finding.
inline void read_table(Input input, const TextFormat &format, bool labelled) try {
    const auto table = open_table(std::move(input), format, true);
    const Heading &heading = table->heading;
    insist(heading.names.empty() || heading.names.size() == heading.width);
    ColumnRequest request;
    if (labelled) request.label = concat(heading.width - 1);
    request.missing_values = format.missing_values;
    if (!format.missing_values.empty() && heading.width > 2)
        request.kinds = {{"0", EVENLY_KIND_CATEGORY}, {"1", EVENLY_KIND_TIME}};
    const bool only_labels = labelled && heading.width == 1;
    const ColumnPlan plan =
        only_labels ? ColumnPlan() : plan_columns(heading, request, nullptr, table->warnings);
    const Cells cells = table->read(only_labels ? ColumnChoice{{}, 0} : plan.selection);
    insist(table->row_values(0).cells.size() == heading.width);
    for (const Line &line : {table->header_line(), table->row_line(0)}) {
        const std::string text = line.guarded();
        insist(text.find_first_of("=@") != 0 || std::isalnum(static_cast<uint8_t>(text[1])) == 0 ||
               std::isalnum(static_cast<uint8_t>(line.delimiter)) != 0);
    }
    if (!only_labels) check_features(plan, cells);
    if (labelled) check_labels(cells);
} catch (const UsageError &) { // the numbers above may be the names of other columns
} catch (const Failure &failure) {
    insist(printable(failure.what()).find('\x1b') == std::string::npos);
}

} // namespace evenly::cli
