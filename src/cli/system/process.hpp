// The calls on the process, its signals and its terminal that differ between POSIX and Windows.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>

namespace evenly::cli::system {

// Comes first. The standard streams then carry bytes unchanged, no file can take the number of one
// that is closed, and a closed pipe or a size limit is an error like any other.
void prepare_process();

// Calls `handler` on Ctrl-C, a plain kill or a closed terminal, unless the caller of the program
// ignores that. It may run on any thread, or between any two instructions.
void on_stop_signals(void (*handler)(int signal));
// Ends the process so that its caller can tell which signal did.
void end_by_signal(int signal);

// Calls `handler` on the thread that reads past the end of a mapped file that was cut. If it
// returns, the process ends.
void on_lost_bytes(void (*handler)(const void *address));

// Once rung, it ends every wait for bytes at once. A signal handler may ring it.
bool set_up_alarm();
void ring_alarm();
// Whether a read would not wait, as soon as that is so, the alarm rings or the time is up.
bool wait_for_bytes(int descriptor, std::chrono::steady_clock::duration time);

// The width of standard error, if it is a terminal on which a line can be drawn again.
std::optional<size_t> terminal_width();

} // namespace evenly::cli::system
