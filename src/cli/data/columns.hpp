// Which columns of a file to read, and as what. The library says which column a name means.
#pragma once

#include "files/table.hpp"

namespace evenly::cli {

// Columns are named as in the header, or by their number from 0.
struct ColumnRequest {
    Names wanted;
    Names ignored;
    std::optional<std::string> label;
    std::vector<Role> kinds = {};
    Names missing_values = {};
    Names consulted = {}; // to be read even if they are no features
};

// How a file's cells become the library's table.
struct ColumnPlan {
    std::string file;
    ColumnChoice selection;
    // The table has a source for each of the file's columns, read or not. They stand in the file's
    // order, except that those of --columns stand in the order listed.
    Columns order;
    Names names;                // of those sources; empty if the file has none
    std::vector<int32_t> kinds; // of those sources
    TableOptions options;

    // What the table calls one of the file's columns.
    std::string title(size_t column) const;
};

size_t find_column(const Heading &heading, const std::string &name, std::string_view flag);

// All but an index.
Columns usual_columns(const Heading &heading);

// Fails where the file does not match `known`, which may be null.
ColumnPlan plan_columns(const Heading &heading, const ColumnRequest &request,
                        const ColumnSet *known, Names &warnings);

} // namespace evenly::cli
