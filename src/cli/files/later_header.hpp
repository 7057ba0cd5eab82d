// Headers among the rows of a stream, as when a logger starts again or files are run together.
#pragma once

#include "files/layout.hpp"

namespace evenly::cli {

bool repeats_header(const Layout &layout, const Record &record);

// Fails if the record has the names in another order. To skip it would put each later cell in the
// wrong column.
void refuse_other_order(const std::string &file, const Layout &layout, const Record &record);

} // namespace evenly::cli
