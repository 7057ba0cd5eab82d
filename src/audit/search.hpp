// Looks for the conjunction of conditions with the most evidence, less what its conditions cost. A
// condition costs about what the best of its kind would gain on noise, so needless ones stay out.
//
// A beam search adds one condition at a time. Its first thresholds are set before the later
// conditions are known, so the best few rules are then polished: each condition in turn is dropped,
// and the best one for the others takes its place, if any is worth its cost.
#pragma once

#include "audit/scan.hpp"
#include "base/dense.hpp"
#include "base/parallel.hpp"

namespace evenly {

struct Rule {
    std::array<BinTest, EVENLY_MAX_CONDITIONS> tests{};
    int32_t size = 0;
    Tally rows;
    double score = -HUGE_VAL;

    Span<const BinTest> conditions() const { return {tests.data(), size}; }
    bool holds(Span<const BinnedColumn> columns, int64_t row) const {
        return std::all_of(tests.begin(), tests.begin() + size, [&](const BinTest &test) {
            return test.passes(columns[test.column].bins[row]);
        });
    }
};

class RuleSearch {
  public:
    static RuleSearch layout(Arena &arena, int64_t rows, int64_t columns, int64_t threads);

    // All three stay borrowed. There is a value for each searched row.
    void start(Span<const BinnedColumn> columns, Span<const float> values,
               const EvidenceTable &evidence, int32_t most_conditions);
    // At most one pass over the searched rows.
    void step(const Parallel &parallel);
    bool done() const { return depth_ == most_conditions_ && polished_ == finalists_.count; }
    // It has no conditions if no rule has any evidence.
    const Rule &best() const { return best_; }

  private:
    // The best rules so far, the best first.
    struct Beam {
        Span<Rule> rules;
        int64_t count = 0;

        void offer(const Rule &rule);
    };

    double cost_of(const Rule &rule) const;
    // Sets `rule`'s rows and score, and calls `take` with it and one more condition, many times.
    template <class Take> void extend(Rule &rule, const Parallel &parallel, const Take &take);
    void grow(const Parallel &parallel);
    void polish(const Parallel &parallel);

    Span<const BinnedColumn> columns_;
    Span<const float> values_;
    const EvidenceTable *evidence_ = nullptr;
    int32_t most_conditions_ = 0;
    double condition_cost_ = 0;

    Beam parents_, children_, finalists_;
    int32_t depth_ = 0; // of the parents
    int64_t next_parent_ = 0;
    int64_t polished_ = 0;
    int32_t tries_ = 0, vain_tries_ = 0; // on the finalist in hand; the latter in a row
    Rule best_;

    Span<int32_t> members_;
    Span<float> member_values_;
    Dense<Tally> tallies_; // a row for each thread
    Span<Narrowings> narrowings_;
};

} // namespace evenly
