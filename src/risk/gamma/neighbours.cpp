#include "risk/gamma/neighbours.hpp"

#include "base/sort.hpp"

namespace evenly {

NeighbourScores NeighbourScores::layout(Arena &arena, int64_t rows) {
    NeighbourScores neighbours;
    neighbours.norms_ = arena.take<float>(rows);
    for (Search &search : neighbours.searches_)
        search = {{arena.take_aligned<Neighbour>(rows_per_step * nearest), rows_per_step, nearest},
                  arena.take_aligned<float>(rows_per_step * run_length)};
    return neighbours;
}

void NeighbourScores::scan(Range own, Range others, const RowPool &pool, Dense<const float> points,
                           const Search &search, Span<float> remoteness) const {
    const DotsKernel dots = find_dots(EVENLY_KERNELS_AUTO);
    for (int64_t first = others.first; first < others.end; first += run_length) {
        const int64_t length = std::min(run_length, others.end - first);
        dots(points[own.first].data, own.size(), points[first].data, length, points.columns,
             search.products.data);
        float barred[run_length]; // added to a distance, to pass over the compared rows
        for (int64_t k = 0; k < length; ++k) barred[k] = pool[first + k].compared ? HUGE_VALF : 0;
        for (int64_t i = 0; i < own.size(); ++i) {
            const Span<Neighbour> heap = search.heaps[i];
            float least = remoteness[own.first + i];
            for (int64_t k = 0; k < length; ++k) {
                const float distance = norms_[first + k] - 2 * search.products[i * length + k];
                least = std::min(least, distance + barred[k]);
                if (distance >= heap[0].distance) continue;
                std::pop_heap(heap.begin(), heap.end());
                heap[nearest - 1] = {distance, static_cast<int32_t>(first + k)};
                std::push_heap(heap.begin(), heap.end());
            }
            remoteness[own.first + i] = least;
        }
    }
}

// The odds start from one row that is shared out as the pool is.
void NeighbourScores::score(int64_t i, Span<Neighbour> heap, const RowPool &pool,
                            Dense<float> scores) {
    sort(heap);
    const double share = pool.mass(true) / (pool.mass(true) + pool.mass(false));
    double masses[2] = {1 - share, share};
    for (int64_t which = 0, k = 0; which < count; ++which) {
        for (; k < int64_t{4} << 2 * which && heap[k].row >= 0; ++k)
            masses[pool[heap[k].row].compared ? 1 : 0] += pool[heap[k].row].mass;
        scores[which][i] = static_cast<float>(std::log(masses[1] / masses[0]));
    }
}

double NeighbourScores::step(int64_t number, const RowPool &pool, Dense<const float> points,
                             const Parallel &parallel, Dense<float> scores,
                             Span<float> remoteness) const {
    for (int64_t i = 0; number == 0 && i < pool.size(); ++i) {
        norms_[i] = dot(points[i], points[i]);
        remoteness[i] = HUGE_VALF;
    }
    parallel.split(RowPool::folds, [&](int64_t, int64_t first, int64_t end) {
        for (auto fold = static_cast<int32_t>(first); fold < end; ++fold) {
            const Range whole = pool.fold(fold);
            const int64_t start = whole.first + number * rows_per_step;
            const Range own = {start, std::min(whole.end, start + rows_per_step)};
            if (own.size() <= 0) continue;
            const Search &search = searches_[fold];
            std::fill(search.heaps.values.begin(), search.heaps.values.end(),
                      Neighbour{HUGE_VALF, -1});
            scan(own, {0, whole.first}, pool, points, search, remoteness);
            scan(own, {whole.end, pool.size()}, pool, points, search, remoteness);
            for (int64_t i = own.first; i < own.end; ++i) {
                score(i, search.heaps[i - own.first], pool, scores);
                // Below this the products' rounding decides.
                constexpr float resolution = 1e-5F;
                remoteness[i] += norms_[i];
                if (remoteness[i] < resolution * norms_[i]) remoteness[i] = 0;
            }
        }
    });
    int64_t largest = 0;
    for (int32_t fold = 0; fold < RowPool::folds; ++fold)
        largest = std::max(largest, pool.fold(fold).size());
    return static_cast<double>((number + 1) * rows_per_step) / static_cast<double>(largest);
}

} // namespace evenly
