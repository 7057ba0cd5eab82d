// Rows of DATA that are held for later, and the columns that they share.
#pragma once

#include "files/table.hpp"

namespace evenly::cli {

struct HeldRow {
    int64_t number = -1; // in its stream
    double probability = 1;
    int64_t state = 0; // in a merge, the place of its stream

    // Its line, in one piece. `end` is empty if its cells are not held.
    std::string text = {};
    char delimiter = ',';
    std::string end = {};
    RowValues values = {}; // without cells where they equal the line's

    bool has_cells() const { return !end.empty(); }
    Line line() const;
    RowValues all_values() const;
};

// The columns of held rows. Those of the first file stay in their order, whatever comes later.
struct RowForm {
    Names names; // empty without a header
    size_t width = 0;
    Line header = Line::none();

    static RowForm of(const TableReader &reader);

    bool has_columns_of(const RowForm &other) const; // in any order
    // Makes room for the rows of `file`, which have the other form, and gives the place there of
    // each column here. A column that is new comes last, and the cells that a row lacks are empty.
    Columns admit(const RowForm &other, const std::string &file, Names &warnings);
    // Gives the row these cells, which stand at `places`.
    void fill(HeldRow &row, Line line, RowValues values, const Columns &places) const;
    // With exactly one cell for each column, so that others can be put beside them.
    Line regular(Line line) const;
    Line regular_header() const;
};

} // namespace evenly::cli
