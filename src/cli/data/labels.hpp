// From labels as they are written to class numbers.
#pragma once

#include "files/table.hpp"

namespace evenly::cli {

// Also refuses measurements, and warns of labels that look mistyped, or like a number to predict.
// `numbers` gets each row's class.
Classes find_classes(const TextColumn &labels, std::vector<int32_t> &numbers, Names &warnings);
std::vector<int32_t> match_classes(const Classes &classes, const TextColumn &labels);

} // namespace evenly::cli
