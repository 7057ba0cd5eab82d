#include "shortcut/label_check.hpp"

#include <algorithm>
#include <cmath>

namespace evenly {
namespace {

constexpr double most_support = 3;     // of one row; more says no more
constexpr double least_support = 0.15; // of a true minority, on average
constexpr double least_evidence = 4;   // standard errors
constexpr double least_trust = 0.01;

// Of a minority with true labels, up to about this share looks wrong, being hard to classify.
// Those rows place the boundary, so they keep their weight.
constexpr double hard_share = 0.2;
constexpr double share_per_power = 0.3;

} // namespace

void LabelCheck::Moments::add(double value) {
    count += 1;
    sum += value;
    squares += value * value;
}

LabelCheck::LabelCheck(Arena &arena, int64_t classes)
    : leads_(arena.take<Moments>(classes * classes), classes, classes),
      class_supports_(arena.take<Moments>(classes)) {}

void LabelCheck::start() {
    std::fill(leads_.values.begin(), leads_.values.end(), Moments{});
    std::fill(class_supports_.begin(), class_supports_.end(), Moments{});
    supports_ = {};
    unsupported_ = 0;
}

void LabelCheck::add_usual(int32_t label, Span<const double> scores) {
    for (int64_t other = 0; other < scores.size; ++other)
        if (const double lead = scores[other] - scores[label]; std::isfinite(lead))
            leads_[label][other].add(lead);
}

// It is 0, which says nothing, where there is too little to compare with.
double LabelCheck::support(int32_t label, int32_t look, double lead) const {
    const Moments &usual = leads_[look][label];
    if (usual.count < 3 || !std::isfinite(lead)) return 0;
    const double mean = usual.sum / usual.count;
    const double variance = usual.squares / usual.count - mean * mean;
    return (lead - mean) / std::sqrt(std::max(variance, 1e-12));
}

void LabelCheck::add_minority(int32_t label, double support) {
    for (Moments *sums : {&supports_, &class_supports_[label]})
        sums->add(std::clamp(support, -most_support, most_support));
    unsupported_ += support < 0 ? 1 : 0;
}

bool LabelCheck::finds_true_minority() const {
    return supports_.sum > least_support * supports_.count &&
           supports_.sum > least_evidence * std::sqrt(supports_.count);
}

// Half of the wrong labels have a support below 0, which tells how many there are. The more, the
// higher the power of the share of the usual rows that have less support.
double LabelCheck::trust(int32_t label, double support) const {
    // One class's minority may be all wrong labels while another's is true.
    const Moments &own = class_supports_[label];
    if (own.sum + 2 * std::sqrt(own.count) < 2 * least_support * own.count) return least_trust;
    const double wrong_share = std::min(1.0, 2 * unsupported_ / std::max(supports_.count, 1.0));
    const double power = std::max(0.0, wrong_share - hard_share) / share_per_power;
    return std::max(std::pow(std::erfc(-support / std::sqrt(2.0)) / 2, power), least_trust);
}

} // namespace evenly
