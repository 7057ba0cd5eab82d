// Waiting for a pipe's bytes, and being told to stop.
#pragma once

#include <chrono>
#include <exception>
#include <functional>

namespace evenly::cli {

using Clock = std::chrono::steady_clock;
constexpr Clock::duration forever = std::chrono::hours(24 * 365 * 100);

// Reading ends here, because a signal asked for that.
struct Stopped : std::exception {
    const char *what() const noexcept override {
        return "stopped by a signal before any new row was used";
    }
};

// From now on SIGTERM, SIGINT and SIGHUP only stop the reading, so that the run can finish.
void stop_on_signals();
bool stop_requested();
void throw_if_stopped();
// Ends the process by the signal that asked for a stop, if any, so that its caller can tell.
void pass_on_signal();

// How every pipe is waited for, while this lives.
class Waiting {
  public:
    // `bytes_come` may wait for `patience` in all, and never through a `pause`. `await_bytes` calls
    // `meanwhile` as soon as bytes come or a pause has passed, and tells it whether that did.
    Waiting(Clock::duration patience, Clock::duration pause,
            std::function<void(bool)> meanwhile = {});
    Waiting(const Waiting &) = delete;
    Waiting &operator=(const Waiting &) = delete;
    ~Waiting();
};

// Whether a read would not wait. False once a stop is requested and nothing has arrived.
bool bytes_come(int descriptor);
// Returns when a read would not wait, or a stop is requested.
void await_bytes(int descriptor);

} // namespace evenly::cli
