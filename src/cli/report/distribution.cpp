#include "report/distribution.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace evenly::cli {

Distribution::Distribution(Values values) : sorted_(std::move(values)) {
    std::sort(sorted_.begin(), sorted_.end());
}

int64_t Distribution::distinct() const {
    int64_t count = 0;
    for (int64_t i = 0; i < size(); ++i) count += i == 0 || sorted_[i] != sorted_[i - 1] ? 1 : 0;
    return count;
}

double Distribution::quantile(double share) const {
    return sorted_[std::lround(share * static_cast<double>(size() - 1))];
}

double Distribution::share_below(double value) const {
    const auto count = std::lower_bound(sorted_.begin(), sorted_.end(), value) - sorted_.begin();
    return static_cast<double>(count) / static_cast<double>(size());
}

double Distribution::share_up_to(double value) const {
    const auto count = std::upper_bound(sorted_.begin(), sorted_.end(), value) - sorted_.begin();
    return static_cast<double>(count) / static_cast<double>(size());
}

double largest_gap(const Distribution &first, const Distribution &second) {
    double gap = 0;
    for (const double value : second.sorted())
        gap = std::max({gap, std::abs(first.share_below(value) - second.share_below(value)),
                        std::abs(first.share_up_to(value) - second.share_up_to(value))});
    return gap;
}

double largest_midpoint_gap(const Distribution &data, const Distribution &smooth) {
    const auto middle = [](const Distribution &of, double value) {
        return (of.share_below(value) + of.share_up_to(value)) / 2;
    };
    double gap = 0;
    for (const double value : data.sorted())
        gap = std::max(gap, std::abs(middle(data, value) - middle(smooth, value)));
    return gap;
}

double weighted_gap(const Values &values, const Values &weights) {
    std::vector<size_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(),
              [&](size_t a, size_t b) { return values[a] < values[b]; });
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    double difference = 0;
    double gap = 0;
    for (size_t i = 0; i + 1 < order.size(); ++i) {
        difference += weights[order[i]] / total - 1 / static_cast<double>(order.size());
        if (values[order[i]] != values[order[i + 1]]) gap = std::max(gap, std::abs(difference));
    }
    return gap;
}

// P(gap > g) is about 2 exp(-2 g^2 / (1/n + 1/m)).
double chance_gap(int64_t first_size, int64_t second_size, int64_t tests) {
    const double spread =
        1 / static_cast<double>(first_size) + 1 / static_cast<double>(second_size);
    return std::sqrt(spread * std::log(2000 * static_cast<double>(tests)) / 2);
}

} // namespace evenly::cli
