#include "collect/cover/price.hpp"

namespace evenly {
namespace {

constexpr float tolerance = 0.048F; // of the budget so far
constexpr float most_slack = 256;   // events
constexpr float flood_patience = 2; // events past the lower wall, before a flood fills the budget
constexpr float blocked_share = 0.01F; // of the rate, which a row gets once the reserve is spent
constexpr float lean = 3;              // need over room, where the price is at rest
constexpr float reserve_worth = 8;     // of an urgent row that may use all of the reserve

// Paces are for each event that is earned.
constexpr float price_pace = 0.07F;
constexpr float forgetting_pace = 0.13F;

// In units of the best score refused: the price rises no further, and falls fast.
constexpr float high_price = 3;
constexpr float absurd_price = 100;

} // namespace

// A stream of slow waves may have all that is worth keeping early, or none of it. So at first its
// walls are further apart, by a loan that is paid back by the time it has settled.
Price::Position Price::position(const Terms &terms) const {
    const auto earned = static_cast<float>(ledger_.earned + terms.rate);
    const auto owed = static_cast<float>(ledger_.owed + terms.rate);
    const float slack =
        std::min(tolerance * earned, most_slack) + std::min(terms.slack, earned / 8);
    const float loan =
        std::min(terms.waves * earned, static_cast<float>(terms.rate) * terms.unsettled);
    const float room = std::max(slack + loan - static_cast<float>(Ledger::reserve), 1.0F) + owed;
    const float need = std::max(slack + loan - flood_patience, 1.0F) - owed;
    const float ratio =
        std::clamp(lean * std::max(room - 0.5F, 1e-6F) / std::max(need + 0.5F, 1e-6F), 1e-3F, 1e3F);
    return {room, need, ratio > 1 ? ratio : std::sqrt(ratio),
            std::max(slack, 1.0F) + loan / 45 + 0.5F};
}

float Price::worth(const Terms &terms, float score, Claim claim) const {
    return score / price_ * (claim.urgent ? 1 : std::min(position(terms).eagerness, 1.0F));
}

float Price::chance(const Terms &terms, float score, float cut, Claim claim) const {
    const auto rate = static_cast<float>(std::max(terms.rate, 1e-20));
    const float uniform =
        std::max(rate * cut * std::max<float>(terms.uniform_share, least_weight), 1e-30F);
    if (claim.stuck && !claim.urgent) return uniform;
    const Position now = position(terms);
    if (now.need < (cut < 1 ? -flood_patience : 0)) return 1;
    if (claim.urgent && score > price_) {
        const float depth = std::min(std::sqrt(score / price_ / reserve_worth), 1.0F);
        if (now.room + depth * terms.reserve + static_cast<float>(ledger_.saved) >= 1) return 1;
    }
    if (now.room + terms.reserve < 1) return std::min(uniform, rate * blocked_share);
    if (now.room < 1) return uniform;
    const float worth = std::min(score * now.eagerness / price_, 1.0F);
    const float squared = worth * worth;
    return std::min(uniform * std::max(now.eagerness * cut * cut / 4, 1.0F) + squared * squared,
                    1.0F);
}

// The price stays where it can make a difference: it does not fall for a score of 0, or rise far
// above the rows that are turned down anyway.
void Price::book(const Terms &terms, float score, double cost, Claim claim) {
    const Position now = position(terms);
    const auto rate = static_cast<float>(terms.rate);
    ledger_.book(terms.rate, cost, claim);
    if (claim.stuck) return;
    ledger_.release(terms.rate / 2);
    refused_ = std::max(refused_ / (1 + rate * forgetting_pace), lowest);
    if (cost == 0) refused_ = std::clamp(score, refused_, std::min(2 * refused_, highest));

    const float root = std::sqrt(std::sqrt(now.eagerness));
    const float log_eagerness = 2 * (root - 1 / root); // nearly
    const bool hurries = now.need < 1 && price_ > absurd_price * refused_;
    const float fall = hurries ? rate : price_pace * rate * log_eagerness / now.inertia;
    if (fall > 0 && score > 0) price_ = std::max(price_ / (1 + fall), lowest);
    if (fall < 0 && price_ < high_price * refused_) price_ = std::min(price_ * (1 - fall), highest);
}

} // namespace evenly
