// Several tables, one below the other, as one.
#pragma once

#include "files/table.hpp"

#include <functional>

namespace evenly::cli {

// `names` are those of the columns so far, and may be empty.
using TableOpener =
    std::function<std::unique_ptr<TableReader>(const std::string &path, const Names &names)>;

// It has the first file's columns. Each later file is opened when its rows are due, and matched by
// name, or by position if either side has no names.
std::unique_ptr<TableReader> join_tables(const Names &paths, TableOpener open);

// What messages call these files together.
std::string joint_name(const Names &files);

} // namespace evenly::cli
