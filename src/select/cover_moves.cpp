// A greedy choice cannot know the later ones. So each kept point is afterwards let go, and the best
// point of its cell takes its place. Only the points nearby are looked at to judge that.
#include "select/cover.hpp"

#include "base/sort.hpp"

namespace evenly {
namespace {

constexpr int64_t moves_per_choice = 4; // that take as long
constexpr int64_t neighbours_per_member = 4;
// A point's replacement is at least this share as heavy, so that a move does not undo a priority.
constexpr float least_weight_share = 0.5F;

} // namespace

Range Cover::gather(Span<const Neighbour> some, const Desk &desk) const {
    for (int64_t i = 0; i < some.size; ++i) desk.gathered.copy(i, points_, some[i].second);
    return {0, some.size};
}

// Gives the points of a cell to the next nearest choices of the block, and lists them, nearest
// first.
Span<Cover::Neighbour> Cover::release(int64_t choice, const Desk &desk) const {
    const State &block = blocks_[choices_[choice].block];
    int64_t count = 0;
    for (int64_t i = block.points.first; i < block.points.end; ++i) {
        if (cells_[i].choice != choice) continue;
        neighbours_[block.points.first + count++] = {cells_[i].gap, i};
        cells_[i] = {-1, HUGE_VALF, cells_[i].gap_in_hand};
    }
    const Span<Neighbour> members = neighbours_.slice(block.points.first, count);
    sort(members);
    for (int64_t first = 0; first < count; first += chunk_points) {
        const Span<Neighbour> some = members.slice(first, std::min(chunk_points, count - first));
        const Range run = gather(some, desk);
        for (int64_t other = block.first_choice; other >= 0; other = choices_[other].next) {
            if (other == choice) continue;
            float squares[chunk_points];
            desk.gathered.measure(run, points_, choices_[other].point, desk.scratch, squares);
            for (int64_t i = 0; i < some.size; ++i) {
                Cell &cell = cells_[some[i].second];
                if (squares[i] < cell.gap)
                    cell = {other, std::max(squares[i], narrowest_gap), cell.gap_in_hand};
            }
        }
    }
    for (const Neighbour &member : members)
        points_.points[member.second].gap = cells_[member.second].least_gap();
    return members;
}

// The `count` points that a point near `centre` is likeliest to be nearest to.
Span<Cover::Neighbour> Cover::neighbours_of(int64_t centre, const State &block, int64_t count,
                                            const Crew &crew) const {
    const Span<Neighbour> all = neighbours_.slice(block.points.first, block.points.size());
    for_chunks(block, crew, [&](int64_t, Range chunk, const Desk &desk) {
        measure(chunk, points_, centre, desk);
        for (int64_t i = chunk.first; i < chunk.end; ++i) {
            const float gap = points_.points[i].gap;
            all[i - block.points.first] = {gap > 0 ? squares_[i] / gap : HUGE_VALF, i};
        }
    });
    const Span<Neighbour> nearest = all.first(std::min(count, all.size));
    std::nth_element(all.begin(), nearest.end(), all.end());
    sort(nearest); // so that sums do not depend on the C++ library
    return nearest;
}

void Cover::move_choice(int64_t choice, Rules &rules, const Crew &crew) {
    int64_t &kept = choices_[choice].point;
    const State &block = blocks_[choices_[choice].block];
    const Desk &desk = crew.desks[0];
    const Span<Neighbour> members = release(choice, desk);
    int64_t candidates[panel_points];
    std::fill_n(candidates, panel_points, kept);
    int64_t count = 1;
    // The nearest members, and ever fewer of those further off, up to the middle one.
    const int64_t skipped = std::max<int64_t>(members.size / 2 - panel_points, 0);
    for (int64_t k = 0; count < panel_points; ++k) {
        const int64_t place = k + skipped * k * k / (panel_points * panel_points);
        if (place >= members.size) break;
        const auto &[gap, i] = members[place];
        const Point &point = points_.points[i];
        if (gap > 0 && point.gap > 0 &&
            point.weight >= least_weight_share * points_.points[kept].weight &&
            rules.may_swap(points_.rows[kept], points_.rows[i]))
            candidates[count++] = i;
    }
    if (count > 1) {
        const Span<Neighbour> nearby = neighbours_of(
            kept, block, std::max(chunk_points, neighbours_per_member * members.size), crew);
        points_.pack({candidates, panel_points}, desk.panel, desk.scratch);
        const FlushDenormals flush;
        double costs[panel_points] = {};
        for (int64_t first = 0; first < nearby.size; first += chunk_points) {
            const Range run =
                gather(nearby.slice(first, std::min(chunk_points, nearby.size - first)), desk);
            float part[panel_points] = {};
            desk.gathered.add_costs(run, desk.panel, desk.scratch, part);
            for (int64_t lane = 0; lane < count; ++lane) costs[lane] += part[lane];
        }
        kept = candidates[std::min_element(costs, costs + count) - costs];
        rules.swap(points_.rows[candidates[0]], points_.rows[kept]);
    }
    cover_with(choice, count > 1 && kept == candidates[0], crew);
}

void Cover::move_in(State &block, int64_t budget, Rules &rules, const Crew &crew) {
    for (; budget > 0 && !block.has_moved(); ++block.moves) {
        const bool starts_sweep = block.moves % block.kept == 0;
        block.last_moved = starts_sweep ? block.first_choice : choices_[block.last_moved].next;
        budget -= block.cost > 0 ? block.points.size() : 1;
        if (block.cost > 0) move_choice(block.last_moved, rules, crew);
    }
}

void Cover::move(Rules &rules, int64_t budget, const Parallel &parallel) {
    const int64_t most = rules.any() ? 1 : parallel.threads();
    while (moving_count_ < most && next_to_move_ < block_count_)
        moving_[moving_count_++] = next_to_move_++;
    const Span<int64_t> blocks = moving_.first(moving_count_);
    budget = times(budget, moves_per_choice);
    for (const int64_t block : blocks) moves_made_ -= blocks_[block].moves;
    if (blocks.size == 1) {
        move_in(blocks_[blocks[0]], budget, rules, {parallel, desks_});
    } else {
        parallel.split(blocks.size, [&](int64_t worker, int64_t first, int64_t end) {
            for (const int64_t block : blocks.slice(first, end - first))
                move_in(blocks_[block], budget, rules, {{}, desks_.slice(worker, 1)});
        });
    }
    for (const int64_t block : blocks) moves_made_ += blocks_[block].moves;
    const auto has_moved = [this](int64_t block) { return blocks_[block].has_moved(); };
    moving_count_ = std::remove_if(blocks.begin(), blocks.end(), has_moved) - blocks.begin();
}

} // namespace evenly
