// Draws that need no distances: by a list of weights or log-densities, or with replacement.
#pragma once

#include "data/dataset.hpp"

namespace evenly::cli {

// By --weights or --log-densities. `data` gets the labels.
Selection draw_from_list(Job &job, int64_t keep, Dataset &data);
// With replacement, by the weights of DATA, which `data` gets.
Selection draw_from_data(Job &job, int64_t keep, Dataset &data);

} // namespace evenly::cli
