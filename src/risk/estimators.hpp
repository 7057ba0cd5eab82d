// The terms of the theorems that a fitted model can estimate. Only this part of the risk code
// links with the flow.
#pragma once

#include "base/arena.hpp"
#include "base/random.hpp"
#include "evenly/risk.h"
#include "model/api.hpp"
#include "risk/box.hpp"

namespace evenly {

// For both, the model is calibrated and has a dimension or more, and `scratch` is its own.
class LipschitzEstimator {
  public:
    static LipschitzEstimator layout(Arena &arena, const Model &model, Memory scratch);

    [[nodiscard]] Status estimate(const MatrixView &points, Labels labels, evenly_estimate &result,
                                  Error *error);

  private:
    [[nodiscard]] Status steepness(const MatrixView &point, int32_t label, double &norm,
                                   Error *error);
    [[nodiscard]] Status divide_by_marginal(const MatrixView &point, double &log_density,
                                            Error *error);

    const Model *model_ = nullptr;
    const Calibration *calibration_ = nullptr;
    Memory scratch_;
    Span<double> gradient_;
    Span<double> class_gradient_;
};

class BoxEstimator {
  public:
    static BoxEstimator layout(Arena &arena, const Model &model, Memory scratch);

    [[nodiscard]] Status estimate(const Box &box, int64_t samples, int64_t validation_rows,
                                  uint64_t seed, evenly_box_report &report, Error *error);

  private:
    [[nodiscard]] Status visit_model(double &mean_weight, double &outside_mass, Error *error);
    [[nodiscard]] Status visit_box(double mean_weight, evenly_box_report &report, Error *error);
    [[nodiscard]] Status find_tail(double threshold, double &probability, Error *error);
    [[nodiscard]] Status score_uniform(int64_t first, int64_t count, Error *error);
    [[nodiscard]] Status reweigh(int64_t count, Error *error);
    MatrixView batch(int64_t count) const;

    const Model *model_ = nullptr;
    const Calibration *calibration_ = nullptr;
    Box box_;
    double log_volume_ = 0;
    int64_t samples_ = 0;
    Random random_;

    // One batch of points.
    Memory scratch_;
    Span<double> points_;
    Span<int32_t> labels_;
    Span<double> marginal_;    // log p(x)
    Span<double> conditional_; // log p(x|y), or what the calibration takes
    Span<double> reweighted_;  // sum over y of p(x, y) w(x, y), over u(x)
};

} // namespace evenly
