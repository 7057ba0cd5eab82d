// The report as one HTML page that has no script and loads nothing.
#pragma once

#include <string>

#include "report/findings.hpp"

namespace evenly::cli {

std::string report_page(const Findings &findings);

} // namespace evenly::cli
