// The dense product that reducers apply to rows. Each instruction set has its own.
#pragma once

#include <cstdint>

namespace evenly {

// out[r * outputs + o] = sum over j of rows[r * length + j] * matrix[o * length + j].
// Any alignment. A row's result does not depend on `count` or on the other rows.
using DotsKernel = void (*)(const float *rows, int64_t count, const float *matrix, int64_t outputs,
                            int64_t length, float *out);

// The one for EVENLY_KERNELS_*, or null if that set does not run here.
DotsKernel find_dots(int32_t kernels);

} // namespace evenly
