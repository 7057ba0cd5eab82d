// Builds a model from the dense, masked arrays of a flow trained elsewhere.
#pragma once

#include "model/api.hpp"

namespace evenly {

using FlowArrays = evenly_flow_arrays;

[[nodiscard]] Status import_size(const FlowArrays &arrays, size_t &size, Error *error);
[[nodiscard]] Status import_flow(const FlowArrays &arrays, Memory memory, const Model *&model,
                                 Error *error);

} // namespace evenly
