#include <algorithm>
#include <cmath>

#include "base/dense.hpp"
#include "base/sort.hpp"
#include "evenly/fit.h"
#include "prepare/column_stats.hpp"
#include "prepare/reduction.hpp"

namespace evenly {
namespace {

// A reducer needs only rough centres and spreads, and wide rows make exact ones costly.
constexpr int64_t probe_rows = 256;
constexpr double mixed_units_ratio = 10;

// Over the columns that have any width.
struct Widths {
    double widest = 0;
    double median = 0;

    bool differ() const { return widest > mixed_units_ratio * median; }
};

template <class Width> Widths widths_of(Span<double> scratch, Width width) {
    int64_t count = 0;
    for (int64_t column = 0; column < scratch.size; ++column)
        if (const double own = width(column); own > 0) scratch[count++] = own;
    sort(scratch.first(count));
    return count > 0 ? Widths{scratch[count - 1], scratch[(count - 1) / 2]} : Widths{};
}

} // namespace

Reducer largest_reducer(const ReducerShape &shape) {
    Reducer largest;
    largest.kind = shape.kind;
    largest.columns = shape.columns;
    largest.dimensions = shape.dimensions;
    return largest;
}

ReductionFitter ReductionFitter::layout(Arena &lasting, Arena &work, const ReducerShape &shape,
                                        const ReducerFitter &fitter, int64_t block_rows) {
    ReductionFitter f;
    f.fitter_ = &fitter;
    f.shape_ = shape;
    f.center_ = lasting.take<double>(shape.columns);
    f.factor_ = lasting.take<double>(shape.columns);
    f.saved_ = lasting.take<uint8_t>(fitter.result_bytes(shape), 8);
    f.coordinates_ = lasting.take<double>(times(shape.rows, shape.dimensions));
    f.values_ = work.take<double>(shape.columns);
    f.probes_ = work.take<double>(std::min(shape.rows, probe_rows));
    f.norms_ = work.take<double>(shape.rows);
    f.is_outlier_ = work.take<uint8_t>(shape.rows);
    f.picked_ = work.take<int64_t>(shape.rows);
    f.block_ = ReductionBlock::layout(work, largest_reducer(shape), block_rows);
    f.state_ = fitter.layout(work, shape);
    return f;
}

void ReductionFitter::start(TrainingSample &sample, int64_t dimensions, int32_t units,
                            uint64_t seed, DotsKernel dots) {
    sample_ = &sample;
    units_ = units;
    reduction_.standardizer = {center_, factor_};
    input_ = {sample.source, {}, reduction_.standardizer, dimensions, seed, dots};
    usable_ = sample.list(EVENLY_ROW_TRAINING, -1, sample.order);
}

Status ReductionFitter::step(const Parallel &parallel, int64_t budget, Error *error) {
    if (stage_ == Stage::fitting) return fit(parallel, error);
    if (stage_ == Stage::columns)
        measure_columns(budget);
    else if (stage_ == Stage::norms)
        measure_norms(budget);
    else
        map_rows(budget);
    return EVENLY_OK;
}

// Leaves each column's spread in `factor_`: its deviation, with the largest values drawn in.
void ReductionFitter::measure_columns(int64_t budget) {
    const int64_t count = std::min(probes_.size, usable_.size);
    const int64_t end = std::min(shape_.columns, position_ + divide_up(budget, 32));
    for (int64_t &column = position_; column < end; ++column) {
        Span<double> probes = probes_.first(0);
        for (int64_t i = 0; i < count; ++i) {
            const int64_t row = sample_->rows[usable_[spread_index(i, count, usable_.size)]];
            if (const double x = sample_->source(row, column); !std::isnan(x))
                probes[probes.size++] = x;
        }
        if (probes.empty()) probes[probes.size++] = sample_->low[column];
        std::nth_element(probes.begin(), probes.begin() + probes.size / 2, probes.end());
        center_[column] = probes[probes.size / 2];
        for (double &value : probes) value = std::fabs(value - center_[column]);
        const double usual = std::min(usual_size(probes), 1e300);
        double squares = 0;
        for (const double size : probes)
            squares += size < usual ? (size / usual) * (size / usual) : 1;
        factor_[column] = usual * std::sqrt(squares / static_cast<double>(probes.size));
        if (sample_->constant(column)) factor_[column] = 0;
    }
    if (position_ == shape_.columns) choose_factors();
}

void ReductionFitter::choose_factors() {
    const Widths spreads = widths_of(values_, [this](int64_t column) { return factor_[column]; });
    const Widths ranges = widths_of(values_, [this](int64_t column) {
        return sample_->constant(column) ? 0 : sample_->high[column] - sample_->low[column];
    });
    const double widest = spreads.widest > 0 ? spreads.widest : ranges.widest;
    // A network's features differ in spread where some are seldom active, but they reach as far.
    const bool embedded = shape_.columns >= usual_embedding_columns && !ranges.differ();
    const bool mixed =
        units_ == EVENLY_UNITS_AUTO ? spreads.differ() && !embedded : units_ == EVENLY_UNITS_MIXED;
    if (!mixed && shape_.kind == EVENLY_REDUCE_PCA) reduction_.unit = 1 / factor_for(widest);
    for (int64_t column = 0; column < shape_.columns; ++column) {
        // A sparse column shows no spread in the probes.
        const double own =
            factor_[column] > 0 ? factor_[column] : sample_->high[column] - sample_->low[column];
        factor_[column] = sample_->constant(column) ? 0 : factor_for(mixed ? own : widest);
    }
    position_ = 0;
    stage_ = Stage::norms;
}

void ReductionFitter::measure_norms(int64_t budget) {
    for (const int64_t end = std::min(usable_.size, position_ + budget); position_ < end;
         ++position_) {
        sample_->source.read(sample_->rows[usable_[position_]], values_);
        for (int64_t j = 0; j < values_.size; ++j)
            values_[j] = reduction_.standardizer.scaled(j, values_[j]);
        norms_[position_] = std::fmin(std::sqrt(dot(values_, values_)), 1e300);
    }
    if (position_ == usable_.size) pick_rows();
}

void ReductionFitter::pick_rows() {
    const Span<double> copy = coordinates_.first(usable_.size); // not yet in use
    std::copy_n(norms_.data, copy.size, copy.data);
    const double fence = outlier_ratio * std::max(usual_size(copy), 1.0);
    std::fill(is_outlier_.begin(), is_outlier_.end(), 0);
    for (int64_t i = 0; i < usable_.size; ++i) is_outlier_[usable_[i]] = norms_[i] > fence;
    sample_->mark_outliers(is_outlier_);
    int64_t count = 0;
    for (const int32_t i : sample_->list(EVENLY_ROW_TRAINING, -1, sample_->order))
        picked_[count++] = sample_->rows[i];
    input_.picked = picked_.first(count);
    position_ = 0;
    stage_ = Stage::fitting;
}

Status ReductionFitter::fit(const Parallel &parallel, Error *error) {
    EVENLY_TRY(fitter_->step(state_, input_, parallel.at_most(shape_.threads), result_, error));
    if (!result_.done) return EVENLY_OK;
    std::copy(result_.bytes.begin(), result_.bytes.end(), saved_.data);
    stage_ = Stage::mapping;
    return Reducer::parse(saved_.first(result_.bytes.size), shape_.kind, shape_.columns,
                          result_.dimensions, reduction_.reducer, error);
}

void ReductionFitter::map_rows(int64_t budget) {
    const int64_t dimensions = reduction_.reducer.dimensions;
    const int64_t total = sample_->rows.size;
    for (const int64_t end = std::min(total, position_ + budget); position_ < end;) {
        const int64_t count = std::min(block_.capacity(), total - position_);
        for (int64_t i = 0; i < count; ++i) {
            sample_->source.read(sample_->rows[position_ + i], values_);
            block_.set_row(reduction_, i, values_);
        }
        block_.reduce(reduction_, input_.dots, count,
                      coordinates_.slice(position_ * dimensions, count * dimensions));
        position_ += count;
    }
    if (position_ == total) stage_ = Stage::done;
}

MatrixView ReductionFitter::coordinates() const {
    return evenly_matrix_f64(coordinates_.data, sample_->rows.size, reduction_.reducer.dimensions);
}

} // namespace evenly
