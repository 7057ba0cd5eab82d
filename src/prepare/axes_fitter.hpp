// Fits the Axes to a sample's coordinates by running the stages of axes_work.hpp, and then serves
// the sample with dequantising noise.
#pragma once

#include "prepare/axes_work.hpp"

namespace evenly {

class AxesFitter {
  public:
    // For at most these sizes. The results go in `lasting`. What is taken from `work` is free again
    // after the last step.
    static AxesFitter layout(Arena &lasting, Arena &work, int64_t rows, int64_t dimensions,
                             int64_t classes, int64_t tokens);
    // Arrays of the largest sizes that a fit can give; only the sizes are to be read.
    Axes largest() const { return {w_.center, w_.factor, w_.knee, w_.mixtures, w_.whitening}; }

    // The coordinates are the sample's own columns. `column_use` arrives with the constant ones
    // marked and gets the dependent ones; `column_steps` gets each column's noise width.
    void start_on_columns(TrainingSample &sample, Span<uint8_t> column_use,
                          Span<double> column_steps, const AxesSettings &settings);
    // `coordinates` has a row for each sampled row.
    void start_on_coordinates(TrainingSample &sample, const MatrixView &coordinates,
                              const AxesSettings &settings);
    void step(int64_t budget);
    bool done() const { return stage_ == nullptr; }

    const Axes &axes() const { return w_.axes; }
    // Too few to train a flow on, so none are held out.
    bool few_rows() const { return w_.few_rows; }

    // TrainingRows::fill, with this as the context.
    static double fill(const void *context, int64_t row, const Random &noise, Span<double> scratch,
                       Span<float> out);

  private:
    void begin(TrainingSample &sample, int64_t dimensions, const AxesSettings &settings);
    void enter(const AxesStage *stage);

    AxesWork w_;
    const AxesStage *stage_ = nullptr;
    AxesStage::Items items_{};
    int64_t position_ = 0;
    double log_jacobian_ = 0;
};

} // namespace evenly
