// Cells that were read apart, one block below the other.
#pragma once

#include "files/cells.hpp"

namespace evenly::cli {

// Each block has the same columns. One whose type differs between blocks becomes text.
std::vector<Column> stack(std::vector<Cells> blocks);
// The same, with their labels and origins. `file` is what messages call them all.
Cells join_cells(std::vector<Cells> blocks, const std::string &file);

} // namespace evenly::cli
