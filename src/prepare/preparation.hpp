// From rows to the points that a density is fitted to, in bounded steps: checks the rows, draws a
// sample, thins its repeats, fits a reducer, finds the levels, and fits the axes. It needs no
// density.
#pragma once

#include "evenly/fit.h"
#include "prepare/axes_fitter.hpp"
#include "prepare/reduction.hpp"
#include "prepare/vocabulary_fitter.hpp"

namespace evenly {

// The names of a fit's independent random streams. Those from the last on are one for each flow.
enum FitStream : uint64_t { sampling_stream, scaling_stream, reducing_stream, training_stream };

class Preparation {
  public:
    enum class Stage { scan, repeats, reduce, levels, axes, done };

    // `options` are resolved, and stay borrowed. The results go in `lasting`. What is taken from
    // `work` is free again after the last step.
    void layout(Arena &lasting, Arena &work, const MatrixView &rows,
                const evenly_fit_options &options, const ReducerFitter &fitter,
                const Kernels &kernels);
    // `class_rows` counts the labels, or is empty.
    void start(const MatrixView &rows, Labels labels, Span<const int64_t> class_rows);
    [[nodiscard]] Status step(const Parallel &parallel, Error *error);

    Stage stage() const { return stage_; }
    double fraction() const;

    // From Stage::levels on. There is no reducer where all rows are equal.
    bool reduces() const { return reduces_; }

    TrainingSample sample;
    ReductionFitter reduction;
    VocabularyFitter levels;
    AxesFitter axes;
    Span<uint8_t> column_use; // EVENLY_COLUMN_*
    Span<double> column_steps;

  private:
    void after_scan();
    void begin_levels();
    void begin_axes();

    const evenly_fit_options *options_ = nullptr;
    DotsKernel dots_ = nullptr;
    Stage stage_ = Stage::scan;
    bool reduces_ = false;
};

// The most that the reducer of such a preparation is given.
ReducerShape reducer_shape(const evenly_fit_options &options, int64_t columns);

} // namespace evenly
