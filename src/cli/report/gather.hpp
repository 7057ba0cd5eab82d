// Asks the library for everything that a report shows.
#pragma once

#include "models/modelled.hpp"
#include "report/findings.hpp"

namespace evenly::cli {

// Fills in all but the names, the warnings and the learning curve. `compared` may be null.
void gather(Job &job, const Modelled &modelled, const Weighed &weights, const Dataset *compared,
            Findings &findings);

Kept gather_kept(const Job &job, const Modelled &modelled, const Selector &selected,
                 const Picture &picture);

Audited gather_audited(const Audit &audit, const Values &losses, const std::optional<Gamma> &gamma);

} // namespace evenly::cli
