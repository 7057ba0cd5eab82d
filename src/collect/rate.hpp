// Keeps a fixed share of a stream, whatever its weights turn out to be.
//
// A row's probability is min(1, c w exp(owed / 32)), where `owed` is the keeps that the rate has
// earned less the probabilities spent. With w in [a, b], the factor on w cannot leave
// [rate / b, rate / a] by more than one row's step. So over any window, the keeps differ from their
// target by about 32 log(b / a) at most.
#pragma once

#include "base/random.hpp"
#include "collect/archive.hpp"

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

    // Sets c so that rows with these equally likely weights owe nothing on average.
    void expect(Span<const double> weights);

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
