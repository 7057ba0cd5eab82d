// Checks the arguments of a search.
#pragma once

#include "boundary.hpp"
#include "tune/problem.hpp"

namespace evenly {

// Reads the labels, targets and groups, but none of the rows' values.
[[nodiscard]] Status read_tune_problem(const evenly_tune_data *data, const FitOptions *fit_options,
                                       const TuneOptions *options, TuneProblem &problem,
                                       Error *error);

} // namespace evenly
