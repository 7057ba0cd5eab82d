// What the entry points that take fit options have in common.
#pragma once

#include "boundary.hpp"
#include "model/fit_api.hpp"

namespace evenly {

// Lays `given`, which may be null, over the defaults in `options`, and settles the number of
// classes.
[[nodiscard]] Status read_fit_options(const evenly_fit_options *given, Labels labels,
                                      FitOptions &options, Error *error);

} // namespace evenly
