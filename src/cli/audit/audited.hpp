// The library's audit of the user's rows, for `audit` and `report`.
#pragma once

#include "data/dataset.hpp"

namespace evenly::cli {

FlagGroup audit_flags(); // the library's options for an audit, apart from --seed and --kernels

// With the options that the flags give. The data's labels are searched as a category.
Audit run_audit(Job &job, const Dataset &data, const std::vector<double> &losses);

// Adds the slices, their conditions, and the sentences that say how to read them.
void summarise_audit(Summary &summary, const Audit &audit);

} // namespace evenly::cli
