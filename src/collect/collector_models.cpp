// What a collector does where it has models.
#include "collect/learner.hpp"
#include "model/model.hpp"

namespace evenly {
namespace {

Collector *layout_with(Arena &arena, const Model &model, const CollectorOptions &options) {
    const ModelParts &parts = model.parts;
    const StreamColumns columns = {parts.columns, parts.classes(), parts.schema,
                                   parts.class_names.text};
    return Collector::layout_for_models(arena, columns, options, scratch_size(model, 1), nullptr);
}

// Apart, so that a small device's stack does not hold this beside the other parts.
[[gnu::noinline]] Rare *put_rare(Arena &arena, const Collector &made) {
    return arena.put(Rare::layout(arena, made.shape(), made.options(), made.runs().length()));
}

} // namespace

Collector *Collector::layout_for_models(Arena &arena, const StreamColumns &columns,
                                        const CollectorOptions &options, int64_t scratch,
                                        Learner *learner) {
    Collector made = make(arena, columns, options);
    Scorer scorer = Scorer::layout(arena, columns.classes, scratch);
    scorer.learner = learner;
    made.scorer_ = arena.put(scorer);
    made.offer_ = &Collector::offer_scored;
    if (!covers(options)) made.rare_ = put_rare(arena, made);
    return arena.put(made);
}

void Collector::use(const Model &model) {
    scorer_->use(model);
    drift_.note_new_model();
    if (rare_ != nullptr) rare_->use(*scorer_, options_);
}

Status Collector::offer_scored(const MatrixView &rows, Labels labels, Span<Decision> decisions,
                               Error *error) {
    for (int64_t first = 0; first < rows.rows; first += Scorer::chunk_rows) {
        const int64_t count = std::min(Scorer::chunk_rows, rows.rows - first);
        const Labels own = labels.empty() ? labels : labels.slice(first, count);
        EVENLY_TRY(scorer_->score(rows.slice(first, count), own, error));
        for (int64_t i = 0; i < count; ++i) {
            const Scored scored = scorer_->scored(i, own.empty() ? 0 : own[i]);
            Decision &decision = decisions[first + i] = begin(rows, first + i);
            decision.log_density = scored.log_density;
            if (model() != nullptr && scorer_->profile.novel(scored.log_density))
                decision.flags |= EVENLY_DECISION_NOVEL;
            if (rare_ != nullptr)
                favour_rare(scored, decision);
            else
                cover(scored.label, decision);
            watch_scored(scored, decision);
            end(decision);
        }
    }
    return EVENLY_OK;
}

// Runs need each draw's probability given the draws before it, so there the draws are independent.
void Collector::favour_rare(const Scored &scored, Decision &decision) {
    const Claim claim = rare_->weigh(*scorer_, scored, repeats_, counts_.rows, values_, decision);
    if (options_.keep > 0) return hold(decision);
    RateGate &rate = rare_->rate;
    const double chance = options_.rate == 1 ? 1 : rate.chance(decision.weight, claim);
    const double coin = draws_.random().uniform(counts_.rows);
    const bool event = runs_.plain() ? rate.draw(chance, coin) : coin < chance;
    const double cost = runs_.settle(event, chance, decision);
    rate.book(runs_.plain() ? chance : cost, claim);
}

void Collector::watch_scored(const Scored &scored, Decision &decision) {
    Learner *learner = scorer_->learner;
    const Profile &profile = scorer_->profile;
    const bool trusted =
        model() != nullptr && (learner == nullptr || learner->sample.trusts(profile.rows));
    const Novelty novelty = trusted ? profile.novelty(scored.log_density) : Novelty::untried;
    const DriftAlarm::Finding found =
        model() != nullptr
            ? drift_.observe(counts_.rows, static_cast<float>(scored.log_density), novelty)
            : DriftAlarm::Finding();
    if (found.alarm) decision.flags |= EVENLY_DECISION_DRIFT;
    if (learner == nullptr) return;
    if (found.changed) learner->note_change(counts_.rows);
    if (!repeats_.stuck())
        learner->sample.offer(counts_.rows, values_, scored.label, novelty == Novelty::novel);
}

Status collector_size(const Model &model, const CollectorOptions &options, size_t &size,
                      Error *error) {
    EVENLY_TRY(check_collector_options(options, true, error));
    if (calibration_of(model) == nullptr)
        return fail(error, EVENLY_NOT_READY,
                    "the model is not calibrated; run evenly_calibrate_init on typical rows first");
    return measure([&](Arena &arena) { layout_with(arena, model, options); }, size, error);
}

Status start_collector(const Model &model, const CollectorOptions &options, Memory memory,
                       Collector *&collector, Error *error) {
    size_t size = 0;
    EVENLY_TRY(collector_size(model, options, size, error));
    EVENLY_TRY(place([&](Arena &arena) { collector = layout_with(arena, model, options); },
                     memory.data, memory.size, "memory", error));
    collector->use(model);
    return EVENLY_OK;
}

} // namespace evenly
