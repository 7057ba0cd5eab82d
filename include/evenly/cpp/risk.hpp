// How bad a trained model can get; risk.h explains each call. Include evenly.hpp, not this file.
#ifndef EVENLY_CPP_RISK_HPP
#define EVENLY_CPP_RISK_HPP

#include "model.hpp"

namespace evenly {
inline namespace v1 {
namespace risk {

// A sentence for each flag in a `kind`, `covers` or `cautions` field.
inline std::vector<std::string> explain(uint32_t flags) {
    return detail::sentences(flags, evenly_risk_text);
}

inline evenly_risk_report dd_risk(double uniform_risk, double gamma) {
    return detail::output<evenly_risk_report>(evenly_dd_risk, uniform_risk, gamma);
}

struct Assessment : evenly_risk_report {
    std::vector<double> worst_case; // each row's probability under the worst test distribution
};

inline Assessment assess(Span<double> losses, double gamma, Span<double> weights = {},
                         const Options &options = {}) {
    const int64_t count = losses.size();
    const detail::Memory scratch(evenly_assess_size, count);
    Assessment result{detail::blank<evenly_risk_report>(), detail::room<double>(count)};
    detail::call(evenly_assess, losses.data(), detail::optional(count, weights, "weights"), count,
                 gamma, &options, scratch.data(), scratch.size(), result.worst_case.data(),
                 &result);
    return result;
}

inline double tangent_bound(double uniform_risk, double gamma, double alpha) {
    return detail::output<double>(evenly_tangent_bound, uniform_risk, gamma, alpha);
}

inline double risk_budget(double target, double gamma) {
    return detail::output<double>(evenly_risk_budget, target, gamma);
}

inline double gamma_budget(double target, double uniform_risk) {
    return detail::output<double>(evenly_gamma_budget, target, uniform_risk);
}

// ---- Gamma, from a second set of rows; comparison.h explains it ----

// The rows' numbers and the weights must stay in place until it is done.
class Comparison {
  public:
    Comparison(const Matrix &rows, const Matrix &compared, Span<double> weights = {},
               uint64_t seed = 0, int64_t max_rows = 0)
        : rows_(rows.arranged()), compared_(compared.arranged(rows_.column_set())),
          comparison_(detail::Memory(evenly_comparison_size, &rows_, &compared_, max_rows),
                      evenly_comparison_init, &rows_,
                      detail::optional(rows_.rows, weights, "weights"), &compared_, max_rows,
                      seed) {}

    evenly_progress step(const evenly_parallel *parallel = nullptr) {
        return detail::output<evenly_progress>(evenly_comparison_step, comparison_.get(), parallel);
    }
    void finish(int32_t threads = 1) { detail::finish(*this, threads); }

    evenly_gamma_estimate estimate() const {
        return detail::output<evenly_gamma_estimate>(evenly_comparison_describe, comparison_.get());
    }

  private:
    Matrix rows_, compared_;
    detail::Handle<evenly_comparison> comparison_;
};

inline evenly_gamma_estimate estimate_gamma(const Matrix &rows, const Matrix &compared,
                                            Span<double> weights = {}, uint64_t seed = 0) {
    Comparison job(rows, compared, weights, seed);
    job.finish();
    return job.estimate();
}

// ---- The theorems. `estimated` says that an input comes from a sample. ----

inline evenly_bound shift_bound(double training_risk, double distance, bool estimated) {
    return detail::output<evenly_bound>(evenly_shift_bound, training_risk, distance, estimated);
}

inline evenly_bound rebalancing_bound(double weighted_risk, int64_t rows, double max_weight,
                                      double loss_lipschitz, double weight_lipschitz,
                                      double wasserstein, double reweighted_distance,
                                      double confidence, bool estimated) {
    return detail::output<evenly_bound>(evenly_rebalancing_bound, weighted_risk, rows, max_weight,
                                        loss_lipschitz, weight_lipschitz, wasserstein,
                                        reweighted_distance, confidence, estimated);
}

inline evenly_bound validation_bound(double uniform_risk, int64_t rows, double kl,
                                     double tail_probability, bool estimated) {
    return detail::output<evenly_bound>(evenly_validation_bound, uniform_risk, rows, kl,
                                        tail_probability, estimated);
}

inline evenly_bound finetuning_bound(double empirical_risk, double kl, bool estimated) {
    return detail::output<evenly_bound>(evenly_finetuning_bound, empirical_risk, kl, estimated);
}

// ---- Estimators. A box's corners have one value a dimension. ----

inline evenly_estimate pareto_k(Span<double> log_weights) {
    const detail::Memory scratch(evenly_assess_size, log_weights.size());
    return detail::output<evenly_estimate>(evenly_pareto_k, log_weights.data(), log_weights.size(),
                                           scratch.data(), scratch.size());
}

inline evenly_estimate wasserstein(const Matrix &first, const Matrix &second, int64_t max_rows,
                                   uint64_t seed = 0) {
    const detail::Memory scratch(evenly_wasserstein_size, max_rows);
    return detail::output<evenly_estimate>(evenly_wasserstein, &first, &second, max_rows, seed,
                                           scratch.data(), scratch.size());
}

inline evenly_estimate weight_lipschitz(const Model &model, const Matrix &coordinates,
                                        const Labels &labels = {}) {
    const detail::Memory scratch(evenly_estimator_size, model.handle());
    return detail::output<evenly_estimate>(evenly_weight_lipschitz, model.handle(), &coordinates,
                                           model.number(labels).data(coordinates.rows),
                                           scratch.data(), scratch.size());
}

inline evenly_box_report box_distances(const Model &model, Span<double> lower, Span<double> upper,
                                       int64_t samples, int64_t validation_rows = 0,
                                       uint64_t seed = 0) {
    const detail::Memory scratch(evenly_estimator_size, model.handle());
    const int64_t dimensions = model.info().dimensions;
    return detail::output<evenly_box_report>(evenly_box_distances, model.handle(),
                                             detail::exactly(dimensions, lower, "lower"),
                                             detail::exactly(dimensions, upper, "upper"), samples,
                                             validation_rows, seed, scratch.data(), scratch.size());
}

inline evenly_entropy_report entropy(const Matrix &points, Span<double> lower, Span<double> upper,
                                     int64_t bins) {
    const detail::Memory scratch(evenly_entropy_size, points.rows);
    return detail::output<evenly_entropy_report>(
        evenly_entropy, &points, detail::exactly(points.columns, lower, "lower"),
        detail::exactly(points.columns, upper, "upper"), bins, scratch.data(), scratch.size());
}

struct Adversary : evenly_estimate {
    std::vector<uint8_t> chosen; // 1 for each point in its test set
};

inline Adversary adversary(const Matrix &points, Span<double> losses, Span<double> lower,
                           Span<double> upper, int64_t bins, double gamma) {
    const detail::Memory scratch(evenly_entropy_size, points.rows);
    Adversary result{detail::blank<evenly_estimate>(), detail::room<uint8_t>(points.rows)};
    detail::call(evenly_adversary, &points, detail::exactly(points.rows, losses, "losses"),
                 detail::exactly(points.columns, lower, "lower"),
                 detail::exactly(points.columns, upper, "upper"), bins, gamma, scratch.data(),
                 scratch.size(), result.chosen.data(), &result);
    return result;
}

// ---- Gentle finetuning ----

struct Movement : evenly_movement {
    Movement() : evenly_movement(detail::blank<evenly_movement>()) {}

    void add(const Matrix &initial, const Matrix &current, const Matrix *precision = nullptr,
             const Matrix *posterior_precision = nullptr) {
        detail::call(evenly_movement_add, &initial, &current, precision, posterior_precision, this);
    }
};

inline int64_t choose_checkpoint(Span<double> distances, Span<double> risks, double max_risk) {
    return detail::output<int64_t>(evenly_choose_checkpoint, distances.data(),
                                   detail::exactly(distances.size(), risks, "risks"),
                                   distances.size(), max_risk);
}

} // namespace risk
} // namespace v1
} // namespace evenly

#endif
