// What the method shortcut found, in a summary and in a file.
#pragma once

#include "data/dataset.hpp"

namespace evenly::cli {

// The finding, its figures, the groups and the suspects. To find no shortcut is a warning.
void summarise_shortcut(Summary &summary, const Shortcut &found, const std::vector<double> &weights,
                        const Dataset &data);
// Each row's group, label, look and trust, and whether it is a suspect. An array has only groups.
void write_groups(Output &output, const Shortcut &found, const Dataset &data);

} // namespace evenly::cli
