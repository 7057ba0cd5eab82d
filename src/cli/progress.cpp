#include "progress.hpp"

#include "arguments.hpp"
#include "system/process.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace evenly::cli {
namespace {

constexpr size_t bar_width = 24;

} // namespace

ProgressLine::ProgressLine(bool wanted) : enabled_(wanted && system::terminal_width()) {}

void ProgressLine::show(const evenly_progress &progress) {
    static const Choices stages = {{"checking rows", EVENLY_STAGE_CHECK},
                                   {"preparing", EVENLY_STAGE_REDUCE},
                                   {"training", EVENLY_STAGE_TRAIN},
                                   {"scoring rows", EVENLY_STAGE_CALIBRATE},
                                   {"training folds", EVENLY_STAGE_FOLDS},
                                   {"trying weights", EVENLY_STAGE_PROBE},
                                   {"choosing rows", EVENLY_STAGE_SELECT},
                                   {"done", EVENLY_STAGE_DONE},
                                   {"looking for slices", EVENLY_STAGE_SEARCH},
                                   {"comparing the sets", EVENLY_STAGE_COMPARE}};
    std::string activity = choice_name(stages, progress.stage);
    if (progress.stage == EVENLY_STAGE_TRAIN) {
        activity += concat(", epoch ", progress.epoch + 1);
        if (std::isfinite(progress.held_out_log_likelihood))
            activity += concat(", held out ", rounded(progress.held_out_log_likelihood));
    }
    show(progress.fraction, activity);
}

void ProgressLine::show(double fraction, const std::string &activity) {
    const double done = fraction > 0 ? std::min(fraction, 1.0) : 0;
    const auto filled = static_cast<size_t>(done * bar_width);
    const std::string percent = concat(static_cast<int>(100 * done));
    show(concat("[", std::string(filled, '#'), std::string(bar_width - filled, '.'), "]",
                std::string(4 - percent.size(), ' '), percent, "%  ", activity));
}

void ProgressLine::show(std::string text) {
    if (!enabled_) return;
    const auto now = std::chrono::steady_clock::now();
    if (now - last_ < std::chrono::milliseconds(100)) return;
    last_ = now;
    drawn_ = true;
    // A wrapped line cannot be drawn again.
    text.resize(std::min(text.size(), system::terminal_width().value_or(1) - 1));
    std::fprintf(stderr, "\r%s\x1b[K", text.c_str());
}

void ProgressLine::clear() {
    if (drawn_) std::fputs("\r\x1b[K", stderr);
    drawn_ = false;
}

} // namespace evenly::cli
