// What one pass over a column's cells finds, which is all that a guess at its kind goes by.
#pragma once

#include "table/cells.hpp"

namespace evenly {

struct Census {
    // How many cells are of one sort, and the row of the first.
    struct Tally {
        int64_t count = 0;
        int64_t first_row = -1;

        void add(int64_t row) {
            if (count++ == 0) first_row = row;
        }
    };
    // The least number, how often it comes, and the next.
    struct End {
        double value = HUGE_VAL;
        int64_t count = 0;
        double next = HUGE_VAL;

        void add(double number);
    };

    static constexpr int64_t few_words = 3;

    Tally gaps, marks, numbers, times, words;
    Tally infinite, ragged;
    Tally not_day_first, not_month_first, ambiguous; // among the times

    End low, high; // `high` is of the negated numbers
    bool whole = true;
    bool rising = true;
    bool rounding_noise = true;
    double last = -HUGE_VAL; // while they are rising

    int64_t spaced_words = 0;
    int64_t distinct_words = 0; // counted up to one more than a few
    double word_keys[few_words] = {};

    // A second pass counts the distinct values, of `level_rows` rows.
    int64_t levels = 0;
    int64_t level_rows = 0;

    void add(const TableCell &cell, const CellReader &reader, int64_t row);
    // A cell like one that has been added.
    void add_again(const CellMeaning &found, int64_t row);
    // The cells of some rows from `first_row` on, where they are floats.
    void add(Span<const double> values, const CellReader &reader, int64_t first_row);
    int64_t filled() const { return numbers.count + times.count + words.count; }

  private:
    void add_number(double value, int64_t row);
    void count_distinct(Text word);
};

} // namespace evenly
