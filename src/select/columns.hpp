// Checks every row, and finds each column's centre and spread on a sample of the typical rows.
#pragma once

#include "base/parallel.hpp"
#include "select/levels.hpp"

namespace evenly {

// Reads a row that is not one to choose from. If it is not finite, the error says among which rows.
[[nodiscard]] Status check_other_row(const MatrixView &rows, int64_t row, const char *name,
                                     Span<double> values, Error *error);

// Of a column's numbers. A category or a time has the profile of a constant 0.
struct ColumnProfile {
    double low, high; // over all rows
    double median;
    double spread;  // the standard deviation of a Gaussian column; 0 for a constant one
    double tail;    // 0 for a Gaussian column, and more the longer its tails are
    double variety; // the chance that two rows differ in it
    // For each side, low and then high: if a group of rows stands apart there, the deviation of
    // the column's body, and otherwise 0.
    double group_scale[2];
    double marker; // one much repeated value far beyond all others, which they leave out; or NaN

    double deviations(double value) const;
    // -1 or 1 for a value in such a group or the marker, 0 in the body, and a ramp between.
    double apartness(double value) const;
};

class ColumnSurvey {
  public:
    static ColumnSurvey layout(Arena &arena, const MatrixView &rows, const MatrixView &typical,
                               int64_t threads);

    [[nodiscard]] Status step(int64_t budget, const Parallel &parallel, Error *error);
    bool done() const { return column_ == profiles_.size; }

    Span<const ColumnProfile> profiles() const { return profiles_; }
    const LevelCoder &levels() const { return levels_; }
    // Leaves a row's numbers, with the median for each gap, and 0 in the other columns.
    void keep_numbers(Span<double> values) const;
    // How far out a value lies, as a number or as a level.
    double deviations(int64_t column, double value) const;
    int64_t sample_size() const { return desks_[0].sample.size; }
    const MatrixView &typical() const { return typical_; }
    int64_t sample_row(int64_t i) const; // among those
    // Whether the rows are best compared by their directions.
    bool looks_embedded() const;
    // Whether any rows of this shape could be.
    static bool may_be_embedded(const MatrixView &rows) {
        return rows.schema.numbers(rows.columns) >= least_embedded_columns;
    }

  private:
    static constexpr int64_t least_embedded_columns = 16;

    // One thread's memory, and what it has found in its rows of a step.
    struct Desk {
        Span<double> values, lows, highs, sample;
        int64_t unit_rows;
        int64_t bad_row; // or -1
    };

    void scan_rows(int64_t first, int64_t end, Desk &desk);
    [[nodiscard]] Status scan(int64_t budget, const Parallel &parallel, Error *error);
    [[nodiscard]] Status check_sample(Error *error);
    void profile(int64_t column, Span<double> room);

    MatrixView rows_, typical_;
    int64_t row_ = 0;
    int64_t column_ = 0;
    int64_t unit_rows_ = 0; // of length 1
    Span<ColumnProfile> profiles_;
    LevelCoder levels_;
    Span<Desk> desks_;
};

} // namespace evenly
