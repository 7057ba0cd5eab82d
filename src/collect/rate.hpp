// Keeps a fixed share of a stream, whatever its weights turn out to be.
//
// A row's probability is min(1, c w exp(owed / 32)), where `owed` is the keeps that the rate has
// earned less the probabilities spent. With w in [a, b], the factor on w cannot leave
// [rate / b, rate / a] by more than one row's step. So over any window, the keeps differ from their
// target by about 32 log(b / a) at most.
#pragma once

#include "base/random.hpp"
#include "collect/checks.hpp"

namespace evenly {

struct Choice {
    bool keep = false;
    double probability = 0;
    int64_t slot = -1;
};

class RateGate {
  public:
    RateGate() = default;
    RateGate(double rate, Random random) : rate_(rate), level_(rate), random_(random) {}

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

    // A row that is not `counted` neither earns keeps nor spends them.
    Choice offer(int64_t row, double weight, bool counted);

    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(self.owed_, self.fraction_, self.ahead_);
    }
    bool valid() const;

  private:
    bool draw(int64_t row, double probability);

    double rate_ = 1;
    double level_ = 1; // c
    Random random_;

    double owed_ = 0;
    double fraction_ = 0; // the sum of all probabilities, less its whole part
    int64_t ahead_ = 0;   // the rows kept, less that whole part: 0 or 1
};

} // namespace evenly
