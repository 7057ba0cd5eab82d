// The map from rows to points, between which the chosen distance is the Euclidean one. Points lie
// about 1 from the origin, so that float32 holds their distances and powers of them.
//
// A table's map scales each column, draws long tails in by asinh, and standardises it. It then
// whitens halfway: a thin direction may hold the signal, but whitening in full lifts noise too.
// Last, a column counts for less if most rows share a value in it, and for more if it is skewed, as
// one with a small group on one side is. A group that stands clearly apart in one column is moved a
// fixed step further out, or the noise of many other columns would hide it.
//
// With many independent columns all rows lie about as far from the centre, and the rows that best
// stand for others are those nearest to it. A table's points therefore have one more coordinate,
// their distance from the centre, which keeps the outer rows in. It is 0 under other distances.
//
// The coordinates of levels.hpp come last, under any distance.
#pragma once

#include "base/dense.hpp"
#include "kernels/kernels.hpp"
#include "prepare/jacobi.hpp"
#include "select/columns.hpp"

namespace evenly {

class Space {
  public:
    // Wider tables are not whitened, which takes the cube of their width.
    static constexpr int64_t most_whitened = 256;

    static int64_t dimensions(const MatrixView &rows) {
        return rows.columns + 1 + LevelCoder::dimensions(rows);
    }

    // `threads` may map rows at once.
    static Space layout(Arena &arena, const MatrixView &rows, int64_t threads);

    // `survey` is done, and stays borrowed. `distance` is an EVENLY_DISTANCE_*.
    void start(const ColumnSurvey &survey, int32_t distance, DotsKernel dots);
    void step(int64_t budget);
    bool done() const { return stage_ == Stage::done; }

    int32_t distance() const { return distance_; }
    // What a distance of 1 between points is to the user.
    double unit() const { return unit_; }
    // Writes a checked row's point, and returns its squared length. Equal rows get equal points.
    float map(const MatrixView &rows, int64_t row, int64_t worker, Span<float> whole) const;

  private:
    enum class Stage { standardising, correlating, diagonalising, shaping, measuring_radii, done };

    struct Axis {
        double mean, factor; // of the column after asinh
        double gain;         // of the coordinate after whitening
        double sums[3];      // of its first powers, over the sample
    };

    bool whitens() const { return whitening_.rows > 0; }
    void tame(Span<const double> numbers, Span<double> values) const;
    void add_sample_row(int64_t row);
    void finish_pass();
    void set_whitening();
    void set_gains();
    void set_radius_gain();

    const ColumnSurvey *survey_ = nullptr;
    DotsKernel dots_ = nullptr;
    int32_t distance_ = 0;
    double unit_ = 1;
    double level_scale_ = 0;
    double radius_gain_ = 0;
    double radius_sums_[2] = {}; // of its first powers, over the sample
    Stage stage_ = Stage::done;
    int64_t position_ = 0;
    Span<Axis> axes_;
    Dense<double> correlations_, directions_;
    Jacobi jacobi_;
    Dense<float> whitening_;
    Dense<double> numbers_, values_; // scratch, a row for each thread
    Dense<float> floats_;
    Span<float> sample_point_;
};

} // namespace evenly
