// Turns scores into probabilities that spend a budget.
//
// A row is nearly sure to be kept if its score is above the price, and nearly sure not to be below.
// The events so far stay between two walls around the budget. Nearer the upper wall, scores count
// for less at once and the price rises slowly; nearer the lower, the reverse. At a wall the score
// does not count, except that an urgent row may use a reserve beyond the upper. Only + - * / and
// square roots are used, which give the same bits everywhere.
#pragma once

#include "collect/ledger.hpp"

namespace evenly {

struct Terms {
    double rate = 0;         // of events
    float uniform_share = 0; // of the rate, which any row gets
    float slack = 0;         // events, added to both walls
    float reserve = 0;       // events beyond the upper wall
    float unsettled = 0;     // the rows until the walls have closed in
    float waves = 0;         // as in Scales
};

class Price {
  public:
    Price() = default;
    explicit Price(float first) : price_(first), refused_(first) {}

    float value() const { return price_; }

    // The score over what it takes to be kept now.
    float worth(const Terms &terms, float score, Claim claim) const;
    // `cut` is what the repeat guard leaves of the uniform share.
    float chance(const Terms &terms, float score, float cut, Claim claim) const;
    void book(const Terms &terms, float score, double cost, Claim claim);

    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(self.ledger_.earned, self.ledger_.owed, self.ledger_.saved, self.price_,
                self.refused_);
    }
    bool valid() const {
        return ledger_.valid() && within(price_, lowest, highest) &&
               within(refused_, lowest, highest);
    }

  private:
    static constexpr float lowest = 1e-12F, highest = 1e12F;

    struct Position {
        float room;      // events that may be added before the upper wall is passed
        float need;      // and that may fall due before the lower is
        float eagerness; // the factor on scores
        float inertia;   // about how many events it takes to move the price
    };
    Position position(const Terms &terms) const;

    Ledger ledger_;
    float price_ = 1;
    float refused_ = 1; // about the best recent score that was turned down
};

} // namespace evenly
