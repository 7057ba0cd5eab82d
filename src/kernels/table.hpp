// Every kernel, for one instruction set.
#pragma once

#include "kernels/backward.hpp"
#include "kernels/dense.hpp"
#include "kernels/distances.hpp"
#include "kernels/elementwise.hpp"
#include "kernels/half_products.hpp"
#include "kernels/products.hpp"
#include "kernels/whole_distances.hpp"

namespace evenly::kernel {

template <class Set> constexpr Kernels table(int32_t id) {
    static_assert(Set::lanes % Set::tile_outputs == 0 && affine_chunk % Set::lanes == 0);
    static_assert(tile_rows<Set> <= max_tile_rows && panel_points % tile_rows<Set> == 0);
    return {id,
            Set::lanes,
            Set::tile_outputs,
            tile_rows<Set>,
            forward<Set>,
            forward_row<Set>,
            backward<Set>,
            gradient<Set>,
            affine<Set>,
            affine_row<Set>,
            affine_backward<Set>,
            rows_to_tile<Set>,
            tile_to_panels<Set>,
            add_by_label<Set>,
            adam<Set>,
            half_table<Set>(),
            dots<Set>,
            costs<Set>,
            nearest<Set>,
            distances<Set>,
            whole_costs<Set>,
            whole_distances<Set>};
}

} // namespace evenly::kernel
