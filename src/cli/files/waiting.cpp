#include "files/waiting.hpp"

#include "failure.hpp"
#include "system/process.hpp"
#include "text.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>

namespace evenly::cli {
namespace {

std::atomic<int> stop_signal{0};

struct Manner {
    Clock::duration patience{};
    Clock::duration pause = forever;
    std::function<void(bool)> meanwhile;
} manner;

} // namespace

void stop_on_signals() {
    if (!system::set_up_alarm())
        throw Failure(concat("cannot listen for signals: ", std::strerror(errno)));
    system::on_stop_signals([](int signal) {
        if (stop_signal.exchange(signal) == 0) system::ring_alarm();
    });
}

bool stop_requested() { return stop_signal != 0; }

void throw_if_stopped() {
    if (stop_requested()) throw Stopped();
}

void pass_on_signal() {
    if (!stop_requested()) return;
    std::fflush(stdout);
    system::end_by_signal(stop_signal);
}

Waiting::Waiting(Clock::duration patience, Clock::duration pause,
                 std::function<void(bool)> meanwhile) {
    manner = {patience, pause, std::move(meanwhile)};
}

Waiting::~Waiting() { manner = {}; }

bool bytes_come(int descriptor) {
    const Clock::time_point start = Clock::now();
    const bool came = system::wait_for_bytes(descriptor, std::min(manner.patience, manner.pause));
    manner.patience -= came ? std::min(manner.patience, Clock::now() - start) : manner.patience;
    return came;
}

void await_bytes(int descriptor) {
    const bool paused = !system::wait_for_bytes(descriptor, manner.pause);
    if (manner.meanwhile) manner.meanwhile(paused);
    if (paused) system::wait_for_bytes(descriptor, forever);
}

} // namespace evenly::cli
