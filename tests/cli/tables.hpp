// Tables read from bytes in memory.
#pragma once

#include "data/features.hpp"
#include "failure.hpp"

#include <doctest/doctest.h>

namespace evenly::cli {

using Numbers = std::vector<double>;

struct Read {
    Names names;
    Numbers values;         // row after row
    Names warnings;         // and notes
    std::string kinds = {}; // the first letter of each
};

inline Read read(std::string_view bytes, const TextFormat &format = {},
                 const ColumnRequest &request = {}) {
    const auto reader = open_table(Input::from_bytes("t", bytes), format);
    const ColumnPlan plan = plan_columns(reader->heading, request, nullptr, reader->warnings);
    const Table table = table_of(plan, reader->read(plan.selection));
    Read result = {{}, table.read(0, table.rows), reader->warnings};
    const Notes notes = notes_on(plan, table, true);
    for (const Names &some : {notes.routine, notes.warnings})
        result.warnings.insert(result.warnings.end(), some.begin(), some.end());
    for (const int32_t place : table.places()) {
        result.names.push_back(reader->heading.title(plan.order[place]));
        result.kinds += kind_name(table.column(place).kind)[0];
    }
    return result;
}

inline void check_refused(std::string_view bytes, const Names &words, const TextFormat &format = {},
                          const ColumnRequest &request = {}) {
    std::string message = "it was read";
    try {
        read(bytes, format, request);
    } catch (const Failure &failure) {
        message = failure.what();
    }
    for (const std::string &word : words)
        CHECK_MESSAGE(message.find(word) != std::string::npos, message, " lacks ", word);
}

} // namespace evenly::cli
