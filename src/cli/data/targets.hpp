// The numbers to predict, for a command that needs no features beside them.
#pragma once

#include "data/dataset.hpp"

namespace evenly::cli {

// From --labels, --label-column, or the only column of DATA. The result has no table, and its rows
// have one column, the target.
Dataset load_targets(Job &job);

} // namespace evenly::cli
