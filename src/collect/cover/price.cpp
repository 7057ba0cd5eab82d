#include "collect/cover/price.hpp"
#include "collect/cover/tune.hpp"

namespace evenly {
namespace {

constexpr float tolerance = 0.048F;  // of the budget so far
constexpr float most_slack = 256;    // events
constexpr float blocked_share = 0.01F; // of the rate, which a row gets at the upper wall
constexpr float flood_patience = 2; // events past the lower wall, before a flood fills the budget

} // namespace

// A stream of slow waves may have all that is worth keeping early, or none of it. So at first its
// walls are further apart, by a loan that is paid back by the time it has settled.
Price::Position Price::position(const Terms &terms, bool urgent) const {
    const auto earned = static_cast<float>(ledger_.earned + terms.rate);
    const auto owed = static_cast<float>(ledger_.owed + terms.rate);
    const float slack = std::clamp(tolerance * earned, 1.0F, most_slack) + std::min(terms.slack, earned / 8);
    const float loan =
        std::min(terms.waves * earned, static_cast<float>(terms.rate) * terms.unsettled);
    const float wall = slack + loan;
    const float upper = wall + (urgent ? terms.reserve + static_cast<float>(ledger_.saved) : 0);
    const float lean = (T(LA, 0.43F) * loan + T(LB, 0.43F) * slack) / wall;
    return {upper + owed, wall - owed, (1 + lean) / (1 - lean), slack + T(LOANI, 0.03F) * loan + 0.5F};
}

// The factor on scores.
float Price::Position::eagerness() const {
    const float ratio = bias * std::max(room - 0.5F, 1e-6F) / std::max(need + 0.5F, 1e-6F);
    const float root = std::sqrt(std::clamp(ratio, 1e-3F, 1e3F));
    return root > 1 ? root : root * std::sqrt(root);
}

float Price::worth(const Terms &terms, float score, Claim claim) const {
    return score / price_ * (claim.urgent ? 1 : std::min(position(terms, false).eagerness(), 1.0F));
}

float Price::chance(const Terms &terms, float score, float cut, Claim claim) const {
    const auto rate = static_cast<float>(std::max(terms.rate, 1e-20));
    const float uniform = rate * cut * std::max<float>(terms.uniform_share, least_weight);
    if (claim.stuck && !claim.urgent) return std::max(uniform, 1e-30F);
    const Position now = position(terms, claim.urgent);
    if (now.need < (cut < 1 ? -flood_patience : 0)) return 1;
    if (now.room < 1) return std::max(std::min(uniform, rate * blocked_share), 1e-30F);
    if (claim.urgent && score > price_) return 1;
    const float eagerness = now.eagerness();
    const float worth = std::min(score * eagerness / price_, 1.0F);
    const float cubed = worth * worth * worth;
    return std::clamp(uniform * std::max(eagerness / 4, 1.0F) + cubed * cubed, 1e-30F, 1.0F);
}

void Price::book(const Terms &terms, float score, double cost, Claim claim) {
    const Position now = position(terms, false);
    ledger_.book(terms.rate, cost, claim);
    const float root = std::sqrt(std::sqrt(now.eagerness()));
    const float log_eagerness = 2 * (root - 1 / root); // nearly
    const float change = T(PACE, 0.26F) * static_cast<float>(terms.rate) * log_eagerness / now.inertia;
    // No price is low enough for a score of 0, or would have stopped the rows that passed the wall.
    if (claim.stuck || now.room < 0 || (change > 0 && score == 0)) return;
    price_ = std::clamp(change > 0 ? price_ / (1 + change) : price_ * (1 - change), lowest, highest);
}

} // namespace evenly
