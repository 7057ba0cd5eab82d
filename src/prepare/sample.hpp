// The one pass over all rows that checks them and draws the rows to train on, and what each is for.
#pragma once

#include "base/arena.hpp"
#include "base/matrix.hpp"
#include "prepare/repeats.hpp"

namespace evenly {

struct TrainingSample {
    // `capacity` is at least the smaller of `rows` and `classes`.
    static TrainingSample layout(Arena &arena, int64_t rows, int64_t columns, int64_t classes,
                                 int64_t capacity, int64_t folds);

    // `class_rows` counts the labels, or is empty.
    void start(const MatrixView &all_rows, Labels all_labels, Span<const int64_t> class_rows,
               const Random &random);
    // Reads `budget` more rows.
    [[nodiscard]] Status scan(int64_t budget, Error *error);
    bool scanned() const { return position == source.rows; }

    // After the scan: gives every sampled row the role of training, or of a spare copy.
    void thin_repeats();
    // Moves this share of the training rows, with all their copies, to the held-out role.
    void hold_out(double fraction);
    // Marks the rows for which `is_outlier` is not 0, unless they are too many to be exceptions.
    void mark_outliers(Span<const uint8_t> is_outlier);

    int64_t count(uint8_t role) const;
    // Lists the sampled rows with a role, outside fold `without` (-1 for none).
    Span<int32_t> list(uint8_t role, int64_t without, Span<int32_t> out) const;
    bool constant(int64_t column) const; // so is any column but one of numbers

    MatrixView source;
    int64_t position = 0;
    Span<double> low, high; // of each column, over all rows
    Span<uint8_t> fold;     // of every row, if there are folds

    // For each sampled row, ascending.
    Span<int64_t> rows;
    Span<int32_t> labels;
    Span<uint8_t> roles; // EVENLY_ROW_*
    Span<int32_t> order; // scratch

    Repeats repeats;
    int64_t most_repeated_row = 0;
    int64_t most_copies = 0;

  private:
    void set_quotas(Span<const int64_t> class_rows);
    bool is_grid(int64_t distinct_rows);
    uint64_t hash_of(Span<const double> values) const; // of the row at `position`
    uint64_t key(int64_t row, uint64_t hash) const;
    template <class Visit> void for_each_distinct(Visit visit) const;

    Labels source_labels_;
    Random random_;
    int64_t folds_ = 0;
    int64_t taken_ = 0;
    bool grid_ = false;
    Span<int64_t> wanted_, remaining_; // for each class
    Span<uint64_t> hashes_, repeat_hashes_, rounded_hashes_;
    Span<double> values_, repeat_boosts_;
};

} // namespace evenly
