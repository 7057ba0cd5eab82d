#include "select/cover.hpp"

#include <numeric>

namespace evenly {
namespace {

double cost_of(const Point &point) { return double{point.weight} * point.gap * point.gap; }

bool same_values(const MatrixView &a, int64_t row_a, const MatrixView &b, int64_t row_b) {
    for (int64_t column = 0; column < a.columns; ++column) {
        const double first = a(row_a, column), second = b(row_b, column);
        if (first != second && !(std::isnan(first) && std::isnan(second))) return false;
    }
    return true;
}

// The index at which a running sum of `count` values passes `target`, which is left as what remains
// of it there. The value at that index is above 0, whatever the rounding.
template <class Value> int64_t find_in_sum(int64_t count, double &target, Value value) {
    int64_t last = 0;
    for (int64_t i = 0; i < count; ++i) {
        const double own = value(i);
        if (own > target) return i;
        target -= own;
        if (own > 0) last = i;
    }
    return last;
}

} // namespace

Cover Cover::layout(Arena &arena, const Points &points, int64_t keep, int64_t most_blocks,
                    int64_t threads) {
    const int64_t rows = points.size();
    const int64_t chunks = divide_up(rows, chunk_points), gathered = std::min(rows, chunk_points);
    Cover cover;
    cover.points_ = points;
    cover.blocks_ = arena.take<State>(most_blocks);
    cover.cells_ = arena.take<Cell>(rows);
    cover.squares_ = arena.take<float>(rows);
    cover.choices_ = arena.take<Choice>(keep);
    cover.neighbours_ = arena.take<Neighbour>(rows);
    cover.desks_ = arena.take<Desk>(threads);
    for (int64_t i = 0; i < threads; ++i) {
        const Desk desk = {points.take_scratch(arena), points.take_panel(arena),
                           points.take_alike(arena, gathered)};
        if (arena.placing()) cover.desks_[i] = desk;
    }
    cover.moving_ = arena.take<int64_t>(threads);
    cover.unused_costs_ = arena.take<double>(chunks + most_blocks);
    cover.trial_costs_ = {arena.take_aligned<float>(chunks * panel_points), chunks, panel_points};
    return cover;
}

void Cover::start(const MatrixView &rows, const Random &random) {
    rows_ = rows;
    random_ = random;
}

Offer Cover::offer(const State &block, double gain) {
    if (block.cost > 0) return {Offer::Kind::distinct, gain};
    const int64_t left = block.points.size() - block.kept - block.barred;
    return {left > 0 ? Offer::Kind::copy : Offer::Kind::nothing, static_cast<double>(left)};
}

Cover::State &Cover::block_of(int64_t point) const {
    return *std::partition_point(blocks_.begin(), blocks_.begin() + block_count_,
                                 [&](const State &block) { return block.points.end <= point; });
}

Range Cover::chunk_of(const State &block, int64_t chunk) {
    const int64_t first = block.points.first + chunk * chunk_points;
    return {first, std::min(first + chunk_points, block.points.end)};
}

// Changes the gaps of each chunk, and sums the costs again.
template <class Body> void Cover::update(State &block, const Crew &crew, Body cover_chunk) {
    for_chunks(block, crew, [&](int64_t chunk, Range range, const Desk &desk) {
        cover_chunk(range, desk);
        block.costs[chunk] = sum_of<double>(
            range.size(), [&](int64_t i) { return cost_of(points_.points[range.first + i]); });
    });
    block.cost = std::accumulate(block.costs.begin(), block.costs.end(), 0.0);
    block.stale = false;
}

void Cover::sum_costs(State &block) {
    update(block, {{}, desks_}, [](Range, const Desk &) {});
}

Offer Cover::current_offer(int64_t number) {
    State &block = blocks_[number];
    last_work_ = block.stale ? block.points.size() : 1;
    if (block.stale) sum_costs(block);
    return offer(block, block.cost);
}

void Cover::bar(int64_t point) {
    State &block = block_of(point);
    points_.points[point].weight = 0;
    ++block.barred;
    block.stale = true;
}

void Cover::sum_costs_again() {
    for (State &block : blocks_.first(block_count_)) sum_costs(block);
}

void Cover::measure(Range chunk, const Points &alike, int64_t from, const Desk &desk) const {
    points_.measure(chunk, alike, from, desk.scratch, &squares_[chunk.first]);
}

void Cover::approach(const Centre &centre, Range chunk) const {
    for (int64_t i = chunk.first; i < chunk.end; ++i) {
        float gap = squares_[i];
        Cell &cell = cells_[i];
        float &nearest = centre.choice >= 0 ? cell.gap : cell.gap_in_hand;
        if (gap <= narrowest_gap && nearest > 0)
            gap = same_values(rows_, points_.rows[i], centre.rows, centre.row) ? 0 : narrowest_gap;
        if (gap >= nearest) continue;
        nearest = gap;
        if (centre.choice >= 0) cell.choice = centre.choice;
        points_.points[i].gap = cell.least_gap();
    }
}

void Cover::add_block(Range range) {
    const int64_t chunks = divide_up(range.size(), chunk_points);
    State &block = blocks_[block_count_++];
    block = {range, unused_costs_.first(chunks), 0, range.first, 0, -1, -1, 0, {}, 0, false, 0, -1};
    unused_costs_ = unused_costs_.slice(chunks, unused_costs_.size - chunks);
    update(block, {{}, desks_}, [&](Range chunk, const Desk &) {
        for (int64_t i = chunk.first; i < chunk.end; ++i) {
            points_.points[i].gap = widest_gap;
            cells_[i] = {-1, HUGE_VALF, HUGE_VALF};
        }
    });
}

void Cover::add_in_hand(const Points &in_hand, Range run, const MatrixView &rows,
                        const Parallel &parallel) {
    update(blocks_[block_count_ - 1], {parallel, desks_}, [&](Range chunk, const Desk &desk) {
        for (int64_t i = run.first; i < run.end; ++i) {
            measure(chunk, in_hand, i, desk);
            approach({rows, in_hand.rows[i], -1}, chunk);
        }
    });
}

void Cover::draw_candidates(const State &block, Span<int64_t> candidates) const {
    int64_t count = 0;
    for (int64_t i = 0; i < block.carried_count; ++i)
        if (cost_of(points_.points[block.carried[i]]) > 0) candidates[count++] = block.carried[i];
    // One draw from each equal share of the cost, so that few are drawn twice.
    const Span<int64_t> drawn = candidates.slice(count, candidates.size - count);
    const Random random = random_.stream(chosen_count_);
    for (int64_t i = 0; i < drawn.size; ++i) {
        double target = block.cost * (static_cast<double>(i) + random.uniform(i)) /
                        static_cast<double>(drawn.size);
        const Range chunk = chunk_of(block, find_in_sum(block.costs.size, target,
                                                        [&](int64_t k) { return block.costs[k]; }));
        drawn[i] = chunk.first + find_in_sum(chunk.size(), target, [&](int64_t k) {
                       return cost_of(points_.points[chunk.first + k]);
                   });
    }
}

int64_t Cover::best_candidate(State &block, const Parallel &parallel) {
    int64_t candidates[panel_points];
    draw_candidates(block, {candidates, panel_points});
    points_.pack({candidates, panel_points}, desks_[0].panel, desks_[0].scratch);
    for_chunks(block, {parallel, desks_}, [&](int64_t chunk, Range range, const Desk &desk) {
        const Span<float> costs = trial_costs_[chunk];
        std::fill(costs.begin(), costs.end(), 0.0F);
        points_.add_costs(range, desks_[0].panel, desk.scratch, costs.data);
    });

    std::pair<double, int64_t> trials[panel_points];
    for (int64_t lane = 0; lane < panel_points; ++lane) trials[lane] = {0, candidates[lane]};
    for (int64_t chunk = 0; chunk < block.costs.size; ++chunk)
        for (int64_t lane = 0; lane < panel_points; ++lane)
            trials[lane].first += trial_costs_[chunk][lane];
    std::sort(trials, trials + panel_points);
    const int64_t distinct = std::unique(trials, trials + panel_points) - trials;
    block.carried_count = std::min(distinct - 1, most_carried);
    for (int64_t i = 0; i < block.carried_count; ++i) block.carried[i] = trials[i + 1].second;
    return trials[0].second;
}

int64_t Cover::next_copy(State &block) {
    const auto is_kept = [&](int64_t i) {
        return cells_[i].choice >= 0 && point_of(cells_[i].choice) == i;
    };
    while (is_kept(block.next_copy) || points_.points[block.next_copy].weight == 0)
        ++block.next_copy;
    ++copies_;
    return block.next_copy;
}

void Cover::cover_with(int64_t choice, bool measured, const Crew &crew) {
    const Choice &chosen = choices_[choice];
    update(blocks_[chosen.block], crew, [&](Range chunk, const Desk &desk) {
        if (!measured) measure(chunk, points_, chosen.point, desk);
        approach({rows_, points_.rows[chosen.point], choice}, chunk);
    });
}

int64_t Cover::propose(int64_t number, const Parallel &parallel) {
    State &block = blocks_[number];
    last_work_ = block.points.size();
    return block.cost > 0 ? best_candidate(block, parallel) : next_copy(block);
}

Offer Cover::keep(int64_t point, const Parallel &parallel) {
    State &block = block_of(point);
    const int64_t number = &block - blocks_.begin();
    const double before = block.cost;
    const int64_t choice = chosen_count_++;
    choices_[choice] = {point, number, -1};
    (block.kept == 0 ? block.first_choice : choices_[block.last_choice].next) = choice;
    block.last_choice = choice;
    // A copy changes no gap, but the block's first choice gives every point a cell.
    const bool covers = before > 0 || block.kept == 0;
    if (covers) cover_with(choice, false, {parallel, desks_});
    last_work_ = covers ? block.points.size() : 1;
    cells_[point] = {choice, 0, cells_[point].gap_in_hand};
    ++block.kept;
    return offer(block, before - block.cost);
}

} // namespace evenly
