#include "shortcut/groups.hpp"

#include <algorithm>
#include <numeric>

#include "base/dense.hpp"
#include "weights/balance.hpp"

namespace evenly {

GroupWeights::GroupWeights(Arena &arena, int64_t classes, int64_t looks)
    : groups_(arena.take<double>(classes * looks)), class_rows_(arena.take<double>(classes)),
      shares_(arena.take<double>(classes)), looks_(looks) {}

void GroupWeights::weigh(Labels labels, Labels looks, Span<double> weights) {
    const auto group = [&](int64_t i) -> double & {
        return groups_[labels[i] * looks_ + (looks.empty() ? 0 : looks[i])];
    };
    std::fill(groups_.begin(), groups_.end(), 0.0);
    std::fill(class_rows_.begin(), class_rows_.end(), 0.0);
    for (int64_t i = 0; i < labels.size; ++i) {
        group(i) += weights[i];
        ++class_rows_[labels[i]];
    }

    const auto rows = static_cast<double>(labels.size);
    const auto present = static_cast<double>(
        std::count_if(class_rows_.begin(), class_rows_.end(), [](double n) { return n > 0; }));
    has_small_class_ = false;
    for (int64_t c = 0; c < shares_.size; ++c) {
        shares_[c] = class_balance(class_rows_[c], rows / present);
        has_small_class_ = has_small_class_ || (shares_[c] > 0 && shares_[c] < 1);
    }
    const double total = std::accumulate(shares_.begin(), shares_.end(), 0.0);

    for (int64_t c = 0; c < shares_.size; ++c) {
        shares_[c] /= total;
        const Span<double> groups = groups_.row(c, looks_);
        double parts = 0;
        for (const double size : groups) parts += std::min(size, rows_to_balance);
        for (double &size : groups)
            if (size > 0) size = rows * shares_[c] * std::min(size, rows_to_balance) / parts / size;
    }
    for (int64_t i = 0; i < labels.size; ++i) weights[i] *= group(i);
}

void GroupWeights::describe(Span<const double> weights, evenly_weight_summary &summary) const {
    const auto rows = static_cast<double>(weights.size);
    double balanced_squares = 0; // of the weights' shares, with each class as one group
    for (int64_t c = 0; c < shares_.size; ++c)
        if (class_rows_[c] > 0) balanced_squares += shares_[c] * shares_[c] / class_rows_[c];

    if (summary.class_shares != nullptr)
        std::copy(shares_.begin(), shares_.end(), summary.class_shares);
    summary.tau = summary.capped_share = 0;
    summary.capped_rows = 0;
    summary.ess_fraction = std::min(1.0, rows / dot(weights, weights));
    summary.max_weight = *std::max_element(weights.begin(), weights.end());
    summary.classes = shares_.size;
    summary.warnings = has_small_class_ ? EVENLY_WARN_SMALL_CLASS : 0;
    if (summary.ess_fraction * rows < collapsed_share / balanced_squares)
        summary.warnings |= EVENLY_WARN_COLLAPSED;
}

} // namespace evenly
