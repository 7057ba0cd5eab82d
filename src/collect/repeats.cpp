#include "collect/repeats.hpp"

#include <cfloat>

#include "collect/ledger.hpp"
#include "collect/recent.hpp"

namespace evenly {
namespace {

constexpr double allowed_load = recent_rows / 16;

} // namespace

RepeatGuard RepeatGuard::layout(Arena &arena, int64_t columns, const Schema &schema,
                                double distance, int64_t room, int64_t anchors) {
    RepeatGuard guard;
    if (distance < 0) return guard;
    guard.schema_ = schema;
    guard.count_ = anchors;
    guard.reach_ = distance * distance * columns;
    guard.previous_ = take_zeros<double>(arena, columns);
    guard.units_ = take_zeros<double>(arena, columns);
    guard.anchors_ = take_zeros<double>(arena, room * columns);
    guard.loads_ = take_zeros<double>(arena, room);
    guard.ranks_ = take_zeros<double>(arena, room);
    return guard;
}

// A unit tracks the lower quartile of its column's changes, zeros aside, by stochastic
// approximation. Outliers and far-apart clusters do not inflate that, and a smooth signal gets a
// unit small enough that its neighbouring rows are not repeats. The pace slows as the stream grows,
// so a noisy flood passes for normal only once it has outlasted what came before it.
void RepeatGuard::track_quantiles(Span<const double> values) {
    const double pace = std::max(4.0 / (studied_ + 4), 1e-5);
    const double up = 1 + pace / 4;
    const double down = 1 / (1 + pace * 3 / 4);
    bool changed = studied_ == 0;
    for (int64_t j = 0; j < units_.size; ++j) {
        if (std::isnan(values[j]) || !schema_.is_number(j)) continue;
        const double change = studied_ > 0 ? std::fabs(values[j] - previous_[j]) : 0;
        previous_[j] = values[j];
        if (change == 0) continue;
        changed = true;
        const double moved = units_[j] * (change > units_[j] ? up : down);
        units_[j] = std::min(units_[j] == 0 ? change : moved, DBL_MAX);
    }
    if (changed) ++studied_;
}

bool RepeatGuard::near(int64_t anchor, Span<const double> values) const {
    const Span<const double> held = anchors_.row(anchor, values.size);
    double sum = 0;
    for (int64_t j = 0; j < values.size; ++j) {
        if (values[j] == held[j] || schema_.kind(j) == EVENLY_KIND_TIME) continue;
        if (std::isnan(values[j]) != std::isnan(held[j])) return false;
        if (std::isnan(values[j])) continue;
        if (units_[j] == 0 || reach_ == 0) return false;
        const double gap = (values[j] - held[j]) / units_[j];
        sum += gap * gap;
        if (sum > reach_) return false;
    }
    return true;
}

int64_t RepeatGuard::find(Span<const double> values) const {
    if (used_ > 0 && near(last_, values)) return last_;
    for (int64_t anchor = 0; anchor < used_; ++anchor)
        if (near(anchor, values)) return anchor;
    return -1;
}

int64_t RepeatGuard::adopt(Span<const double> values) {
    const int64_t anchor = used_ < count_
                               ? used_++
                               : std::min_element(ranks_.data, ranks_.data + count_) - ranks_.data;
    std::copy(values.begin(), values.end(), anchors_.row(anchor, values.size).begin());
    loads_[anchor] = 0;
    return anchor;
}

// Cutting by the square of the overload means that the harder a row floods, the less it gets in
// all.
double RepeatGuard::limit(int64_t row, Span<const double> values, double weight) {
    if (anchors_.empty()) return weight;
    fade(loads_, row);
    fade(ranks_, row);
    const int64_t found = find(values);
    matched_ = found >= 0;
    run_ = found == last_ ? run_ + 1 : 1;
    last_ = found >= 0 ? found : adopt(values);

    const double overload = std::max(loads_[last_] / allowed_load, 1.0);
    loads_[last_] += weight;
    ranks_[last_] += weight;
    const double cut = std::max(weight / (overload * overload), least_weight);
    return stuck() ? cut * longest_run / run_ : cut;
}

bool RepeatGuard::valid() const {
    return is_count(studied_) && within(count_, std::min<int64_t>(loads_.size, 1), loads_.size) &&
           is_count(used_, count_) && is_count(run_) &&
           is_count(last_, std::max<int64_t>(used_ - 1, 0)) && all_finite(previous_) &&
           are_row_values(anchors_, schema_) && all_within(units_, 0.0, DBL_MAX) &&
           all_within(loads_, 0.0, most_recent) && all_within(ranks_, 0.0, most_recent);
}

} // namespace evenly
