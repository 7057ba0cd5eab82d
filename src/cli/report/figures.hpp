// The report's charts.
#pragma once

#include "report/findings.hpp"
#include "report/html.hpp"

namespace evenly::cli {

Html log_density_chart(const Findings &findings);
Html learning_chart(const LearningCurve &curve); // of one epoch at least
Html weights_chart(const Values &weights);
Html ess_chart(const Findings &findings);
Html picture_charts(const Picture &picture); // of one coordinate at least
Html worst_case_chart(const Audited &audited, const std::optional<Gamma> &gamma);
Html kept_charts(const Kept &kept, const Picture &picture); // the same
Html gaps_chart(const Gaps &gaps);
Html stands_for_chart(const std::vector<KeptRow> &rows);

} // namespace evenly::cli
