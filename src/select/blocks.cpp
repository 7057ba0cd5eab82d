#include "select/blocks.hpp"

#include <cmath>

#include "base/sort.hpp"
#include "prepare/column_stats.hpp"

namespace evenly {
namespace {

// Multiplications, or about a second on one core. Blocks are as large as this allows.
constexpr double affordable_work = 4e10;
// The first cuts cost the most accuracy, so a job of up to this much is not cut for its time.
constexpr double uncut_work = 2 * affordable_work;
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

BlockCutter BlockCutter::layout(Arena &arena, int64_t classes, int64_t keep, const Points &points,
                                int64_t threads) {
    const int64_t dimensions = points.dimensions(), sampled = std::min(cut_sample, points.size());
    BlockCutter cutter;
    cutter.sample_ = {arena.take_aligned<float>(times(sampled, dimensions)), sampled, dimensions};
    const int64_t apart = round_up(dimensions, Arena::alignment); // threads share no cache line
    cutter.scratch_ = {arena.take_aligned<float>(threads * apart), threads, apart};
    cutter.pieces_ = arena.take<Piece>(most_blocks(classes, keep));
    cutter.direction_ = arena.take<float>(dimensions);
    cutter.sides_ = arena.take<float>(2 * dimensions);
    cutter.heights_ = arena.take<float>(cut_sample);
    cutter.sorted_ = arena.take<float>(cut_sample);
    return cutter;
}

void BlockCutter::start(const Points &points, const Points &in_hand, Span<const Block> classes,
                        int64_t keep, DotsKernel dots, const Random &random) {
    dots_ = dots;
    points_ = points;
    in_hand_ = in_hand;
    classes_ = classes;
    random_ = random;
    class_budget_ = level_for(classes, keep);
    const double pass = static_cast<double>(points.size()) * panel_points *
                        (static_cast<double>(direction_.size) + work_per_point);
    const double work =
        pass * static_cast<double>(keep) <= uncut_work ? uncut_work : affordable_work;
    kept_per_block_ =
        static_cast<int64_t>(std::clamp(work / pass, least_kept_per_block, most_kept_per_block));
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
    for (int64_t i = 0; i < count; ++i)
        points_.get(range.first + spread_index(i, count, range.size()), sample_[i]);
    const Random random = random_.stream(range.first).stream(range.end);
    for (int64_t j = 0; j < direction_.size; ++j)
        direction_[j] = static_cast<float>(random.normal(j));
    const Dense<float> means(sides_, 2, direction_.size);
    const Span<float> sorted = sorted_.first(count);
    float middle = 0;
    for (int round = 0;; ++round) {
        dots_(direction_.data, 1, sample_.values.data, count, direction_.size, heights_.data);
        std::copy_n(heights_.begin(), count, sorted.begin());
        sort(sorted);
        threshold_ = std::clamp(middle, sorted[count / 4], sorted[count - 1 - count / 4]);
        if (threshold_ == sorted[count - 1]) threshold_ = std::nextafter(threshold_, -HUGE_VALF);
        const int64_t below =
            std::upper_bound(sorted.begin(), sorted.end(), threshold_) - sorted.begin();
        if (round == cut_rounds || below == 0) return;

        std::fill(sides_.begin(), sides_.end(), 0.0F);
        for (int64_t i = 0; i < count; ++i) {
            const bool above = heights_[i] > threshold_;
            add_scaled(1 / static_cast<float>(above ? count - below : below), sample_[i],
                       means[above ? 1 : 0]);
        }
        for (int64_t j = 0; j < direction_.size; ++j) direction_[j] = means[1][j] - means[0][j];
        middle = (dot(direction_, means[0]) + dot(direction_, means[1])) / 2;
    }
}

void BlockCutter::sort_sides(const Points &points, Sorting &sorting, int64_t &budget,
                             const Parallel &parallel) const {
    const int64_t start = sorting.unmeasured.first;
    const int64_t count = std::clamp<int64_t>(budget, 0, sorting.unmeasured.size());
    points.share_out(parallel, count).split(count, [&](int64_t worker, int64_t first, int64_t end) {
        const Span<float> point = scratch_[worker].first(direction_.size);
        for (int64_t i = start + first; i < start + end; ++i) {
            points.get(i, point);
            dots_(direction_.data, 1, point.data, 1, point.size, &points.points[i].gap);
        }
    });
    sorting.unmeasured.first += count;
    budget -= count;

    const auto is_above = [&](int64_t i) { return points.points[i].gap > threshold_; };
    for (Range &left = sorting.unsorted; left.size() > 0 && budget > 0; --budget) {
        if (!is_above(left.first))
            ++left.first;
        else if (!is_above(--left.end))
            points.swap(left.first++, left.end);
    }
}

bool BlockCutter::step(int64_t &budget, const Parallel &parallel, Block &block) {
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
        sorting_ = {range, range};
        sorting_in_hand_ = {top.block.in_hand, top.block.in_hand};
    }
    sort_sides(points_, sorting_, budget, parallel);
    sort_sides(in_hand_, sorting_in_hand_, budget, parallel);
    cutting_ = sorting_.unsorted.size() > 0 || sorting_in_hand_.unsorted.size() > 0;
    if (cutting_) return false;

    Piece lower = top;
    lower.block.points.end = sorting_.unsorted.first;
    lower.block.in_hand.end = sorting_in_hand_.unsorted.first;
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
