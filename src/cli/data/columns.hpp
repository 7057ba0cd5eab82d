// Which columns of a file are the features.
#pragma once

#include "files/table.hpp"

namespace evenly::cli {

// Columns are named as in the header, or by their number from 0.
struct ColumnRequest {
    Names wanted;
    Names ignored;
    std::optional<std::string> label;
};

// By exact name, then in any letter case, then by number.
size_t find_column(const Heading &heading, const std::string &name, std::string_view flag);

// All but an index.
Columns usual_columns(const Heading &heading);

// Fails on a column of text, and where the file does not match `known`, which may be null.
ColumnChoice choose_columns(const Heading &heading, const ColumnRequest &request,
                            const ColumnSet *known, Names &warnings);

// Fails on a feature that is plainly an id, and warns of one that may be an id or a label.
void check_for_ids(const Heading &heading, const Columns &features, const Matrix &rows,
                   Names &warnings);

} // namespace evenly::cli
