// A file's cells as the library's table, and what that says in the user's terms.
#pragma once

#include "data/columns.hpp"

namespace evenly::cli {

// A failure names the file, the line and the cell.
Table table_of(const ColumnPlan &plan, const Cells &cells);

struct Notes {
    Names routine; // ids and free text, which are left out as a matter of course
    Names warnings;
};

// The library's notes. With `unvouched`, also a warning about a feature that is named like a label.
Notes notes_on(const ColumnPlan &plan, const Table &table, bool unvouched);

// Reads one column that must hold a finite number in every row.
std::vector<double> read_numbers(TableReader &reader, size_t column,
                                 const Names &missing_values = {});

// A message of the library, with the flags that do what it advises.
std::string with_flags(std::string message);

std::string kind_name(int32_t kind);

} // namespace evenly::cli
