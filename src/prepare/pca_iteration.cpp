#include "prepare/pca_iteration.hpp"

#include <cmath>

#include "prepare/pca_map.hpp"

namespace evenly {
namespace {

// Passes go on beyond the least only while they are cheap and the variances still move.
constexpr int64_t least_passes = 6;
constexpr int64_t most_passes = 40;
constexpr int64_t cheap_work = int64_t{1} << 29; // multiplications, over all passes
constexpr double settled_change = 1e-7;

// An eigenvalue below this share of the rows' mean squared norm is double's own rounding.
constexpr double least_resolved_share = 1e-14;

Dense<double> take_table(Arena &arena, int64_t rows, int64_t columns) {
    return {arena.take_aligned<double>(times(rows, columns)), rows, columns};
}

void clear(Span<double> values) { std::fill(values.begin(), values.end(), 0.0); }

// Makes the largest entry positive. Of nearly equal entries the first counts, so that rounding
// does not decide.
void fix_sign(Span<double> direction) {
    double largest = 0;
    for (const double value : direction)
        if (std::abs(value) > 1.001 * std::abs(largest)) largest = value;
    if (largest < 0)
        for (double &value : direction) value = -value;
}

} // namespace

void ColumnSums::add(Span<const double> row) {
    for (int64_t j = 0; j < row.size; ++j) {
        values[j] += row[j];
        squares[j] += row[j] * row[j];
    }
    ++rows;
}

double ColumnSums::mean_squared_norm() const {
    return sum_of<double>(squares.size, [&](int64_t j) { return mean_square(j); });
}

Status PcaIteration::check(const ReducerShape &shape, Error *error) {
    return check_count(shape.dimensions, 1, most_dimensions, "the reducer's dimensions", error);
}

int64_t PcaIteration::result_bytes(const ReducerShape &shape) {
    return times(PcaMap::saved_floats(shape.columns, std::min(shape.dimensions, shape.rows)),
                 sizeof(float));
}

int64_t PcaIteration::width(int64_t rows, int64_t columns, int64_t dimensions) {
    const int64_t wanted = std::min(dimensions, rows);
    const int64_t with_spares = wanted + std::max<int64_t>(8, wanted / 4);
    return 2 * with_spares >= columns ? columns : with_spares; // a full basis needs one pass
}

PcaIteration::PcaIteration(Arena &arena, const ReducerShape &shape, const Algebra &algebra)
    : algebra_(&algebra) {
    const int64_t vectors = width(shape.rows, shape.columns, shape.dimensions);
    const int64_t block_rows = std::clamp<int64_t>(
        std::max(algebra.block_values / shape.columns, std::min(algebra.block_values, vectors)), 1,
        std::max<int64_t>(shape.rows, 1));
    work_ = algebra.take_work(arena, vectors);
    sums_.values = arena.take<double>(shape.columns);
    sums_.squares = arena.take<double>(shape.columns);
    basis_ = take_table(arena, vectors, shape.columns);
    product_ = take_table(arena, vectors, shape.columns);
    rotation_ = take_table(arena, vectors, vectors);
    variances_ = arena.take<double>(vectors);
    earlier_variances_ = arena.take<double>(vectors);
    block_ = take_table(arena, block_rows, shape.columns);
    projected_ = arena.take_aligned<double>(times(block_rows, vectors));
    saved_ = arena.take<float>(result_bytes(shape) / sizeof(float), 8);
}

void PcaIteration::start(const ReducerInput &input) {
    const int64_t columns = basis_.columns;
    const int64_t vectors = width(input.picked.size, columns, input.dimensions);
    wanted_ = std::min(input.dimensions, input.picked.size);
    basis_ = basis_.slice(0, vectors);
    product_ = product_.slice(0, vectors);
    rotation_ = {rotation_.values, vectors, vectors};
    variances_ = variances_.first(vectors);
    clear(variances_);
    clear(sums_.values);
    clear(sums_.squares);

    if (vectors == columns) {
        clear(basis_.values);
        for (int64_t j = 0; j < columns; ++j) basis_[j][j] = 1;
        return;
    }
    const Random random(input.seed);
    for (int64_t i = 0; i < basis_.values.size; ++i) basis_.values[i] = random.uniform(i) - 0.5;
    algebra_->orthonormalize(basis_, work_);
}

Status PcaIteration::step(const ReducerInput &input, ReducerResult &result, Error *error) {
    if (wanted_ == 0) start(input);
    if (!converged_ && multiply_some_rows(input))
        EVENLY_TRY(finish_pass(times(2 * input.picked.size, basis_.values.size), error));
    const double of_pass = static_cast<double>(next_row_) / static_cast<double>(input.picked.size);
    result.fraction = std::min(fraction() + of_pass / least_passes, 0.99);
    if (converged_) finish(input, result);
    return EVENLY_OK;
}

// Adds (basis x) x' to the product for some rows x, and says whether they were the last.
bool PcaIteration::multiply_some_rows(const ReducerInput &input) {
    for (int64_t work = 0; work < algebra_->step_work;) {
        const Dense<double> block =
            block_.slice(0, std::min(block_.rows, input.picked.size - next_row_));
        for (int64_t i = 0; i < block.rows; ++i) {
            input.read(next_row_ + i, block[i]);
            if (sums_.rows < input.picked.size) sums_.add(block[i]);
        }
        const Dense<double> projected(projected_, block.rows, basis_.rows);
        algebra_->multiply(Product::a_bt, block, basis_, 0, projected);
        algebra_->multiply(Product::at_b, projected, block, next_row_ == 0 ? 0 : 1, product_);
        work += 2 * block.rows * basis_.values.size;
        next_row_ = (next_row_ + block.rows) % input.picked.size;
        if (next_row_ == 0) return true;
    }
    return false;
}

Status PcaIteration::iterate_on(Dense<const double> products, Error *error) {
    algebra_->multiply(Product::a_b, basis_, products, 0, product_);
    return finish_pass(times(basis_.rows, products.values.size), error);
}

// The product holds the basis times the sum of x x', at the cost of `work` multiplications.
Status PcaIteration::finish_pass(int64_t work, Error *error) {
    const auto rows = static_cast<double>(sums_.rows);
    for (int64_t k = 0; k < basis_.rows; ++k) {
        add_scaled(-dot(basis_[k], sums_.values) / rows, sums_.values, product_[k]);
        for (double &value : product_[k]) value /= rows;
    }
    ++passes_;
    const bool last = basis_.rows == basis_.columns ||
                      passes_ >= std::clamp(cheap_work / work, least_passes, most_passes);
    bool settled = false;
    if (last || passes_ >= least_passes) EVENLY_TRY(estimate_variances(settled, error));
    converged_ = last || settled;
    if (!converged_) {
        std::swap(basis_, product_);
        algebra_->orthonormalize(basis_, work_);
    }
    return EVENLY_OK;
}

// Rayleigh-Ritz: the principal directions of the covariance within the basis.
Status PcaIteration::estimate_variances(bool &settled, Error *error) {
    std::copy(variances_.begin(), variances_.end(), earlier_variances_.begin());
    algebra_->multiply(Product::a_bt, basis_, product_, 0, rotation_);
    EVENLY_TRY(algebra_->eigenvectors(rotation_, variances_, work_, error));
    const double noise = least_resolved_share * sums_.mean_squared_norm();
    settled = true;
    for (int64_t k = variances_.size - wanted_; k < variances_.size; ++k)
        if (std::abs(variances_[k] - earlier_variances_[k]) >
            settled_change * variances_[k] + noise)
            settled = false;
    return EVENLY_OK;
}

double PcaIteration::fraction() const {
    return std::min(static_cast<double>(passes_) / least_passes, 1.0);
}

double PcaIteration::least_share() const {
    const double norm = sums_.mean_squared_norm();
    return norm > 0 ? variances_[variances_.size - wanted_] / norm : 0;
}

void PcaIteration::resume() {
    passes_ = 0;
    converged_ = false;
}

// The variance that rounding alone could give a direction: that of the caller's values, which
// grows with their offset, and that of applying the map in float32, with a wide margin. PCA finds
// the largest direction of noise, which has (1 + sqrt(columns / rows))^2 times the usual variance.
double PcaIteration::rounding_variance(const ReducerInput &input,
                                       Span<const double> direction) const {
    const double aspect = static_cast<double>(direction.size) / static_cast<double>(sums_.rows);
    const double input_error =
        (input.rows.type == EVENLY_FLOAT32 ? 0x1p-23 : 0x1p-52) * (1 + std::sqrt(aspect));
    constexpr double applied_error = 1e-5;
    return sum_of<double>(direction.size, [&](int64_t j) {
        const double offset = input.standardizer.center[j] * input.standardizer.factor[j];
        const double error = input_error * (offset + sums_.mean(j));
        return direction[j] * direction[j] *
               (error * error + applied_error * applied_error * sums_.mean_square(j));
    });
}

void PcaIteration::finish(const ReducerInput &input, ReducerResult &result) {
    const Dense<double> directions = product_;
    algebra_->multiply(Product::a_b, rotation_, basis_, 0, directions);
    const double noise = least_resolved_share * sums_.mean_squared_norm();
    const auto real = [&](int64_t k) {
        return variances_[k] > noise + rounding_variance(input, directions[k]);
    };
    int64_t kept = 0;
    for (int64_t k = 0; k < directions.rows && kept < wanted_; ++k) kept += real(k) ? 1 : 0;

    const Span<float> saved = saved_.first(PcaMap::saved_floats(directions.columns, kept));
    const Dense<float> saved_directions(saved.slice(kept, saved.size - kept), kept,
                                        directions.columns);
    for (int64_t k = directions.rows - 1, slot = 0; slot < kept; --k) {
        if (!real(k)) continue;
        fix_sign(directions[k]);
        saved[slot] =
            static_cast<float>(dot(directions[k], sums_.values) / static_cast<double>(sums_.rows));
        std::copy(directions[k].begin(), directions[k].end(), saved_directions[slot++].begin());
    }
    const Bytes bytes(reinterpret_cast<const uint8_t *>(saved.data), saved.size * sizeof(float));
    result = {true, 1, kept, bytes};
}

} // namespace evenly
