// Gathers every figure about one risk, and says what it covers and what to beware of.
#pragma once

#include "evenly/risk.h"
#include "risk/losses.hpp"
#include "risk/pareto.hpp"

namespace evenly {

using RiskReport = evenly_risk_report;
using RiskOptions = evenly_risk_options;

RiskReport report_known_risk(double uniform_risk, double gamma);

// `worst_case` is empty, or has a place for each row. Fails if the rows cannot give the confidence
// limit that `options` asks for.
[[nodiscard]] Status report_losses(const Losses &losses, double gamma, const RiskOptions &options,
                                   ParetoTail tail, Span<double> worst_case, RiskReport &report,
                                   Error *error);

// The cautions that a tail of this shape calls for.
uint32_t tail_cautions(double pareto_k, int64_t rows);

// Null for anything but one flag.
const char *risk_text(uint32_t flag);

} // namespace evenly
