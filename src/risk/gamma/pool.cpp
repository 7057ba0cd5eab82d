#include "risk/gamma/pool.hpp"

#include <cfloat>
#include <tuple>

#include "base/sort.hpp"
#include "evenly/comparison.h"
#include "risk/losses.hpp"
#include "select/columns.hpp"

namespace evenly {

// The data gets two thirds, as the estimate rests on its few rows where the compared ones crowd.
// Either set takes the room that the other leaves.
std::array<int64_t, 2> RowPool::shares(const ComparedSets &sets, int64_t total) {
    const int64_t compared =
        std::min(sets.compared.rows, std::max(total / 3, total - sets.data.rows));
    return {std::min(sets.data.rows, total - compared), compared};
}

RowPool RowPool::layout(Arena &arena, const ComparedSets &sets, int64_t total) {
    RowPool pool;
    pool.read = read_filled;
    pool.sets_ = sets;
    pool.room_ = shares(sets, total);
    pool.rows_ = arena.take<PooledRow>(pool.room_[0] + pool.room_[1]);
    pool.values_ = arena.take<double>(sets.data.columns);
    return pool;
}

// If one set has a column in float32, its 0.1 would otherwise differ from the other's.
double RowPool::as_coarse(double value, int64_t column) const {
    const bool single = sets_.data.is_single(column) || sets_.compared.is_single(column);
    return single && sets_.data.schema.is_number(column) && std::fabs(value) <= FLT_MAX
               ? static_cast<float>(value)
               : value;
}

double RowPool::value(int64_t i, int64_t column) const {
    return as_coarse((rows_[i].compared ? sets_.compared : sets_.data)(rows_[i].row, column),
                     column);
}

void RowPool::read_filled(const RowSource &source, int64_t i, int64_t first, Span<double> values) {
    const auto &pool = static_cast<const RowPool &>(source);
    const MatrixView &data = pool.sets_.data;
    for (int64_t column = first; column < first + values.size; ++column) {
        const double value = pool.value(i, column);
        const bool allowed = !std::isnan(value) || data.schema.has_gaps(column) ||
                             data.schema.kind(column) == EVENLY_KIND_CATEGORY;
        values[column - first] = allowed ? value : data(0, column);
    }
}

MatrixView RowPool::view() const {
    MatrixView view;
    view.data = static_cast<const RowSource *>(this);
    view.type = EVENLY_TABLE;
    view.rows = size();
    view.columns = columns();
    return view.under(sets_.data.schema);
}

// Priority sampling: the rows of least uniform / weight, which a heap keeps.
Status RowPool::offer(int64_t row, const Random &random, Error *error) {
    const bool compared = side_ == 1;
    if (compared) {
        EVENLY_TRY(check_other_row(sets_.compared, row, "the compared rows", values_, error));
    } else if (!sets_.data.read(row, values_)) {
        return sets_.data.check_row(row, error);
    }
    const double weight = compared || sets_.weights.empty() ? 1 : sets_.weights[row];
    EVENLY_TRY(check_weight(weight, row, error));
    if (weight == 0) return EVENLY_OK;

    const auto by_key = [](const PooledRow &a, const PooledRow &b) { return a.key < b.key; };
    const double key = std::log(random.stream(side_).uniform(row)) - std::log(weight);
    PooledRow *const heap = rows_.data + (compared ? counts_[0] : 0);
    int64_t &count = counts_[side_];
    if (count == room_[side_]) {
        if (!compared) least_refused_ = std::min(least_refused_, std::max(key, heap->key));
        if (key >= heap->key) return EVENLY_OK;
        std::pop_heap(heap, heap + count--, by_key);
    }
    for (int64_t j = 0; j < values_.size; ++j)
        values_[j] = std::isnan(values_[j]) ? HUGE_VAL : as_coarse(values_[j], j);
    heap[count++] = {row, hash_row(values_), key, weight, 0, compared};
    std::push_heap(heap, heap + count, by_key);
    return EVENLY_OK;
}

// A row that was not sure to be drawn stands for those that were refused too.
Status RowPool::set_masses(Error *error) {
    const Span<PooledRow> data = rows_.first(counts_[0]);
    double largest = -HUGE_VAL, sum = 0, squares = 0;
    for (PooledRow &row : data) {
        row.mass = std::max(std::log(row.mass), -least_refused_);
        largest = std::max(largest, row.mass);
    }
    for (PooledRow &row : data) {
        row.mass = std::exp(row.mass - largest);
        sum += row.mass;
        squares += row.mass * row.mass;
    }
    for (PooledRow &row : data) row.mass *= sum / squares;
    masses_ = {data.empty() ? 0 : sum * sum / squares, static_cast<double>(counts_[1])};
    if (masses_[0] >= EVENLY_LEAST_COMPARED) return EVENLY_OK;
    return fail(error, EVENLY_BAD_DATA,
                "the weights leave %.3g effective rows, too few to estimate gamma; it needs %lld",
                masses_[0], lld(EVENLY_LEAST_COMPARED));
}

// Copies go into the folds two by two. Where the compared rows were taken from the data, a row is
// then not judged by its own twin, and a value that many rows share is still in every fold.
void RowPool::mix_and_cut(const Random &random) {
    rows_ = rows_.first(counts_[0] + counts_[1]);
    const auto sort = [this] {
        std::sort(rows_.begin(), rows_.end(), [](const PooledRow &a, const PooledRow &b) {
            return std::tie(a.fold, a.hash, a.key) < std::tie(b.fold, b.hash, b.key);
        });
    };
    for (int64_t i = 0; i < size(); ++i) {
        rows_[i].hash = random.stream(2).bits(rows_[i].hash);
        rows_[i].key = random.stream(3).uniform(i);
    }
    sort();
    for (int64_t i = 0, copy = 0; i < size(); ++i) {
        copy = i > 0 && rows_[i].hash == rows_[i - 1].hash ? copy + 1 : 0;
        rows_[i].fold = static_cast<int32_t>((rows_[i].hash + copy / 2) % folds);
        ++starts_[rows_[i].fold + 1];
    }
    for (int32_t number = 0; number < folds; ++number) starts_[number + 1] += starts_[number];
    sort();
}

Status RowPool::step(int64_t budget, const Random &random, Error *error) {
    const int64_t total = side_ == 0 ? sets_.data.rows : sets_.compared.rows;
    for (const int64_t end = std::min(total, position_ + budget); position_ < end; ++position_)
        EVENLY_TRY(offer(position_, random, error));
    if (position_ < total) return EVENLY_OK;
    position_ = 0;
    if (++side_ == 1) return EVENLY_OK;
    EVENLY_TRY(set_masses(error));
    mix_and_cut(random);
    return EVENLY_OK;
}

} // namespace evenly
