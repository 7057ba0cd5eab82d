// Writing the kept rows themselves, as the user wrote them.
#pragma once

#include "data/dataset.hpp"

namespace evenly::cli {

extern const Flag rows_flag, verbatim_flag;

// Formulas are guarded, unless --verbatim is given.
std::string kept_text(const Arguments &arguments, const Line &line);

// Writes the header and these rows, in this order, to --rows. It reads DATA a second time, since
// only its features were held, so call `keep_data` before the first.
void copy_rows(Job &job, const Dataset &data, const std::vector<int64_t> &rows);
void keep_data(Job &job);

} // namespace evenly::cli
