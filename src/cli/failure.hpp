// The ways in which a run fails. Each message says what was wrong, where, and what to do.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace evenly::cli {

// Bad data, a bad file or a fault of the system: exit status 1.
struct Failure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// A failure that lies in one row, so that the others can still be used.
struct BadRow : Failure {
    BadRow(const std::string &message, int64_t at) : Failure(message), row(at) {}
    int64_t row; // among those that were being read
};

// An input whose end is missing. What came before that can be used.
struct CutShort : Failure {
    using Failure::Failure;
};

// An output that cannot be written.
struct WriteFailure : Failure {
    using Failure::Failure;
};

// A command line that cannot be followed: exit status 2.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

} // namespace evenly::cli
