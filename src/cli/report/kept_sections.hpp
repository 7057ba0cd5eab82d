// The part of the report that shows the rows that `select` would keep.
#pragma once

#include "report/findings.hpp"
#include "report/html.hpp"

namespace evenly::cli {

Html kept_sections(const Kept &kept, const Picture &picture);

} // namespace evenly::cli
