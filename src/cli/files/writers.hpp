// Results as .npy or CSV, by the output's extension.
#pragma once

#include "files/lines.hpp"
#include "files/output.hpp"

namespace evenly::cli {

// Fails unless the output is a stream or ends in .npy or .csv.
void check_table_extension(const Output &output);

// One value a row: a 1-D array, or a column under `name`.
void write_values(Output &output, const std::string &name, const std::vector<double> &values);
void write_values(Output &output, const std::string &name, const std::vector<int64_t> &values);
// A value for each name, row after row: a 2-D array, or columns under `names`.
void write_table(Output &output, const Names &names, const std::vector<double> &values);

} // namespace evenly::cli
