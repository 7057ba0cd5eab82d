// Tables read from bytes in memory.
#pragma once

#include "data/columns.hpp"
#include "failure.hpp"

#include <doctest/doctest.h>

namespace evenly::cli {

using Numbers = std::vector<double>;

struct Read {
    Names names;
    Numbers values; // row after row
    Names warnings;
};

inline Read read(std::string_view bytes, const TextFormat &format = {},
                 const ColumnRequest &request = {}) {
    const auto table = open_table(Input::from_bytes("t", bytes), format);
    const ColumnChoice selection =
        choose_columns(table->heading, request, nullptr, table->warnings);
    const Matrix rows = table->read(selection).numbers;
    if (request.wanted.empty())
        check_for_ids(table->heading, selection.numbers, rows, table->warnings);
    Read result = {{}, {}, table->warnings};
    for (const size_t column : selection.numbers)
        result.names.push_back(table->heading.title(column));
    for (int64_t row = 0; row < rows.rows; ++row)
        for (int64_t column = 0; column < rows.columns; ++column)
            result.values.push_back(rows.at(row, column));
    return result;
}

inline void check_refused(std::string_view bytes, const Names &words,
                          const TextFormat &format = {}) {
    std::string message = "it was read";
    try {
        read(bytes, format);
    } catch (const Failure &failure) {
        message = failure.what();
    }
    for (const std::string &word : words)
        CHECK_MESSAGE(message.find(word) != std::string::npos, message, " lacks ", word);
}

} // namespace evenly::cli
