// What a rate has earned and spent, in events.
#pragma once

#include "collect/checks.hpp"

namespace evenly {

// Every weight is at least this, except a stuck row's.
constexpr double least_weight = 0.002;

// How the budget is to treat a row.
struct Claim {
    bool stuck = false;  // what it earns is only saved
    bool urgent = false; // it stands far out, and may draw on the savings and a reserve
};

struct Ledger {
    // Urgent rows may always run so many events over the budget.
    static constexpr double reserve = 4;
    static constexpr double most_saved = 256;

    double earned = 0;
    double owed = 0; // earned, less spent
    double saved = 0;

    void book(double rate, double cost, Claim claim) {
        const double from_savings = claim.urgent || claim.stuck ? std::min(cost, saved) : 0;
        saved -= from_savings;
        if (claim.stuck && !claim.urgent) {
            saved = std::min(saved + rate, most_saved);
            return;
        }
        earned += rate;
        owed += rate - (cost - from_savings);
    }

    // Lets any row spend some of the savings.
    void release(double most) {
        const double amount = std::min(most, saved);
        saved -= amount;
        earned += amount;
        owed += amount;
    }

    bool valid() const {
        return within(earned, 0.0, 1e19) && within(owed, -1e19, 1e19) &&
               within(saved, 0.0, most_saved);
    }
};

// How many of about the last 64 rows were of some sort.
struct Lately {
    float recent = 0;

    // To be called at every row.
    void add(bool counts) {
        recent = (recent > 1e-6F ? recent * (63.0F / 64) : 0) + (counts ? 1.0F : 0.0F);
    }
    bool valid() const { return within(recent, 0.0F, 65.0F); }
};

// Tells a flood of one strange row from strange rows that come now and then.
struct Echoes : Lately {
    // In place of `add`. Whether this row is an echo too many.
    bool overflow(bool is_echo) {
        add(is_echo);
        return is_echo && recent > 4;
    }
};

} // namespace evenly
