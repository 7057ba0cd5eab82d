#include "weights/sampler.hpp"

#include <algorithm>

#include "weights/sum.hpp"

namespace evenly {

Sampler *Sampler::layout(Arena &arena, int64_t rows) {
    Sampler sampler;
    sampler.cells = arena.take<Cell>(rows, sizeof(Cell));
    return arena.put(sampler);
}

void Sampler::fill(Span<const double> weights) {
    const double largest = *std::max_element(weights.begin(), weights.end());
    Sum total;
    for (const double weight : weights) total.add(weight / largest);
    const double to_mean_one = static_cast<double>(cells.size) / total.value();
    for (int64_t i = 0; i < cells.size; ++i) cells[i] = {weights[i] / largest * to_mean_one, i};

    // Two cursors stand in for the usual work lists. A heavy row tops up light cells until it is
    // light itself. A cell that rounding leaves over still has its own row as `other`.
    int64_t heavy = 0;
    const auto find_heavy = [&] {
        while (heavy < cells.size && cells[heavy].own < 1) ++heavy;
        return heavy < cells.size;
    };
    for (int64_t next = 0; next < cells.size; ++next) {
        int64_t light = next;
        while (cells[light].own < 1 && find_heavy()) {
            cells[light].other = heavy;
            cells[heavy].own -= 1 - cells[light].own;
            if (heavy > next) break; // if it has turned light, its turn is still to come
            light = heavy;
        }
    }
}

void Sampler::draw(Random random, int64_t first, Span<int64_t> rows) const {
    const Random picks = random.stream(0), coins = random.stream(1);
    for (int64_t i = 0; i < rows.size; ++i) {
        const int64_t cell = picks.below(first + i, cells.size);
        rows[i] = coins.uniform(first + i) < cells[cell].own ? cell : cells[cell].other;
    }
}

} // namespace evenly
