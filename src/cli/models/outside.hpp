// Log-densities or weights that were got elsewhere, and stand in for DATA and a model.
#pragma once

#include "data/dataset.hpp"

namespace evenly::cli {

extern const Flag optional_data_flag, log_densities_flag;

struct Outside {
    std::vector<double> values;
    Dataset data; // only its file, classes and labels are set
};

// Reads the list that `flag` names, and --labels. Fails on flags for reading or fitting DATA.
Outside read_outside(Job &job, const std::string &flag);

} // namespace evenly::cli
