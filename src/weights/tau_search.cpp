#include "weights/tau_search.hpp"

#include <algorithm>
#include <cmath>

namespace evenly {
namespace {

// The search aims this far above the wanted share and accepts half as much either way, so that
// rounding in a later sum cannot put the result below it.
constexpr double margin = 1e-9;

} // namespace

// Weights that differ by a factor of at most exp(tau * spread) keep at least the share
// exp(-2 * tau * spread). That gives a low end which holds at any scale of the log-densities.
TauSearch::TauSearch(double wanted_share, double spread) : wanted_(wanted_share) {
    const double room = -std::log(wanted_share);
    tau_ = 1;
    if (2 * spread <= room) return;
    if (room <= 2 * margin) {
        tau_ = 0;
        return;
    }
    low_.log_tau = std::log(room / 2) - std::log(spread);
    done_ = false;
}

void TauSearch::report(double share) {
    const End found{std::log(tau_), std::log(share / wanted_) - margin};
    done_ = std::abs(found.excess) < margin / 2 || (tau_ == 1 && found.excess > 0);
    if (done_) return;

    // The Illinois rule: halve the excess at an end that stays put, or the bracket never closes.
    const int moved = found.excess > 0 ? -1 : 1;
    (moved < 0 ? low_ : high_) = found;
    if (moved == last_moved_) (moved < 0 ? high_ : low_).excess /= 2;
    last_moved_ = moved;
    low_measured_ = low_measured_ || moved < 0;

    const double width = high_.log_tau - low_.log_tau;
    done_ = width < 1e-12;
    const bool interpolate = low_measured_ && width < 2;
    const double along = interpolate ? low_.excess / (low_.excess - high_.excess) : 0.5;
    tau_ = std::exp(low_.log_tau + (done_ ? 0 : std::clamp(along, 1e-3, 1 - 1e-3) * width));
}

} // namespace evenly
