// Turns candidates' validation losses into risks with standard errors, and picks the winner.
//
// The errors come from a multiplier bootstrap: a replicate adds to each group's mean loss the mean
// of its rows' deviations under random signs. Every candidate gets the same signs, so gains are
// paired, and no replicate can lose a small group.
#pragma once

#include "base/arena.hpp"
#include "base/dense.hpp"
#include "base/random.hpp"
#include "tune/problem.hpp"

namespace evenly {

class Judge {
  public:
    Judge() = default;
    Judge(Arena &arena, int64_t candidates, int64_t groups, int32_t criterion, uint64_t seed);
    // Before the first candidate.
    void set_criterion(int32_t criterion) { criterion_ = criterion; }

    // Fills the risks and gains of a candidate. Number 0, which gains are measured from, is first.
    void assess(int64_t number, Span<const double> losses, Labels groups, Candidate &candidate);

    // Whether the candidate of lowest risk after the two baselines, `best`, is surely better than
    // `baseline`, allowing for how many had their chance to look good.
    bool beats(int64_t best, int64_t baseline, int64_t candidates) const;

  private:
    static constexpr int64_t signs = 64; // replicates that one random word serves
    static constexpr int64_t replicates = 8 * signs;

    struct Group {
        double rows, mean;
    };

    template <class Mean> double risk(const Mean &mean_of) const;
    double gain_error(int64_t number, int64_t baseline) const;

    Span<Group> groups_;
    Dense<double> shifts_;     // [groups][signs]: sums of signed deviations
    Dense<double> deviations_; // [candidates][replicates]: of the risk, from their mean
    Span<double> risks_;
    int32_t criterion_ = 0;
    Random random_;
};

} // namespace evenly
