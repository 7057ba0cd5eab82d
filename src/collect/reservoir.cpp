#include "collect/reservoir.hpp"

#include <numeric>

namespace evenly {

Reservoir Reservoir::layout(Arena &arena, int64_t slots) {
    Reservoir reservoir;
    reservoir.rows_ = take_zeros<int64_t>(arena, slots);
    reservoir.weights_ = take_zeros<double>(arena, slots);
    reservoir.order_ = arena.take<int32_t>(slots);
    if (arena.placing()) std::iota(reservoir.order_.begin(), reservoir.order_.end(), 0);
    return reservoir;
}

Choice Reservoir::offer(int64_t row, double weight, Random random) {
    if (size_ < order_.size) {
        const int64_t slot = order_[size_];
        put(size_++, row, weight, true);
        return {slot, 1};
    }
    const int64_t was_certain = certain_;
    const bool certain = raise_threshold(weight);
    const int64_t position = choose_loser(row, was_certain, certain ? threshold_ : weight, random);
    if (position < 0) return {-1, chance(weight)};
    const int64_t slot = order_[position];
    put(position, row, weight, certain);
    return {slot, chance(weight)};
}

// Of the rows held and the new one, those under the threshold share one slot fewer than they are,
// so the threshold is their total weight over that number. An uncertain row stands for the old
// threshold's worth of weight. Takes in rows, lightest first, while they fall under the result.
// Returns whether the new row stays certain.
bool Reservoir::raise_threshold(double weight) {
    int64_t count = size_ - certain_;
    double total = threshold_ * count;
    bool new_certain = true;
    while (new_certain || certain_ > 0) {
        const bool new_next = new_certain && (certain_ == 0 || weight <= weights_[order_[0]]);
        const double lightest = new_next ? weight : weights_[order_[0]];
        if (count >= 2 && lightest * (count - 1) >= total) break;
        total += lightest;
        ++count;
        if (new_next)
            new_certain = false;
        else
            std::pop_heap(order_.begin(), order_.begin() + certain_--, heavier());
    }
    threshold_ = total / (count - 1);
    return new_certain;
}

// Each uncertain row leaves with probability 1 - w / threshold; these sum to 1. Returns the loser's
// position in the order, or -1 for the new row.
int64_t Reservoir::choose_loser(int64_t row, int64_t was_certain, double weight,
                                Random random) const {
    double coin = random.uniform(2 * row) - (1 - chance(weight));
    if (coin < 0) return -1;
    for (int64_t position = certain_; position < was_certain; ++position) {
        coin -= 1 - chance(weights_[order_[position]]);
        if (coin < 0) return position;
    }
    if (was_certain == size_) return size_ - 1; // only by rounding
    return was_certain + random.below(2 * row + 1, size_ - was_certain);
}

void Reservoir::put(int64_t position, int64_t row, double weight, bool certain) {
    rows_[order_[position]] = row;
    weights_[order_[position]] = weight;
    if (!certain) return;
    std::swap(order_[position], order_[certain_]);
    std::push_heap(order_.begin(), order_.begin() + ++certain_, heavier());
}

bool Reservoir::valid(int64_t offered) {
    const bool filling = offered <= order_.size;
    if (size_ != std::min(offered, order_.size) || !is_count(certain_, size_) || !is_permutation())
        return false;
    if (filling ? certain_ != size_ || threshold_ != 0 : !within(threshold_, 1e-30, 1e30))
        return false;
    return std::is_sorted(order_.begin() + size_, order_.end()) &&
           all_index(order_.first(size_), size_) && all_index(rows_.first(size_), offered) &&
           all_within(weights_.first(size_), 1e-30, 1e30) &&
           std::is_heap(order_.begin(), order_.begin() + certain_, heavier());
}

// Marks each slot that it meets by inverting the bits at that position, then undoes the marks.
bool Reservoir::is_permutation() {
    if (!all_index(order_, order_.size)) return false;
    for (const int32_t entry : order_) {
        int32_t &mark = order_[entry < 0 ? ~entry : entry];
        if (mark < 0) return false;
        mark = ~mark;
    }
    for (int32_t &entry : order_) entry = ~entry;
    return true;
}

} // namespace evenly
