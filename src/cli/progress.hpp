// One line on a terminal that says how a long job stands. Elsewhere it prints nothing.
#pragma once

#include <evenly/evenly.h>

#include <chrono>
#include <string>

namespace evenly::cli {

class ProgressLine {
  public:
    explicit ProgressLine(bool wanted);
    ProgressLine(const ProgressLine &) = delete;
    ProgressLine &operator=(const ProgressLine &) = delete;
    ~ProgressLine() { clear(); }

    // Each draws at most ten times a second.
    void show(const evenly_progress &progress);
    void show(double fraction, const std::string &activity);
    void show(std::string text);
    void clear();

  private:
    bool enabled_;
    bool drawn_ = false;
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

} // namespace evenly::cli
