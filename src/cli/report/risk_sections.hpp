// The report's sections on a test set's gamma, and on where a model does worst.
#pragma once

#include "report/findings.hpp"
#include "report/html.hpp"

namespace evenly::cli {

// Empty with neither compared rows nor losses.
Html risk_sections(const Findings &findings);

} // namespace evenly::cli
