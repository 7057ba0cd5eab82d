#include "files/waiting.hpp"

#include "failure.hpp"
#include "text.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <poll.h>
#include <unistd.h>

namespace evenly::cli {
namespace {

std::atomic<int> stop_signal{0};
// A pipe that wakes `poll`, whichever thread gets the signal and whenever it comes.
std::array<int, 2> alarm_pipe = {-1, -1};

struct Manner {
    Clock::duration patience{};
    Clock::duration pause = forever;
    std::function<void(bool)> meanwhile;
} manner;

void request_stop(int signal) {
    if (stop_signal.exchange(signal) != 0) return;
    [[maybe_unused]] const ssize_t written = write(alarm_pipe[1], "!", 1);
}

// Whether the descriptor can be read before the time is up or a stop is requested.
bool poll_for(int descriptor, Clock::duration time) {
    const Clock::time_point end = Clock::now() + time;
    for (;;) {
        std::array<pollfd, 2> requests = {{{descriptor, POLLIN, 0}, {alarm_pipe[0], POLLIN, 0}}};
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(end - Clock::now()).count();
        if (poll(requests.data(), requests.size(), std::clamp<int64_t>(left, 0, INT_MAX)) > 0)
            return requests[0].revents != 0;
        if (Clock::now() >= end) return false;
    }
}

} // namespace

void stop_on_signals() {
    if (pipe(alarm_pipe.data()) != 0)
        throw Failure(concat("cannot listen for signals: ", std::strerror(errno)));
    struct sigaction stop = {};
    stop.sa_handler = request_stop; // without SA_RESTART, so that opening a named pipe gives up
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction earlier = {};
        sigaction(signal, nullptr, &earlier);
        if (earlier.sa_handler != SIG_IGN) sigaction(signal, &stop, nullptr);
    }
}

bool stop_requested() { return stop_signal != 0; }

void throw_if_stopped() {
    if (stop_requested()) throw Stopped();
}

void pass_on_signal() {
    if (!stop_requested()) return;
    std::fflush(stdout);
    std::signal(stop_signal, SIG_DFL);
    std::raise(stop_signal);
}

Waiting::Waiting(Clock::duration patience, Clock::duration pause,
                 std::function<void(bool)> meanwhile) {
    manner = {patience, pause, std::move(meanwhile)};
}

Waiting::~Waiting() { manner = {}; }

bool bytes_come(int descriptor) {
    const Clock::time_point start = Clock::now();
    const bool came = poll_for(descriptor, std::min(manner.patience, manner.pause));
    manner.patience -= came ? std::min(manner.patience, Clock::now() - start) : manner.patience;
    return came;
}

void await_bytes(int descriptor) {
    const bool paused = !poll_for(descriptor, manner.pause);
    if (manner.meanwhile) manner.meanwhile(paused);
    if (paused) poll_for(descriptor, forever);
}

} // namespace evenly::cli
