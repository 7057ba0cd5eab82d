// Headers that are not as wide as the rows below them.
#pragma once

#include "files/layout.hpp"

namespace evenly::cli {

// R's write.table starts each row with its name, and gives that column no cell in the header. Such
// a header gets an empty one, as write.csv and pandas write above an index.
void widen_r_header(const std::string &file, FirstRecords &sample, const TextFormat &format,
                    Names &warnings);

// Rows of one cell show no delimiter, so several names above them would pass for one.
void refuse_names_above_one_cell(const std::string &file, const FirstRecords &sample,
                                 const Layout &layout, const TextFormat &format);

} // namespace evenly::cli
