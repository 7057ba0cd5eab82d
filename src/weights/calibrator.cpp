// The cap is a quantile of the log-densities, so it does not move with tau: the rows are grouped
// and capped once, and each tau tried costs one exponential a row.
#include <limits>

#include "weights/balance.hpp"
#include "weights/calibration.hpp"

namespace evenly {
namespace {

constexpr double no_junk = WeightCurve::no_junk;

// The value that `rank` others lie below. It reorders the values.
double order_statistic(Span<double> values, int64_t rank) {
    std::nth_element(values.begin(), values.begin() + rank, values.end());
    return values[rank];
}

// The log-density at which weights reach their `quantile`, interpolated as NumPy does. Among few
// rows that would let the single most extreme one set the cap, so the second stands in for it.
double cap_density(Span<double> values, double quantile) {
    const auto last = static_cast<double>(values.size - 1);
    const double position =
        quantile == 1 ? 0 : std::min(std::max((1 - quantile) * last, 1.0), last);
    const auto rank = static_cast<int64_t>(position);
    const double along = position - static_cast<double>(rank);
    const double below = order_statistic(values, rank);
    if (along == 0) return below;
    const double above = *std::min_element(values.begin() + rank + 1, values.end());
    return std::clamp((1 - along) * below + along * above, below, above);
}

// The same, unless it falls on a value that many rows share, such as a column's zeros. That would
// give the rarer rows the weight of those, so the median of the rarer rows stands in for it.
double cap_past_ties(Span<double> values, double quantile) {
    const double cap = cap_density(values, quantile);
    double next = HUGE_VAL;
    for (const double value : values) next = value >= cap ? std::min(next, value) : next;
    const auto tied = static_cast<double>(std::count(values.begin(), values.end(), next));
    const int64_t rarer =
        std::count_if(values.begin(), values.end(), [next](double v) { return v < next; });
    const double many = std::min(0.5, 5 * (1 - quantile)) * static_cast<double>(values.size);
    return tied > many && rarer >= 2 ? order_statistic(values, rarer / 2) : cap;
}

} // namespace

Calibrator Calibrator::layout(Arena &arena, int64_t rows, int64_t classes) {
    const int64_t groups = std::max<int64_t>(classes, 1);
    Calibrator made;
    made.sorted_ = arena.take<double>(rows);
    made.groups_ = arena.take<Class>(groups);
    for (auto *values :
         {&made.cap_density_, &made.cap_weight_, &made.junk_density_, &made.junk_weight_})
        *values = arena.take<double>(groups);
    return made;
}

void Calibrator::start(Span<const double> log_density, Labels labels, int64_t classes,
                       const WeightOptions &options, Span<uint8_t> out,
                       const Calibration *earlier) {
    earlier_ = earlier != nullptr && earlier->label_rule == options.label_rule ? earlier : nullptr;
    log_density_ = log_density;
    labels_ = labels;
    options_ = options;
    out_ = out;
    group_count_ = std::max<int64_t>(classes, 1);
    result_ = Calibration{};
    result_.classes = classes;
    result_.label_rule = options.label_rule;
    phase_ = Phase::group;
}

bool Calibrator::step() {
    switch (phase_) {
    case Phase::group: {
        count_classes();
        const double threshold = junk_threshold();
        group_rows();
        mark_junk(threshold);
        phase_ = Phase::cap;
        break;
    }
    case Phase::cap:
        by_paper() ? cap_all_rows() : cap_each_class();
        start_search();
        phase_ = search_.done() ? Phase::finish : Phase::search;
        break;
    case Phase::search:
        search_.report(ess_at(search_.tau()) / balanced_ess_);
        if (search_.done()) phase_ = Phase::finish;
        break;
    case Phase::finish:
        finish();
        phase_ = Phase::done;
        break;
    case Phase::done:
        break;
    }
    return phase_ == Phase::done;
}

void Calibrator::count_classes() {
    const Span<Class> groups = groups_.first(group_count_);
    std::fill(groups.begin(), groups.end(), Class{});
    for (int64_t i = 0; i < log_density_.size; ++i) ++groups[label(i)].rows;

    const auto rows = static_cast<double>(log_density_.size);
    const auto present = static_cast<double>(
        std::count_if(groups.begin(), groups.end(), [](const Class &c) { return c.rows > 0; }));
    int64_t first = 0;
    for (Class &group : groups) {
        group.first = first;
        first += group.rows;
        if (group.rows == 0) continue;
        group.log_share = std::log(static_cast<double>(group.rows) / rows);
        group.balance = class_balance(static_cast<double>(group.rows), rows / present);
        if (group.balance < 1) result_.warnings |= EVENLY_WARN_SMALL_CLASS;
    }
}

// Junk is judged by p(x|y) p(y), which says how many rows of a class lie near x. By p(x|y) alone,
// a few corrupt rows would pass for ordinary in a small class, just where they weigh the most.
double Calibrator::junk_threshold() {
    const auto junk_rows =
        static_cast<int64_t>(options_.junk_fraction * static_cast<double>(log_density_.size));
    if (junk_rows == 0) return no_junk;
    for (int64_t i = 0; i < log_density_.size; ++i)
        sorted_[i] = log_density_[i] + groups_[label(i)].log_share;
    return order_statistic(sorted_.first(log_density_.size), junk_rows);
}

void Calibrator::group_rows() {
    for (int64_t i = 0; i < log_density_.size; ++i)
        sorted_[groups_[label(i)].first++] = log_density_[i];
    for (Class &group : groups_.first(group_count_)) group.first -= group.rows;
}

// At least half of every class stays ordinary, or a rare class would be junk for being rare.
void Calibrator::mark_junk(double threshold) {
    for (int64_t c = 0; c < group_count_; ++c) {
        const Class &group = groups_[c];
        junk_density_[c] = no_junk;
        if (threshold == no_junk || group.rows == 0) continue;
        const double median = order_statistic(values(group), group.rows / 2);
        junk_density_[c] = std::min(threshold - group.log_share, median);
    }
}

void Calibrator::cap_each_class() {
    for (int64_t c = 0; c < group_count_; ++c) {
        const Span<double> all = values(groups_[c]);
        const double *end =
            std::partition(all.begin(), all.end(), [&](double v) { return v >= junk_density_[c]; });
        cap_density_[c] =
            all.empty() ? 0 : cap_past_ties(all.first(end - all.begin()), options_.cap_quantile);
    }
}

void Calibrator::cap_all_rows() {
    int64_t ordinary = 0;
    for (int64_t i = 0; i < log_density_.size; ++i)
        if (log_density_[i] >= junk_density_[label(i)])
            sorted_[ordinary++] = log_density_[i] + groups_[label(i)].log_share;
    const double joint = cap_density(sorted_.first(ordinary), options_.cap_quantile);
    for (int64_t c = 0; c < group_count_; ++c) cap_density_[c] = joint - groups_[c].log_share;
    group_rows();
}

// What multiplies a class's weights, up to one factor for all classes.
double Calibrator::scale(const Class &group) const {
    return by_paper() ? std::exp(-group.log_share) : group.balance / group.sums.weights;
}

// The effective number of rows, leaving junk aside.
double Calibrator::ess_at(double tau) {
    double total = 0, total_squares = 0;
    for (int64_t c = 0; c < group_count_; ++c) {
        Class &group = groups_[c];
        if (group.rows == 0) continue;
        const WeightCurve tried = curve(c, tau);
        WeightCurve::Sums sums;
        for (const double value : values(group)) tried.add(value, sums);
        group.sums = sums;
        total += scale(group) * sums.weights;
        total_squares += scale(group) * scale(group) * sums.squares;
    }
    return total * total / total_squares;
}

void Calibrator::start_search() {
    balanced_ess_ = ess_at(0);
    search_ = TauSearch();
    if (options_.tau != EVENLY_TAU_AUTO) return;
    double spread = 0;
    for (int64_t c = 0; c < group_count_; ++c)
        for (const double value : values(groups_[c]))
            spread = std::max(spread, curve(c, 0).height(value));
    search_ = TauSearch(options_.ess_fraction, spread);
}

WeightCurve Calibrator::curve_without_rows(int64_t c) const {
    if (earlier_ != nullptr) return earlier_->curve(c);
    return {0, std::numeric_limits<double>::max()};
}

void Calibrator::finish() {
    const auto rows = static_cast<double>(log_density_.size);
    result_.tau = options_.tau == EVENLY_TAU_AUTO ? search_.tau() : options_.tau;
    ess_at(result_.tau);
    double total = 0;
    for (const Class &group : groups_.first(group_count_))
        if (group.rows > 0) total += scale(group) * group.sums.weights;

    for (int64_t c = 0; c < group_count_; ++c) {
        const Class &group = groups_[c];
        WeightCurve found = group.rows > 0 ? curve(c, result_.tau) : curve_without_rows(c);
        if (group.rows > 0) found.scale(group.sums, scale(group) * rows / total);
        cap_density_[c] = found.cap_density;
        cap_weight_[c] = found.cap_weight;
        junk_density_[c] = found.junk_density;
        junk_weight_[c] = found.junk_weight;
        result_.max_weight = std::max(result_.max_weight, cap_weight_[c]);
    }
    // A user who balances classes expects the loss of rows that this brings.
    result_.collapsed_below = collapsed_share * (by_paper() ? 1 : balanced_ess_ / rows);
    result_.cap_density = cap_density_.first(group_count_);
    result_.cap_weight = cap_weight_.first(group_count_);
    result_.junk_density = junk_density_.first(group_count_);
    result_.junk_weight = junk_weight_.first(group_count_);

    WeightSummary summary{};
    result_.weigh(log_density_, labels_, {}, summary);
    result_.ess_fraction = summary.ess_fraction;
    Writer writer(out_);
    result_.write(writer);
}

} // namespace evenly
