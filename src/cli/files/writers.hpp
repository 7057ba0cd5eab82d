// Results as .npy or CSV, by the output's extension.
#pragma once

#include "files/output.hpp"
#include "text.hpp"

namespace evenly::cli {

// One line. Text that a spreadsheet would run as a formula gets an apostrophe before it.
std::string csv_line(const Names &cells, char delimiter = ',');

// Fails unless the output is a stream or ends in .npy or .csv.
void check_table_extension(const Output &output);

// One value a row: a 1-D array, or a column under `name`.
void write_values(Output &output, const std::string &name, const std::vector<double> &values);
void write_values(Output &output, const std::string &name, const std::vector<int64_t> &values);
// A value for each name, row after row: a 2-D array, or columns under `names`.
void write_table(Output &output, const Names &names, const std::vector<double> &values);

} // namespace evenly::cli
