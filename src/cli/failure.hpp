// The two ways in which a run fails. Each message says what was wrong, where, and what to do.
#pragma once

#include <stdexcept>

namespace evenly::cli {

// Bad data, a bad file or a fault of the system: exit status 1.
struct Failure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// A command line that cannot be followed: exit status 2.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

} // namespace evenly::cli
