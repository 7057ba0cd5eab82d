#include "collect/collector.hpp"

#include "naming/kinds.hpp"

namespace evenly {
namespace {

// Of the repeat guard. With fewer than in format 1, a state of rare fits where one of those did.
constexpr int64_t cover_anchors = 8, rare_anchors = 20, format_1_anchors = 32;

// The drift alarm's centre and scale are fixed anew after these numbers of windows.
bool is_time_to_freeze(int64_t windows) {
    return windows == EVENLY_COLLECT_ROUND || windows == 4096 || windows % 65536 == 0;
}

} // namespace

Collector Collector::make(Arena &arena, const StreamColumns &columns,
                          const CollectorOptions &options) {
    Collector made;
    made.shape_ = columns.layout(arena);
    made.options_ = options;
    made.draws_ = Draws::layout(arena, columns.count, options);
    made.runs_ = Runs(options);
    made.reservoir_ = Reservoir::layout(arena, options.keep / options.window);
    made.drift_ = DriftAlarm(options.false_alarm_rows, Random(options.seed).stream(drift_stream));
    made.repeats_ =
        RepeatGuard::layout(arena, columns.count, made.shape_.schema, options.repeat_distance,
                            covers(options) ? cover_anchors : format_1_anchors,
                            covers(options) ? cover_anchors : rare_anchors);
    made.values_ = arena.take<double>(columns.count);
    if (covers(options))
        made.cover_ = arena.put(Cover::layout(arena, made.shape_, options, made.runs_.length()));
    return made;
}

Collector *Collector::layout(Arena &arena, const StreamColumns &columns,
                             const CollectorOptions &options) {
    Collector made = make(arena, columns, options);
    made.offer_ = &Collector::offer_alone;
    return arena.put(made);
}

Status Collector::offer(const MatrixView &given, Labels labels, Span<Decision> decisions,
                        Error *error) {
    EVENLY_TRY(check(given, labels, error));
    return (this->*offer_)(given.under(shape_.schema), labels, decisions, error);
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

Status Collector::offer_alone(const MatrixView &rows, Labels labels, Span<Decision> decisions,
                              Error * /*error*/) {
    for (int64_t i = 0; i < rows.rows; ++i) {
        Decision &decision = decisions[i] = begin(rows, i);
        if (cover(labels.empty() ? 0 : labels[i], decision)) watch_alone(decision);
        end(decision);
    }
    return EVENLY_OK;
}

Decision Collector::begin(const MatrixView &rows, int64_t i) {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    rows.read(i, values_);
    if (!std::isnan(shape_.gap_value))
        std::replace(values_.begin(), values_.end(), shape_.gap_value, nan);
    draws_.stir(values_, shape_.schema, counts_.rows == 0);
    return {0, 0, -1, 0, 0, nan};
}

// Returns whether a window was decided.
bool Collector::cover(int32_t label, Decision &decision) {
    const int64_t row = counts_.rows;
    const double cut = repeats_.limit(row, values_, 1);
    // A noisy flood passes for normal only once it has lasted several times as long as the rest.
    if (cut == 1 || row % 4 == 0) repeats_.track_quantiles(values_);
    if (cut < 1) decision.flags |= EVENLY_DECISION_FLOOD;
    if (!cover_->add(shape_, row, values_, label, cut)) return false;

    const Cover::Bid bid = cover_->bid(row / options_.window, repeats_.stuck(options_.window));
    const bool all = options_.keep == 0 && options_.rate == 1;
    const double chance = all ? 1 : bid.chance;
    const bool event = draws_.random().stream(event_stream).uniform(row) < chance;
    if (options_.keep > 0) {
        decision.weight = cover_->reservoir_weight(bid, event);
        cover_->settle(bid, event, event ? 1 : 0);
        hold(decision);
    } else {
        decision.weight = chance / bid.terms.rate;
        cover_->settle(bid, event, runs_.settle(event, chance, decision));
    }
    return true;
}

void Collector::hold(Decision &decision) {
    const int64_t window = options_.window;
    const Choice choice = reservoir_.offer(counts_.rows / window, decision.weight, draws_.random());
    decision.probability = choice.probability;
    if (choice.slot < 0) return;
    decision.keep = options_.window;
    decision.slot = choice.slot * window;
}

void Collector::watch_alone(Decision &decision) {
    const int64_t windows = counts_.rows / options_.window + 1;
    if (is_time_to_freeze(windows)) {
        cover_->freeze();
        drift_.note_new_model();
    } else if (windows > EVENLY_COLLECT_ROUND &&
               drift_.observe(counts_.rows, -cover_->strangeness()).alarm) {
        decision.flags |= EVENLY_DECISION_DRIFT;
    }
}

void Collector::end(Decision &decision) {
    if (repeats_.stuck(options_.window)) decision.flags |= EVENLY_DECISION_STUCK;
    const auto has = [&](uint32_t flag) { return (decision.flags & flag) != 0 ? 1 : 0; };
    counts_.kept += decision.keep;
    counts_.novel_rows += has(EVENLY_DECISION_NOVEL);
    counts_.flood_rows += has(EVENLY_DECISION_FLOOD);
    counts_.stuck_rows += has(EVENLY_DECISION_STUCK);
    counts_.drift_alarms += has(EVENLY_DECISION_DRIFT);
    if (has(EVENLY_DECISION_DRIFT) != 0) counts_.last_drift_row = counts_.rows;
    ++counts_.rows;
}

evenly_collector_info Collector::info() const {
    evenly_collector_info info{};
    info.columns = static_cast<int32_t>(shape_.columns);
    info.classes = static_cast<int32_t>(shape_.classes);
    info.has_kinds = !shape_.schema.is_plain();
    info.takes_gaps = shape_.schema.takes_gaps();
    info.slots = options_.keep;
    info.rows = counts_.rows;
    info.kept = options_.keep > 0 ? reservoir_.size() * options_.window : counts_.kept;
    info.novel_rows = counts_.novel_rows;
    info.flood_rows = counts_.flood_rows;
    info.stuck_rows = counts_.stuck_rows;
    info.drift_alarms = counts_.drift_alarms;
    info.last_drift_row = counts_.last_drift_row;
    info.tau = rare_ != nullptr && model() != nullptr ? rare_->tau()
                                                      : std::numeric_limits<double>::quiet_NaN();
    info.method = options_.method;
    info.window = options_.window;
    info.lookback = runs_.lookback();
    info.waiting = runs_.waiting(counts_.rows);
    return info;
}

void Collector::as_in_format_1() {
    draws_.as_in_format_1();
    repeats_.as_in_format_1();
    if (rare_ != nullptr) rare_->as_in_format_1();
}

bool Counts::valid() const {
    const std::array counts = {kept, novel_rows, flood_rows, stuck_rows, drift_alarms};
    return is_count(rows) && all_within(counts, int64_t{0}, rows) &&
           within<int64_t>(last_drift_row, -1, rows - 1);
}

bool Collector::valid() {
    if (!counts_.valid()) return false;
    const bool budget = options_.keep > 0 ? reservoir_.valid(counts_.rows / options_.window)
                                          : runs_.valid(counts_.rows);
    return budget && drift_.valid() && repeats_.valid() &&
           (rare_ != nullptr ? rare_->valid() : cover_->valid());
}

Status cover_size(const StreamColumns &columns, const CollectorOptions &options, size_t &size,
                  Error *error) {
    EVENLY_TRY(columns.check(error));
    EVENLY_TRY(check_collector_options(options, false, error));
    if (learns(options))
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "rare and densities need models; use the calls for a cold start");
    return measure([&](Arena &arena) { Collector::layout(arena, columns, options); }, size, error);
}

Status start_cover(const StreamColumns &columns, const CollectorOptions &options, Memory memory,
                   Collector *&collector, Error *error) {
    size_t size = 0;
    EVENLY_TRY(cover_size(columns, options, size, error));
    return place([&](Arena &arena) { collector = Collector::layout(arena, columns, options); },
                 memory.data, memory.size, "memory", error);
}

} // namespace evenly
