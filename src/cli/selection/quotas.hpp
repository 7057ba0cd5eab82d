// --min-per, --max-per and --group-column.
#pragma once

#include "arguments.hpp"

#include <evenly/evenly.hpp>

namespace evenly::cli {

std::vector<Flag> quota_flags();

// One for each time that a flag is given, with the columns as the user named them.
std::vector<Quota> chosen_quotas(const Arguments &arguments);

} // namespace evenly::cli
