#include "system/process.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <fcntl.h>
#include <poll.h>
#include <string_view>
#include <sys/ioctl.h>
#include <unistd.h>

#ifdef __ELF__
// What a threaded OpenBLAS calls before a fork. It starts its threads again when it has work.
extern "C" [[gnu::weak]] int blas_thread_shutdown_();
#endif

namespace evenly::cli::system {
namespace {

// A pipe that wakes `poll`, whichever thread gets the signal and whenever it comes.
std::array<int, 2> alarm_pipe = {-1, -1};
void (*lost_bytes_handler)(const void *) = nullptr;

} // namespace

void prepare_process() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY); // writing to it still fails
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
#ifdef __ELF__
    // Once loaded, OpenBLAS spins on every other core for 0.1 s, just when a file is being read.
    if (blas_thread_shutdown_ != nullptr) blas_thread_shutdown_();
#endif
}

void on_stop_signals(void (*handler)(int)) {
    struct sigaction stop = {};
    stop.sa_handler = handler; // without SA_RESTART, so that opening a named pipe gives up
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction earlier = {};
        sigaction(signal, nullptr, &earlier);
        if (earlier.sa_handler != SIG_IGN) sigaction(signal, &stop, nullptr);
    }
}

void end_by_signal(int signal) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void on_lost_bytes(void (*handler)(const void *)) {
    lost_bytes_handler = handler;
    struct sigaction action = {};
    action.sa_sigaction = [](int signal, siginfo_t *fault, void * /*context*/) {
        lost_bytes_handler(fault->si_addr);
        end_by_signal(signal);
    };
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGBUS, &action, nullptr);
}

bool set_up_alarm() { return pipe(alarm_pipe.data()) == 0; }

void ring_alarm() { [[maybe_unused]] const ssize_t written = ::write(alarm_pipe[1], "!", 1); }

bool wait_for_bytes(int descriptor, std::chrono::steady_clock::duration time) {
    using Clock = std::chrono::steady_clock;
    for (const Clock::time_point end = Clock::now() + time;;) {
        std::array<pollfd, 2> requests = {{{descriptor, POLLIN, 0}, {alarm_pipe[0], POLLIN, 0}}};
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(end - Clock::now()).count();
        if (poll(requests.data(), requests.size(), std::clamp<int64_t>(left, 0, INT_MAX)) > 0)
            return requests[0].revents != 0;
        if (Clock::now() >= end) return false;
    }
}

std::optional<size_t> terminal_width() {
    const char *terminal = std::getenv("TERM");
    if (isatty(STDERR_FILENO) == 0 || (terminal != nullptr && std::string_view(terminal) == "dumb"))
        return {};
    winsize size = {};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace evenly::cli::system
