#include "collect/rate.hpp"

namespace evenly {
namespace {

// Owing this many keeps multiplies the probabilities by e. Less would hold the rate more tightly,
// and let fewer rows of a rare burst through.
constexpr double most_slack = 32;
// A short run has less, so that it too ends near its budget.
constexpr double slack_per_keep = 0.02;

} // namespace

double RateGate::chance(double weight, Claim claim) const {
    const double slack = std::clamp(slack_per_keep * ledger_.earned, 0.5, most_slack);
    const double reserve = std::max(Ledger::reserve, 2 * slack) + ledger_.saved;
    if (claim.urgent && ledger_.owed + reserve >= 1) return 1;
    const double chance = level_ * weight * std::exp(std::clamp(ledger_.owed / slack, -64.0, 64.0));
    return std::clamp(chance, 1e-300, 1.0);
}

// Chromy's sequential sampling. It stays ahead with a chance of `fraction_`, which gives each row
// exactly its probability and holds the number kept within 1 of their sum. Unlike keeping a row at
// each whole number, it cannot fall into step with a periodic stream.
bool RateGate::draw(double probability, double coin) {
    if (probability == 1) return true;
    const double before = fraction_;
    fraction_ += probability;
    if (fraction_ < 1) {
        if (ahead_ == 1 || coin * (1 - before) >= probability) return false;
        ahead_ = 1;
        return true;
    }
    fraction_ -= 1;
    if (ahead_ == 0 || coin * before < fraction_) return true;
    ahead_ = 0;
    return false;
}

bool RateGate::valid() const {
    return ledger_.valid() && fraction_ >= 0 && fraction_ < 1 && is_count(ahead_, 1);
}

} // namespace evenly
