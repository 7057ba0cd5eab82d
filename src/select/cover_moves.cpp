// A greedy choice cannot know the later ones. So each kept point is afterwards let go, and the best
// point of its cell takes its place. Only the points nearby are looked at to judge that.
#include "select/cover.hpp"

namespace evenly {
namespace {

constexpr int64_t neighbours_per_member = 4;
// A point's replacement is at least this share as heavy, so that a move does not undo a priority.
constexpr float least_weight_share = 0.5F;

} // namespace

PointRun Cover::gather(Span<const Neighbour> some) const {
    for (int64_t i = 0; i < some.size; ++i) {
        const Span<const float> from = points_.coordinates[some[i].second];
        std::copy(from.begin(), from.end(), gathered_.coordinates[i].begin());
        gathered_.points[i] = points_.points[some[i].second];
    }
    return gathered_.run(0, some.size);
}

// Gives the points of a cell to the next nearest choices of the block, and lists them, nearest
// first.
Span<Cover::Neighbour> Cover::release(int64_t choice) const {
    const State &block = blocks_[choices_[choice].block];
    int64_t count = 0;
    for (int64_t i = block.points.first; i < block.points.end; ++i) {
        if (cells_[i].choice != choice) continue;
        neighbours_[count++] = {cells_[i].gap, i};
        cells_[i] = {-1, HUGE_VALF, cells_[i].gap_in_hand};
    }
    const Span<Neighbour> members = neighbours_.first(count);
    std::sort(members.begin(), members.end());
    for (int64_t first = 0; first < count; first += chunk_points) {
        const Span<Neighbour> some = members.slice(first, std::min(chunk_points, count - first));
        const PointRun run = gather(some);
        for (int64_t other = block.first_choice; other >= 0; other = choices_[other].next) {
            if (other == choice) continue;
            float squares[chunk_points];
            kernels_->distances(points_.coordinates[choices_[other].point].data, run, squares);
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
                                            const Parallel &parallel) const {
    const Span<Neighbour> all = neighbours_.first(block.points.size());
    for_chunks(block, parallel, [&](int64_t, Range chunk) {
        measure(points_.coordinates[centre].data, chunk);
        for (int64_t i = chunk.first; i < chunk.end; ++i) {
            const float gap = points_.points[i].gap;
            all[i - block.points.first] = {gap > 0 ? squares_[i] / gap : HUGE_VALF, i};
        }
    });
    const Span<Neighbour> nearest = all.first(std::min(count, all.size));
    std::nth_element(all.begin(), nearest.end(), all.end());
    std::sort(nearest.begin(), nearest.end()); // so that sums do not depend on the C++ library
    return nearest;
}

int64_t Cover::next_to_move() {
    while (moving_ < 0) moving_ = blocks_[sweeps_++ / move_sweeps].first_choice;
    return std::exchange(moving_, choices_[moving_].next);
}

void Cover::move(Rules &rules, const Parallel &parallel) {
    const int64_t choice = next_to_move();
    int64_t &kept = choices_[choice].point;
    State &block = blocks_[choices_[choice].block];
    last_work_ = 1;
    if (block.cost == 0) return;
    const Span<Neighbour> members = release(choice);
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
            kept, block, std::max(chunk_points, neighbours_per_member * members.size), parallel);
        for (int64_t lane = 0; lane < panel_points; ++lane)
            points_.pack(candidates[lane], lane, panel_);
        const FlushDenormals flush;
        double costs[panel_points] = {};
        for (int64_t first = 0; first < nearby.size; first += chunk_points) {
            const PointRun run =
                gather(nearby.slice(first, std::min(chunk_points, nearby.size - first)));
            kernels_->costs(panel_.data, run, trial_costs_[0].data);
            for (int64_t lane = 0; lane < count; ++lane) costs[lane] += trial_costs_[0][lane];
        }
        kept = candidates[std::min_element(costs, costs + count) - costs];
        rules.swap(points_.rows[candidates[0]], points_.rows[kept]);
    }
    cover_with(choice, count > 1 && kept == candidates[0], parallel);
}

} // namespace evenly
