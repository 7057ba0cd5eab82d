// Measures how far rows lie from the nearest kept row, and from as many rows kept at random. It
// knows nothing of how the rows were chosen, or of blocks and classes.
#pragma once

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "select/points.hpp"
#include "select/space.hpp"

namespace evenly {

class Coverage {
  public:
    enum Choice { kept, at_random };

    static Coverage layout(Arena &arena, const MatrixView &rows, const MatrixView &in_hand,
                           int64_t keep);

    void start(const Space &space, const Kernels &kernels, Span<const int64_t> kept_rows,
               const Random &random);
    void step(const Parallel &parallel);
    bool done() const { return stage_ == Stage::done; }

    // In the user's units; NaN if nothing is kept or in hand.
    double mean_gap(Choice choice) const;
    double gap_within(Choice choice, double share) const;

  private:
    enum class Stage { probes, in_hand, kept, at_random, done };

    void pack_panels(const Parallel &parallel);
    int64_t next_random_row();
    void measure(const MatrixView &source, int64_t count, Choice choice, const Parallel &parallel);
    void finish();
    Span<float> gaps(Choice choice) const { return gaps_[choice].first(probes_); }

    MatrixView rows_, in_hand_;
    const Space *space_ = nullptr;
    const Kernels *kernels_ = nullptr;
    Span<const int64_t> kept_;
    Random random_;
    Stage stage_ = Stage::probes;
    int64_t position_ = 0;
    int64_t passed_rows_ = 0; // by the random choice
    int64_t probes_ = 0;      // the rows whose gaps are measured
    Dense<float> batch_;      // points that the probes are measured against
    Span<Point> batch_points_;
    Span<int64_t> batch_rows_;
    Dense<float> panels_;
    Dense<float> gaps_; // for each Choice; squared until the end, and then sorted
};

} // namespace evenly
