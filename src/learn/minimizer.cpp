#include "learn/minimizer.hpp"

#include <algorithm>
#include <cmath>

namespace evenly {
namespace {

constexpr int64_t most_evaluations = 300;
constexpr double flat_gradient = 1e-4;
constexpr double shortest_length = 1e-4; // below it, rounding hides any progress
constexpr double sufficient_decrease = 1e-4;

void assign(Span<const double> from, Span<double> to) {
    std::copy(from.begin(), from.end(), to.begin());
}

} // namespace

Minimizer::Minimizer(Arena &arena, int64_t size) {
    for (auto *values : {&point_, &gradient_, &best_, &best_gradient_, &direction_})
        *values = arena.take_aligned<double>(size);
    for (auto *table : {&steps_, &changes_})
        *table = {arena.take_aligned<double>(times(memory, size)), memory, size};
}

void Minimizer::start() { remembered_ = evaluations_ = 0; }

bool Minimizer::report(double value) {
    const bool first = evaluations_++ == 0;
    bool flat = false;
    if (first ||
        value <= best_value_ + sufficient_decrease * length_ * dot(best_gradient_, direction_)) {
        if (!first) remember_step();
        best_value_ = value;
        assign(point_, best_);
        assign(gradient_, best_gradient_);
        flat = std::all_of(gradient_.begin(), gradient_.end(),
                           [](double slope) { return std::abs(slope) < flat_gradient; });
        choose_direction();
        length_ = 1;
    } else {
        length_ /= 4;
    }
    const bool done = flat || length_ < shortest_length || evaluations_ == most_evaluations;
    assign(best_, point_);
    if (!done) add_scaled(length_, direction_, point_);
    return done;
}

void Minimizer::remember_step() {
    const double curvature =
        length_ * (dot(direction_, gradient_) - dot(direction_, best_gradient_));
    if (curvature <= 0) return; // only by rounding
    const int64_t slot = remembered_++ % memory;
    curvatures_[slot] = curvature;
    for (int64_t j = 0; j < point_.size; ++j) {
        steps_[slot][j] = length_ * direction_[j];
        changes_[slot][j] = gradient_[j] - best_gradient_[j];
    }
}

// Nocedal's two-loop recursion.
void Minimizer::choose_direction() {
    for (int64_t j = 0; j < point_.size; ++j) direction_[j] = -gradient_[j];
    if (remembered_ == 0) return;
    const int64_t oldest = std::max<int64_t>(0, remembered_ - memory);
    double shares[memory] = {};
    for (int64_t i = remembered_ - 1; i >= oldest; --i) {
        const int64_t slot = i % memory;
        shares[slot] = dot(steps_[slot], direction_) / curvatures_[slot];
        add_scaled(-shares[slot], changes_[slot], direction_);
    }
    const int64_t newest = (remembered_ - 1) % memory;
    const double scale = curvatures_[newest] / dot(changes_[newest], changes_[newest]);
    for (double &value : direction_) value *= scale;
    for (int64_t i = oldest; i < remembered_; ++i) {
        const int64_t slot = i % memory;
        add_scaled(shares[slot] - dot(changes_[slot], direction_) / curvatures_[slot], steps_[slot],
                   direction_);
    }
}

} // namespace evenly
