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

// The columns that a later file must have, from a model or from the training data.
struct KnownColumns {
    size_t count = 0;
    Names names;        // empty if they have none
    std::string origin; // for messages: "the model", or a file
};

// By exact name, then in any letter case, then by number.
size_t find_column(const Heading &heading, const std::string &name, std::string_view flag);

// The row numbers that pandas and R write first, with no name.
bool is_index_column(const Heading &heading, size_t column);

// Fails on a column of text, and where the file does not match `known`, which may be null.
Selection choose_columns(const Heading &heading, const ColumnRequest &request,
                         const KnownColumns *known, Names &warnings);

// Fails on a feature that is plainly an id, and warns of one that may be an id or a label.
void check_for_ids(const Heading &heading, const Columns &features, const Matrix &rows,
                   Names &warnings);

} // namespace evenly::cli
