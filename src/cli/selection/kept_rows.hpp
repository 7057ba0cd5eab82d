// Writing the kept rows themselves, as the user wrote them.
#pragma once

#include "data/dataset.hpp"

namespace evenly::cli {

extern const Flag rows_flag, verbatim_flag;

// With its formulas guarded, unless --verbatim is given.
std::string text_of(const Arguments &arguments, const Line &line);
// For a file that must name its columns. `names` may be empty.
Names names_or_numbers(Names names, size_t width);
void write_parquet_rows(Output &output, const Names &names, std::vector<RowValues> rows);

// Writes the header and these rows, in this order, to --rows. It reads DATA a second time, since
// only its features were held, so call `keep_data` before the first.
void copy_rows(Job &job, const Dataset &data, const std::vector<int64_t> &rows);
void keep_data(Job &job);

} // namespace evenly::cli
