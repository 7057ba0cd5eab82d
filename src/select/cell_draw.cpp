#include "select/cell_draw.hpp"

namespace evenly {

void draw_from_cells(const Points &points, Span<const Cell> cells, const Random &random,
                     Span<double> totals, Span<int64_t> drawn, Span<double> probabilities) {
    constexpr double equal_share = 0.1;
    const Span<double> sizes = totals.row(0, drawn.size);
    const Span<double> weights = totals.row(1, drawn.size);
    const auto weight_of = [&](int64_t i) {
        return points.points[i].weight * (cells[i].gap_in_hand == 0 ? 1e-25 : 1);
    };
    std::fill(totals.begin(), totals.end(), 0.0);
    for (int64_t i = 0; i < cells.size; ++i) {
        sizes[cells[i].choice] += 1;
        weights[cells[i].choice] += weight_of(i);
    }
    for (int64_t i = 0; i < cells.size; ++i) {
        const int64_t cell = cells[i].choice;
        probabilities[points.rows[i]] =
            equal_share / sizes[cell] + (1 - equal_share) * (weight_of(i) / weights[cell]);
    }

    // A cell's draw is the last of its rows to be reached with some of its random number left.
    const Span<double> left = sizes;
    for (int64_t cell = 0; cell < drawn.size; ++cell) left[cell] = random.uniform(cell);
    for (int64_t i = 0; i < cells.size; ++i) {
        const int64_t cell = cells[i].choice;
        if (left[cell] > 0) drawn[cell] = points.rows[i];
        left[cell] -= probabilities[points.rows[i]];
    }
}

} // namespace evenly
