#include "collect/collector.hpp"

#include "collect/learner.hpp"
#include "model/model.hpp"
#include "naming/kinds.hpp"

namespace evenly {
namespace {

// A class that the model has never seen weighs as much as a row at the default cap can.
constexpr double new_class_weight = 100;

CollectorShape shape_of(const Model &model) {
    const ModelParts &parts = model.parts;
    return {parts.columns, parts.classes(), scratch_size(model, 1), parts.schema,
            parts.column_names};
}

} // namespace

Collector *Collector::layout(Arena &arena, const CollectorShape &shape,
                             const CollectorOptions &options) {
    const Random random = Random(options.seed).stream(budget_stream);
    const int64_t labelled_rows = shape.classes > 0 ? chunk_rows : 0;
    Collector made;
    made.shape_ = shape;
    made.options_ = options;
    if (options.keep > 0)
        made.reservoir_ = Reservoir::layout(arena, options.keep, random);
    else
        made.rate_ = RateGate(options.rate, random);
    made.drift_ = DriftAlarm(options.false_alarm_rows, Random(options.seed).stream(drift_stream));
    made.surges_ = SurgeGuard(options.novel_share);
    made.repeats_ =
        RepeatGuard::layout(arena, shape.columns, shape.schema, options.repeat_distance);
    made.values_ = arena.take<double>(shape.columns);
    made.log_density_ = arena.take<double>(chunk_rows);
    made.weight_density_ = arena.take<double>(labelled_rows);
    made.known_labels_ = arena.take<int32_t>(labelled_rows);
    made.scratch_ = arena.take<uint8_t>(shape.scratch);
    return arena.put(made);
}

void Collector::attach(Learner &learner, StreamSample &sample) {
    learner_ = &learner;
    sample_ = &sample;
}

void Collector::use(const Model &model) {
    const evenly_model_info info = describe(model);
    const double tau = options_.tau == EVENLY_TAU_AUTO ? keeping_tau(info.reducer) : options_.tau;
    model_ = &model;
    profile_ = {log_density_quantiles(model), info.calibration_rows};
    rarity_ = shape_.classes > 0
                  ? Rarity(profile_, info.tau, WeightCurve::no_junk, options_)
                  : Rarity(profile_, tau, calibration_of(model)->junk_density[0], options_);
    drift_.note_new_model();
    if (options_.keep == 0 && shape_.classes == 0) // the profile does not tell a class's weights
        rate_.expect(Rarity::typical_rows,
                     [&](int64_t rank) { return rarity_.typical_weight(profile_, rank); });
}

Status Collector::offer(const MatrixView &given, Labels labels, Span<Decision> decisions,
                        Error *error) {
    EVENLY_TRY(check(given, labels, error));
    const MatrixView rows = given.under(shape_.schema);
    for (int64_t first = 0; first < rows.rows; first += chunk_rows) {
        const int64_t count = std::min(chunk_rows, rows.rows - first);
        const Labels chunk_labels = labels.empty() ? labels : labels.slice(first, count);
        if (model_ != nullptr) EVENLY_TRY(score(rows.slice(first, count), chunk_labels, error));
        for (int64_t i = 0; i < count; ++i, ++rows_) {
            const int32_t label = labels.empty() ? 0 : chunk_labels[i];
            Decision &decision = decisions[first + i];
            rows.read(first + i, values_);
            weigh(i, label, decision);
            watch(label, decision);
            choose(decision);
        }
    }
    return EVENLY_OK;
}

Status Collector::check(const MatrixView &rows, Labels labels, Error *error) {
    if (rows.columns != shape_.columns)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "the rows have %lld columns but the collector takes %lld", lld(rows.columns),
                    lld(shape_.columns));
    if (shape_.classes == 0 && !labels.empty())
        return fail(error, EVENLY_BAD_ARGUMENT, "the collector has no classes; pass no labels");
    if (shape_.classes > 0 && labels.size != rows.rows)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "the collector has %lld classes; pass a label for each row",
                    lld(shape_.classes));
    EVENLY_TRY(check_kinds(rows.schema, shape_.schema, "the collector", error));
    const MatrixView held = rows.under(shape_.schema);
    for (int64_t row = 0; row < rows.rows; ++row) {
        if (!held.read(row, values_)) return held.check_row(row, error);
        if (!labels.empty() && !is_count(labels[row], shape_.classes - 1))
            return fail_at(error, EVENLY_UNKNOWN_LABEL, row, -1,
                           "row %lld has label %lld; the collector's classes are 0 to %lld",
                           lld(row), lld(labels[row]), lld(shape_.classes - 1));
    }
    return EVENLY_OK;
}

bool Collector::is_new_class(int32_t label) const {
    return shape_.classes > 0 && std::isinf(log_class_share(*model_, label));
}

// The model refuses a class that it never saw, so such a row is scored as another and overruled.
Status Collector::score(const MatrixView &rows, Labels labels, Error *error) {
    int32_t stand_in = 0;
    for (int64_t i = 0; i < labels.size; ++i) {
        const bool is_new = is_new_class(labels[i]);
        while (is_new && stand_in + 1 < shape_.classes && is_new_class(stand_in)) ++stand_in;
        known_labels_[i] = is_new ? stand_in : labels[i];
    }
    RowResults results;
    results.log_density = log_density_.first(rows.rows);
    results.weight_density = weight_density_.first(labels.size);
    EVENLY_TRY(evaluate(*model_, rows, known_labels_.first(labels.size), Parallel(), scratch_,
                        results, error));
    for (int64_t i = 0; i < labels.size; ++i)
        if (known_labels_[i] != labels[i]) log_density_[i] = -HUGE_VAL;
    return EVENLY_OK;
}

