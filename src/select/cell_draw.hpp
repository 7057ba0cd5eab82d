// Stratified sampling, with the cells of a cover for strata.
#pragma once

#include "select/cover.hpp"

namespace evenly {

// Draws one row from each cell to `drawn`, and writes every row's chance of that. Every point has a
// cell. The chances follow the points' weights, but a tenth is shared equally, so that no row of a
// cell of n has less than 1 / (10 n). `totals` is scratch, of twice the length of `drawn`.
void draw_from_cells(const Points &points, Span<const Cell> cells, const Random &random,
                     Span<double> totals, Span<int64_t> drawn, Span<double> probabilities);

} // namespace evenly
