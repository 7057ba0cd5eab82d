#include "collect/rare.hpp"

#include "model/model.hpp"

namespace evenly {
namespace {

// A class that the model has never seen weighs as much as a row at the default cap can.
constexpr double new_class_weight = 100;

// A new model's weights count as having had a mean of 1 for so many rows.
constexpr int64_t prior_rows = 16;

} // namespace

Rare Rare::layout(Arena &arena, const CollectorShape &shape, const CollectorOptions &options,
                  double run_length) {
    Rare rare;
    rare.schema_ = shape.schema;
    rare.rate = RateGate(options.rate / run_length);
    rare.surges = SurgeGuard(options.novel_share);
    rare.quiet_ = QuietWatch::layout(arena, shape.columns);
    return rare;
}

void Rare::use(const Scorer &scorer, const CollectorOptions &options) {
    const Model &model = *scorer.model;
    const evenly_model_info info = describe(model);
    const double tau = options.tau == EVENLY_TAU_AUTO ? keeping_tau(info.reducer) : options.tau;
    rarity_ = info.classes > 0
                  ? Rarity(scorer.profile, info.tau, WeightCurve::no_junk, options)
                  : Rarity(scorer.profile, tau, calibration_of(model)->junk_density[0], options);
    weighed_ = scorer.learner != nullptr && options.keep > 0 ? prior_rows : 0;
    mean_weight_ = 1;
    if (options.keep == 0 && info.classes == 0) // the profile does not tell a class's weights
        rate.expect(Rarity::typical_rows,
                    [&](int64_t rank) { return rarity_.typical_weight(scorer.profile, rank); });
}

double Rare::earned_weight(const Scorer &scorer, const Scored &scored) const {
    if (scorer.model == nullptr) return 1;
    if (scorer.model->parts.classes() == 0) return rarity_.weight(scored.log_density);
    if (scored.is_new_class) return rarity_.blend(new_class_weight);
    return rarity_.blend(
        calibration_of(*scorer.model)->weight(scored.weight_density, scored.label));
}

// A model of few rows finds most new ones rare. Its time must not take more of a reservoir for
// that.
double Rare::level(double weight) {
    if (weighed_ == 0) return weight;
    mean_weight_ += (weight - mean_weight_) / static_cast<double>(++weighed_);
    return weight / std::max(mean_weight_, 1.0);
}

// Repeats that were cut do not count towards a surge, or they would drag other rare rows down too.
Claim Rare::weigh(const Scorer &scorer, const Scored &scored, RepeatGuard &repeats, int64_t row,
                  Span<const double> values, Decision &decision) {
    const double earned = earned_weight(scorer, scored);
    if ((decision.flags & EVENLY_DECISION_NOVEL) == 0) repeats.track_quantiles(values);
    double weight = repeats.limit(row, values, earned);
    surges.advance(row);
    if (scorer.model != nullptr && weight == earned)
        weight = surges.limit(scorer.profile, scored.log_density, weight);
    const double moved = quiet_.weigh(values, schema_, repeats.matched());
    if (weight < earned && moved < earned) decision.flags |= EVENLY_DECISION_FLOOD;
    decision.weight = std::max(level(weight), moved);
    return {repeats.stuck(), moved >= QuietWatch::least_odds};
}

bool Rare::valid() const {
    return rate.valid() && surges.valid() && quiet_.valid() && is_count(weighed_) &&
           within(mean_weight_, 0.0, 2 * most_weight);
}

} // namespace evenly