double Collector::earned_weight(int64_t i, int32_t label) const {
    if (model_ == nullptr) return 1;
    if (shape_.classes == 0) return rarity_.weight(log_density_[i]);
    if (is_new_class(label)) return rarity_.blend(new_class_weight);
    return rarity_.blend(calibration_of(*model_)->weight(weight_density_[i], label));
}

// Repeats that were cut do not count towards a surge, or they would drag other rare rows down too.
void Collector::weigh(int64_t i, int32_t label, Decision &decision) {
    const double log_density = model_ != nullptr ? log_density_[i] : std::nan("");
    const bool novel = model_ != nullptr && profile_.novel(log_density);
    const double earned = earned_weight(i, label);
    if (!novel) repeats_.track_quantiles(values_);
    double weight = repeats_.limit(rows_, values_, earned);
    surges_.advance(rows_);
    if (model_ != nullptr && weight == earned)
        weight = surges_.limit(profile_, log_density, weight);

    decision = {0, 0, -1, 0, weight, log_density};
    if (novel) decision.flags |= EVENLY_DECISION_NOVEL;
    if (weight < earned) decision.flags |= EVENLY_DECISION_FLOOD;
    if (repeats_.stuck()) decision.flags |= EVENLY_DECISION_STUCK;
    novel_rows_ += novel ? 1 : 0;
    flood_rows_ += weight < earned ? 1 : 0;
    stuck_rows_ += repeats_.stuck() ? 1 : 0;
}

void Collector::watch(int32_t label, Decision &decision) {
    const bool trusted =
        model_ != nullptr && (sample_ == nullptr || sample_->trusts(profile_.rows));
    const Novelty novelty = trusted ? profile_.novelty(decision.log_density) : Novelty::untried;
    const DriftAlarm::Finding found =
        model_ != nullptr ? drift_.observe(rows_, static_cast<float>(decision.log_density), novelty)
                          : DriftAlarm::Finding();
    if (found.alarm) {
        decision.flags |= EVENLY_DECISION_DRIFT;
        ++drift_alarms_;
        last_drift_row_ = rows_;
    }
    if (sample_ == nullptr) return;
    if (found.changed) learner_->note_change(rows_);
    if (!repeats_.stuck()) sample_->offer(rows_, values_, label, novelty == Novelty::novel);
}

void Collector::choose(Decision &decision) {
    const Choice choice = options_.keep > 0
                              ? reservoir_.offer(rows_, decision.weight)
                              : rate_.offer(rows_, decision.weight, !repeats_.stuck());
    decision.keep = choice.keep ? 1 : 0;
    decision.slot = choice.slot;
    decision.probability = choice.probability;
    kept_ += decision.keep;
}

evenly_collector_info Collector::info() const {
    evenly_collector_info info{};
    info.columns = static_cast<int32_t>(shape_.columns);
    info.classes = static_cast<int32_t>(shape_.classes);
    info.has_kinds = !shape_.schema.is_plain();
    info.takes_gaps = shape_.schema.takes_gaps();
    info.slots = options_.keep;
    info.rows = rows_;
    info.kept = options_.keep > 0 ? reservoir_.size() : kept_;
    info.novel_rows = novel_rows_;
    info.flood_rows = flood_rows_;
    info.stuck_rows = stuck_rows_;
    info.drift_alarms = drift_alarms_;
    info.last_drift_row = last_drift_row_;
    info.tau = model_ != nullptr ? rarity_.tau() : std::nan("");
    return info;
}

bool Collector::valid() {
    const std::array counts = {kept_, novel_rows_, flood_rows_, stuck_rows_, drift_alarms_};
    return is_count(rows_) && all_within(counts, int64_t{0}, rows_) &&
           within<int64_t>(last_drift_row_, -1, rows_ - 1) &&
           (options_.keep > 0 ? reservoir_.valid(rows_) : rate_.valid()) && drift_.valid() &&
           surges_.valid() && repeats_.valid();
}

Status collector_size(const Model &model, const CollectorOptions &options, size_t &size,
                      Error *error) {
    EVENLY_TRY(check_collector_options(options, error));
    if (calibration_of(model) == nullptr)
        return fail(error, EVENLY_NOT_READY,
                    "the model is not calibrated; run evenly_calibrate_init on typical rows first");
    return measure([&](Arena &arena) { Collector::layout(arena, shape_of(model), options); }, size,
                   error);
}

Status start_collector(const Model &model, const CollectorOptions &options, Memory memory,
                       Collector *&collector, Error *error) {
    size_t size = 0;
    EVENLY_TRY(collector_size(model, options, size, error));
    EVENLY_TRY(check_buffer(memory.data, memory.size, size, "memory", error));
    Arena arena(memory.data, size);
    collector = Collector::layout(arena, shape_of(model), options);
    collector->use(model);
    return EVENLY_OK;
}

} // namespace evenly
