// VarOpt sampling: after any number of rows, each is held with probability min(1, w / threshold),
// where the threshold makes these sum to the number of slots.
#pragma once

#include "base/arena.hpp"
#include "base/random.hpp"
#include "collect/checks.hpp"

namespace evenly {

struct Choice {
    int64_t slot = -1; // -1 if the row is not kept
    double probability = 0;
};

class Reservoir {
  public:
    static constexpr int64_t slot_bytes = sizeof(int64_t) + sizeof(double) + sizeof(int32_t);

    static Reservoir layout(Arena &arena, int64_t slots);

    Choice offer(int64_t row, double weight, Random random);

    int64_t size() const { return size_; }
    int64_t row(int64_t slot) const { return rows_[slot]; }
    double probability(int64_t slot) const { return chance(weights_[slot]); }
    // Its weight over its probability. These sum to the weight of all rows offered.
    double stands_for(int64_t slot) const { return std::max(weights_[slot], threshold_); }

    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(self.size_, self.certain_, self.threshold_, self.rows_, self.weights_, self.order_);
    }
    // After `offered` rows.
    bool valid(int64_t offered);

  private:
    double chance(double weight) const { return weight >= threshold_ ? 1 : weight / threshold_; }
    // Orders slots so that the heap has its lightest on top. Ties go by number: were they left to
    // the standard library, decisions could differ between builds.
    auto heavier() const {
        return [weights = weights_](int32_t a, int32_t b) {
            return weights[a] != weights[b] ? weights[a] > weights[b] : a > b;
        };
    }

    bool raise_threshold(double weight);
    int64_t choose_loser(int64_t row, int64_t was_certain, double weight, Random random) const;
    void put(int64_t position, int64_t row, double weight, bool certain);
    bool is_permutation();

    int64_t size_ = 0;
    int64_t certain_ = 0; // rows that weigh at least the threshold
    double threshold_ = 0;
    Span<int64_t> rows_; // by slot
    Span<double> weights_;
    Span<int32_t> order_; // slots: a heap of the certain ones, then the others
};

} // namespace evenly
