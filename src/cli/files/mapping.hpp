// Files that are used where they lie, and noticing when another program takes their bytes away.
#pragma once

#include "files/input.hpp"

#include <functional>

namespace evenly::cli {

// Empty unless `descriptor`, which is open on `path`, is an ordinary file with bytes in it.
std::optional<SharedBytes> map_file(const std::string &path, int descriptor);

// Fails if a file was cut or rewritten while it was mapped, which need not raise a signal.
void check_mapped_files();

// Reading past the end of a mapped file that was cut raises SIGBUS, on any thread. `stop` then gets
// the message, and must end the process.
void on_lost_mapping(std::function<void(const std::string &)> stop);

} // namespace evenly::cli
