#include "learn/covariance.hpp"

#include "learn/algebra.hpp"

namespace evenly {
namespace {

constexpr int64_t block_rows = 1024;

// In tiles, so that the columns being written stay in the cache.
void mirror_lower_triangle(Dense<double> matrix) {
    constexpr int64_t tile = 8;
    for (int64_t first = 0; first < matrix.rows; first += tile)
        for (int64_t j = 0; j < std::min(first + tile, matrix.rows); ++j)
            for (int64_t i = std::max(first, j); i < std::min(first + tile, matrix.rows); ++i)
                matrix[j][i] = matrix[i][j];
}

} // namespace

Covariance::Covariance(Arena &arena, const ReducerShape &shape) {
    const int64_t rows = std::min(shape.rows, block_rows);
    const int64_t columns = shape.columns;
    row_ = arena.take_aligned<double>(columns);
    block_ = {arena.take_aligned<float>(rows * columns), rows, columns};
    block_products_ = {arena.take_aligned<float>(columns * columns), columns, columns};
    total_ = {arena.take_aligned<double>(columns * columns), columns, columns};
}

void Covariance::add_rows(const ReducerInput &input, ColumnSums &sums) {
    if (sums.rows == 0) std::fill(total_.values.begin(), total_.values.end(), 0.0);
    const Dense<float> block =
        block_.slice(0, std::min(block_.rows, input.picked.size - sums.rows));
    for (int64_t i = 0; i < block.rows; ++i) {
        input.read(sums.rows, row_);
        sums.add(row_);
        std::copy(row_.begin(), row_.end(), block[i].begin());
    }
    lower_products(block, block_products_);
    for (int64_t j = 0; j < total_.rows; ++j)
        add_scaled(1.0, block_products_[j], total_[j].first(j + 1));
    if (sums.rows == input.picked.size) mirror_lower_triangle(total_);
}

} // namespace evenly
