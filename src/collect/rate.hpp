// Keeps a fixed share of a stream, whatever its weights turn out to be.
//
// A row's probability is min(1, c w exp(owed / slack)), where `owed` is the keeps that the rate has
// earned less the probabilities spent, and the slack grows with the earnings up to 32. With w in
// [a, b], the factor on w cannot leave [rate / b, rate / a] by more than one row's step. So over
// any window, the keeps differ from their target by about 32 log(b / a) at most.
#pragma once

#include "collect/ledger.hpp"

namespace evenly {

class RateGate {
  public:
    RateGate() = default;
    explicit RateGate(double rate) : rate_(rate), level_(rate) {}

    // Sets c so that `count` equally likely rows, of weights `weight_of(i)`, owe nothing on
    // average. Each pass fixes the rows that are certain so far, and shares the rest of the budget
    // among the others. So c only rises, and settles once no more rows become certain.
    template <class WeightOf> void expect(int64_t count, const WeightOf &weight_of) {
        for (level_ = 0;;) {
            double budget = rate_ * count;
            double uncertain = 0;
            for (int64_t i = 0; i < count; ++i) {
                const double weight = weight_of(i);
                if (level_ * weight >= 1)
                    budget -= 1;
                else
                    uncertain += weight;
            }
            if (uncertain == 0 || budget / uncertain <= level_) return;
            level_ = budget / uncertain;
        }
    }

    double chance(double weight, Claim claim) const;
    // `coin` is uniform between 0 and 1. The draws depend on one another.
    bool draw(double probability, double coin);
    void book(double cost, Claim claim) { ledger_.book(rate_, cost, claim); }

    void as_in_format_1() { ledger_.earned = 1e6; } // the most slack
    template <class Archive, class Self>
    static void fields(Archive &archive, Self &self, bool format_1) {
        archive(self.ledger_.owed, self.fraction_, self.ahead_);
        if (!format_1) archive(self.ledger_.earned, self.ledger_.saved);
    }
    bool valid() const;

  private:
    double rate_ = 1;
    double level_ = 1; // c

    Ledger ledger_;
    double fraction_ = 0; // the sum of all probabilities, less its whole part
    int64_t ahead_ = 0;   // the rows kept, less that whole part: 0 or 1
};

} // namespace evenly
