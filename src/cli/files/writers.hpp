// Results as .npy, CSV or Parquet, by the output's extension.
#pragma once

#include "files/lines.hpp"
#include "files/output.hpp"

namespace evenly::cli {

// Fails unless the output is a stream or ends in .npy, .csv or .parquet.
void check_table_extension(const Output &output);

bool is_npy(const Output &output);
bool is_parquet(const Output &output);

// As CSV has it.
std::string cell_text(double value);
std::string cell_text(int64_t value);

// One value a row: a 1-D array, or a column under `name`.
void write_values(Output &output, const std::string &name, const std::vector<double> &values);
void write_values(Output &output, const std::string &name, const std::vector<int64_t> &values);
// A value for each name, row after row: a 2-D array, or columns under `names`.
void write_table(Output &output, const Names &names, const std::vector<double> &values);
void write_table(Output &output, const Names &names, const std::vector<int64_t> &values);
// Rows of text, as CSV or Parquet. In Parquet, a column that holds only numbers and gaps has
// numbers.
void write_cells(Output &output, const Names &names, const std::vector<Names> &rows);

} // namespace evenly::cli
