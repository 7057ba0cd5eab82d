// The density behind a selection: fits or scores it, counts what its reducer left unexplained, and
// calibrates weights on the result.
#pragma once

#include "select/request.hpp"

namespace evenly {

class SelectionDensity {
  public:
    // `fit_bytes` is for start_fit, or 0 with a model.
    static SelectionDensity layout(Arena &arena, const SelectionRequest &request,
                                   int64_t fit_bytes);

    // `request` stays borrowed.
    [[nodiscard]] Status start(const SelectionRequest &request, Error *error);
    // `progress` is that of the density alone.
    [[nodiscard]] Status step(const Parallel &parallel, Progress &progress, Error *error);
    bool done() const { return stage_ == Stage::done; }

    const Fit *fit() const { return fit_; }
    const Calibration &calibration() const { return calibrator_.result(); }
    double log_weight(int64_t row) const {
        return calibration().curve(label(row)).log_weight(values_[row]);
    }
    bool is_junk(int64_t row) const {
        return values_[row] < calibration().junk_density[label(row)];
    }
    void summarise(WeightSummary &summary) const {
        calibration().weigh(values_, request_->labels, {}, summary);
    }
    // The share of the row's class that has a higher density.
    double rarity(int64_t row) const;

  private:
    enum class Stage { fit, score, residuals, calibrate, rank, done };
    using Ranked = std::pair<int32_t, double>; // a label and a log-density

    int32_t label(int64_t row) const {
        return request_->labels.empty() ? 0 : request_->labels[row];
    }
    [[nodiscard]] Status score(const Parallel &parallel, Error *error);
    void after_scoring();
    void measure_residuals();
    void count_residuals();
    void begin_calibrating();

    const SelectionRequest *request_ = nullptr;
    const Model *model_ = nullptr;
    Fit *fit_ = nullptr;
    Stage stage_ = Stage::done;
    int64_t position_ = 0;
    Memory memory_;       // of the fit, or the model's scratch
    Span<double> values_; // as Calibration takes them
    Span<double> other_;  // log p(x) under the ratio rule; later the residuals
    Span<double> row_;
    Span<Ranked> ranked_;
    Span<uint8_t> saved_;
    Calibrator calibrator_;
};

} // namespace evenly
