#include "select/blocks.hpp"

#include <cmath>

#include "prepare/column_stats.hpp"

namespace evenly {
namespace {

// Multiplications, or a second or two on one core. Blocks are as large as this allows.
constexpr double affordable_work = 8e10;
constexpr double least_kept_per_block = 32;  // with fewer, the blocks' edges show in the result
constexpr double most_kept_per_block = 1024; // more gain nothing
constexpr double work_per_point = 16;        // beside its coordinates, in multiplications
constexpr int64_t cut_sample = 512;
constexpr int cut_rounds = 8;

// The largest n for which n rows from each class, or all that it has, make no more than `keep`.
int64_t level_for(Span<const Block> classes, int64_t keep) {
    int64_t low = 0;
    for (int64_t high = keep; low < high;) {
        const int64_t level = high - (high - low) / 2;
        int64_t total = 0;
        for (const Block &whole : classes) total += std::min(level, whole.points.size());
        if (total <= keep)
            low = level;
        else
            high = level - 1;
    }
    return low;
}

} // namespace

BlockCutter BlockCutter::layout(Arena &arena, int64_t classes, int64_t keep, int64_t dimensions) {
    BlockCutter cutter;
    cutter.pieces_ = arena.take<Piece>(most_blocks(classes, keep));
    cutter.direction_ = arena.take<float>(dimensions);
    cutter.sides_ = arena.take<float>(2 * dimensions);
    cutter.heights_ = arena.take<float>(cut_sample);
    cutter.sorted_ = arena.take<float>(cut_sample);
    return cutter;
}

void BlockCutter::start(const Points &points, const Points &in_hand, Span<const Block> classes,
                        int64_t keep, const Random &random) {
    points_ = points;
    in_hand_ = in_hand;
    classes_ = classes;
    random_ = random;
    class_budget_ = level_for(classes, keep);
    const double pass = static_cast<double>(points.size()) * panel_points *
                        (static_cast<double>(direction_.size) + work_per_point);
    kept_per_block_ = static_cast<int64_t>(
        std::clamp(affordable_work / pass, least_kept_per_block, most_kept_per_block));
}

// A row in hand costs about an eighth of a choice. Every block can have four rows of the budget.
int64_t BlockCutter::shares_for(const Block &whole) const {
    const int64_t budget = std::min(class_budget_, whole.points.size());
    const int64_t wanted = divide_up(budget + whole.in_hand.size() / 8, kept_per_block_);
    return std::max<int64_t>(std::min(wanted, budget / 4), 1);
}

// Two-means on a sample, so that the cut runs between clusters. Each side gets a quarter at least.
void BlockCutter::find_cut(Range range) {
    const int64_t count = std::min(cut_sample, range.size());
    const auto sampled = [&](int64_t i) {
        return points_.coordinates[range.first + spread_index(i, count, range.size())];
    };
    const Random random = random_.stream(range.first).stream(range.end);
    for (int64_t j = 0; j < direction_.size; ++j)
        direction_[j] = static_cast<float>(random.normal(j));
    const Dense<float> means(sides_, 2, direction_.size);
    const Span<float> sorted = sorted_.first(count);
    float middle = 0;
    for (int round = 0;; ++round) {
        for (int64_t i = 0; i < count; ++i) sorted[i] = heights_[i] = dot(direction_, sampled(i));
        std::sort(sorted.begin(), sorted.end());
        threshold_ = std::clamp(middle, sorted[count / 4], sorted[count - 1 - count / 4]);
        if (threshold_ == sorted[count - 1]) threshold_ = std::nextafter(threshold_, -HUGE_VALF);
        const int64_t below =
            std::upper_bound(sorted.begin(), sorted.end(), threshold_) - sorted.begin();
        if (round == cut_rounds || below == 0) return;

        std::fill(sides_.begin(), sides_.end(), 0.0F);
        for (int64_t i = 0; i < count; ++i) {
            const bool above = heights_[i] > threshold_;
            add_scaled(1 / static_cast<float>(above ? count - below : below), sampled(i),
                       means[above ? 1 : 0]);
        }
        for (int64_t j = 0; j < direction_.size; ++j) direction_[j] = means[1][j] - means[0][j];
        middle = (dot(direction_, means[0]) + dot(direction_, means[1])) / 2;
    }
}

void BlockCutter::sort_sides(const Points &points, Range &unsorted, int64_t &budget) const {
    for (; unsorted.size() > 0 && budget > 0; --budget) {
        if (dot(direction_, points.coordinates[unsorted.first]) > threshold_)
            points.swap(unsorted.first, --unsorted.end);
        else
            ++unsorted.first;
    }
}

bool BlockCutter::step(int64_t &budget, Block &block) {
    if (waiting_ == 0) {
        const Block &whole = classes_[next_class_++];
        if (whole.points.size() == 0) return false;
        pieces_[waiting_++] = {whole, shares_for(whole)};
    }
    Piece &top = pieces_[waiting_ - 1];
    const Range range = top.block.points;
    if (top.shares == 1) {
        block = pieces_[--waiting_].block;
        return true;
    }
    if (!cutting_) {
        find_cut(range);
        budget -= cut_rounds * cut_sample;
        unsorted_ = range;
        unsorted_in_hand_ = top.block.in_hand;
    }
    sort_sides(points_, unsorted_, budget);
    sort_sides(in_hand_, unsorted_in_hand_, budget);
    cutting_ = unsorted_.size() > 0 || unsorted_in_hand_.size() > 0;
    if (cutting_) return false;

    Piece lower = top;
    lower.block.points.end = unsorted_.first;
    lower.block.in_hand.end = unsorted_in_hand_.first;
    if (lower.block.points.size() == 0 || lower.block.points.size() == range.size()) {
        top.shares = 1; // nearly all are one point
        return false;
    }
    const double part =
        static_cast<double>(lower.block.points.size()) / static_cast<double>(range.size());
    lower.shares = std::clamp<int64_t>(std::llround(part * static_cast<double>(top.shares)), 1,
                                       top.shares - 1);
    top.shares -= lower.shares;
    top.block.points.first = lower.block.points.end;
    top.block.in_hand.first = lower.block.in_hand.end;
    pieces_[waiting_++] = lower;
    return false;
}

} // namespace evenly
