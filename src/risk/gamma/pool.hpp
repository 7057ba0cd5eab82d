// Rows drawn from the data and from the compared set, mixed, and cut into folds. Neither a row's
// place nor its fold says which set it came from, so two sets from one distribution look alike to
// everything that is learned from the pool.
#pragma once

#include <array>

#include "base/matrix.hpp"
#include "base/random.hpp"
#include "select/points.hpp"

namespace evenly {

struct ComparedSets {
    MatrixView data, compared;
    Span<const double> weights; // of the data; empty for equal ones
};

struct PooledRow {
    int64_t row; // in its own set
    uint64_t hash;
    double key; // the draw takes the least
    // 1 for a compared row. The data's masses add up to its effective number of rows, so that they
    // vary by chance as counts do.
    double mass;
    int32_t fold;
    bool compared;
};

class RowPool : RowSource {
  public:
    static constexpr int32_t folds = 4;

    // How many of `total` rows may come from the data, and from the compared set.
    static std::array<int64_t, 2> shares(const ComparedSets &sets, int64_t total);
    static RowPool layout(Arena &arena, const ComparedSets &sets, int64_t total);

    // Checks up to `budget` rows, and draws from them.
    [[nodiscard]] Status step(int64_t budget, const Random &random, Error *error);
    bool done() const { return side_ == 2; }

    int64_t size() const { return rows_.size; } // until it is done, the most that it may be
    int64_t columns() const { return sets_.data.columns; }
    const PooledRow &operator[](int64_t i) const { return rows_[i]; }
    Range fold(int32_t number) const { return {starts_[number], starts_[number + 1]}; }
    int64_t count(bool compared) const { return counts_[compared ? 1 : 0]; }
    double mass(bool compared) const { return masses_[compared ? 1 : 0]; }

    double value(int64_t i, int64_t column) const;
    // The pool under the data's schema. A gap which that does not allow is filled in.
    MatrixView view() const;

    // Calls `visit(i)` for each row that is not in a fold.
    template <class Visit> void for_others(int32_t number, Visit visit) const {
        for (int64_t i = 0; i < starts_[number]; ++i) visit(i);
        for (int64_t i = starts_[number + 1]; i < size(); ++i) visit(i);
    }

  private:
    static void read_filled(const RowSource &source, int64_t i, int64_t first, Span<double> values);
    double as_coarse(double value, int64_t column) const;
    [[nodiscard]] Status offer(int64_t row, const Random &random, Error *error);
    [[nodiscard]] Status set_masses(Error *error);
    void mix_and_cut(const Random &random);

    ComparedSets sets_;
    Span<PooledRow> rows_;
    Span<double> values_;
    std::array<int64_t, 2> room_{}, counts_{};
    std::array<double, 2> masses_{};
    std::array<int64_t, folds + 1> starts_{};
    int32_t side_ = 0; // that is being drawn from
    int64_t position_ = 0;
    double least_refused_ = HUGE_VAL; // key, in the data
};

} // namespace evenly
