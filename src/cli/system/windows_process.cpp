#include "system/process.hpp"
#include "system/windows.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <fcntl.h>

namespace evenly::cli::system {
namespace {

std::atomic<void (*)(int)> stop_handler{nullptr};
std::atomic<bool> alarm_rung{false};
UINT earlier_code_page = 0;

// Windows runs this on a new thread.
BOOL WINAPI on_console_event(DWORD event) {
    const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    stop_handler.load()(is_key ? SIGINT : SIGTERM);
    if (!is_key) Sleep(INFINITE); // to return would end the process before its few seconds are up
    return TRUE;
}

// The console outlives the program.
void restore_console() { SetConsoleOutputCP(earlier_code_page); }

} // namespace

// The C library gives the first three numbers to the standard streams, even to absent ones.
void prepare_process() {
    for (const int stream : {0, 1, 2}) _setmode(stream, O_BINARY);
    earlier_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    std::atexit(restore_console);
}

void on_stop_signals(void (*handler)(int)) {
    if (stop_handler.exchange(handler) == nullptr) SetConsoleCtrlHandler(on_console_event, TRUE);
}

void end_by_signal(int /*signal*/) {
    restore_console();
    TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

void on_lost_bytes(void (* /*handler*/)(const void *)) {} // Windows lets nobody cut a mapped file

bool set_up_alarm() { return true; }

void ring_alarm() { alarm_rung = true; }

// Nothing can wait on a pipe without reading it, so this looks again and again. The look fails for
// a pipe that has ended, and for anything that is no pipe.
bool wait_for_bytes(int descriptor, std::chrono::steady_clock::duration time) {
    using Clock = std::chrono::steady_clock;
    for (const Clock::time_point end = Clock::now() + time;; Sleep(1)) {
        DWORD held = 0;
        if (PeekNamedPipe(handle_of(descriptor), nullptr, 0, nullptr, &held, nullptr) == 0 ||
            held > 0)
            return true;
        if (alarm_rung || Clock::now() >= end) return false;
    }
}

std::optional<size_t> terminal_width() {
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (GetConsoleMode(console, &mode) == 0 ||
        SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) == 0 ||
        GetConsoleScreenBufferInfo(console, &screen) == 0)
        return {};
    return screen.srWindow.Right - screen.srWindow.Left + 1;
}

} // namespace evenly::cli::system
