// Fits the Axes to a sample's coordinates, finds the outliers and dependent columns among them, and
// serves the sample to the trainer with dequantising noise.
#pragma once

#include "prepare/axes.hpp"
#include "prepare/gram.hpp"
#include "prepare/sample.hpp"

namespace evenly {

class AxesFitter {
  public:
    // For at most these sizes. The results go in `lasting`. What is taken from `work` is free again
    // after the last step.
    static AxesFitter layout(Arena &lasting, Arena &work, int64_t rows, int64_t dimensions,
                             int64_t classes);
    // Arrays of the largest sizes that a fit can give; only the sizes are to be read.
    Axes largest() const { return {center_, factor_, knee_, mixtures_, whitening_}; }

    struct Settings {
        int32_t scaling = 0; // EVENLY_SCALE_*
        double held_out_fraction = 0;
        Random random;
    };
    // The coordinates are the sample's own columns. `column_use` arrives with the constant ones
    // marked and gets the dependent ones; `column_steps` gets each column's noise width.
    void start_on_columns(Sample &sample, Span<uint8_t> column_use, Span<double> column_steps,
                          const Settings &settings);
    // `coordinates` has a row for each sampled row.
    void start_on_coordinates(Sample &sample, const MatrixView &coordinates,
                              const Settings &settings);
    void step(int64_t budget);
    bool done() const { return stage_ == Stage::done; }

    const Axes &axes() const { return axes_; }
    // Too few to train a flow on, so none are held out.
    bool few_rows() const { return few_rows_; }

    // TrainingRows::fill, with this as the context.
    static double fill(const void *context, int64_t row, const Random &noise, Span<double> scratch,
                       Span<float> out);

  private:
    enum class Stage { scales, outliers, products, rank, shapes, classes, norm, whitening, done };

    void begin(Sample &sample, int64_t dimensions, const Settings &settings);
    void enter(Stage stage);
    int64_t stage_size() const;
    int64_t item_cost() const;
    void do_item(int64_t item);
    void finish_stage();

    double value(int64_t row, int64_t axis) const;
    double noisy(int64_t row, int64_t axis, const Random &noise) const;
    Span<double> scaled_row(int64_t row) const;
    Span<double> quantiles(int64_t axis, Span<const int32_t> rows) const;

    void fit_scale(int64_t axis);
    void check_rank(int64_t axis);
    void drop_dependent();
    void split();
    void fit_shape(int64_t axis);
    bool fit_flag(int64_t axis);
    void fit_class(int32_t label);

    Sample *sample_ = nullptr;
    MatrixView source_;
    bool on_columns_ = false;
    Settings settings_;
    Axes axes_;
    int64_t dimensions_ = 0;
    int64_t classes_ = 0;
    bool few_rows_ = false;
    double log_jacobian_ = 0;
    double pooled_ = 0; // the variance of a single axis, or the largest squared row norm

    Stage stage_ = Stage::scales;
    int64_t position_ = 0;
    Span<int32_t> rows_; // those in training, as far as is known yet

    Span<int32_t> column_; // of `source_`, for each axis
    Span<double> center_, factor_, knee_, step_, mixtures_, whitening_;
    Span<uint8_t> column_use_, is_outlier_;
    Span<double> column_steps_, fence_, values_, scratch_, point_;
    Gram gram_;
};

} // namespace evenly
